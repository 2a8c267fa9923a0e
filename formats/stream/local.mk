# The native stream.
libcore_la_SOURCES += formats/stream/entries.c formats/stream/entries.h
libcore_la_SOURCES += formats/stream/frame.c formats/stream/frame.h
libcore_la_SOURCES += formats/stream/read.c
libcore_la_SOURCES += formats/stream/write.c
libcore_la_SOURCES += formats/stream/stream.h
