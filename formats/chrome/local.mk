# The writer of Chrome's JSON.
libcore_la_SOURCES += formats/chrome/lanes.c
libcore_la_SOURCES += formats/chrome/lanes.h
libcore_la_SOURCES += formats/chrome/writer.c
libcore_la_SOURCES += formats/chrome/writer.h
