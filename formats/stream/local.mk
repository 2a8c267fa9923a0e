# The native stream.
libcore_la_SOURCES += formats/stream/entries.c formats/stream/entries.h
libcore_la_SOURCES += formats/stream/numbers.h
libcore_la_SOURCES += formats/stream/frame.c formats/stream/frame.h
libcore_la_SOURCES += formats/stream/read.c
libcore_la_SOURCES += formats/stream/write.c
libcore_la_SOURCES += formats/stream/stream.h
libcore_la_SOURCES += formats/stream/index/carried.c formats/stream/index/carried.h
libcore_la_SOURCES += formats/stream/index/directory.c formats/stream/index/directory.h
libcore_la_SOURCES += formats/stream/index/follow.c formats/stream/index/follow.h
libcore_la_SOURCES += formats/stream/index/halves.c formats/stream/index/halves.h
libcore_la_SOURCES += formats/stream/index/indexer.c formats/stream/index/indexer.h
libcore_la_SOURCES += formats/stream/index/span.c formats/stream/index/span.h
libcore_la_SOURCES += formats/stream/index/marks.h
