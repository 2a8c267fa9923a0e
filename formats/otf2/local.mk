# OTF2: its description, its record library and its writer.
libcore_la_SOURCES += formats/otf2/anchor.c
libcore_la_SOURCES += formats/otf2/anchor.h
libcore_la_SOURCES += formats/otf2/kinds.c
libcore_la_SOURCES += formats/otf2/kinds.h
libcore_la_SOURCES += formats/otf2/library.h
libcore_la_SOURCES += formats/otf2/records.def
if HAVE_OTF2
libcore_la_SOURCES += formats/otf2/ancestry.c
libcore_la_SOURCES += formats/otf2/ancestry.h
libcore_la_SOURCES += formats/otf2/api.c
libcore_la_SOURCES += formats/otf2/api.h
libcore_la_SOURCES += formats/otf2/archive.c
libcore_la_SOURCES += formats/otf2/archive.h
libcore_la_SOURCES += formats/otf2/callbacks.h
libcore_la_SOURCES += formats/otf2/catalogue.c
libcore_la_SOURCES += formats/otf2/catalogue.h
libcore_la_SOURCES += formats/otf2/cells.c
libcore_la_SOURCES += formats/otf2/cells.h
libcore_la_SOURCES += formats/otf2/chunks.c
libcore_la_SOURCES += formats/otf2/chunks.h
libcore_la_SOURCES += formats/otf2/decoder.c
libcore_la_SOURCES += formats/otf2/decoder.h
libcore_la_SOURCES += formats/otf2/events.c
libcore_la_SOURCES += formats/otf2/events.h
libcore_la_SOURCES += formats/otf2/globals.c
libcore_la_SOURCES += formats/otf2/globals.h
libcore_la_SOURCES += formats/otf2/lanes.c
libcore_la_SOURCES += formats/otf2/lanes.h
libcore_la_SOURCES += formats/otf2/library.c
libcore_la_SOURCES += formats/otf2/words.c
libcore_la_SOURCES += formats/otf2/words.h
else
libcore_la_SOURCES += formats/otf2/absent.c
endif
