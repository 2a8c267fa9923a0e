# The text form.
libcore_la_SOURCES += formats/text/definitions.c formats/text/definitions.h
libcore_la_SOURCES += formats/text/text.h
libcore_la_SOURCES += formats/text/write.c
dist_descriptions_DATA += formats/text/text.tdl
