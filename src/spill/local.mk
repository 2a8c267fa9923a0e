# What goes to disk when memory is short.
libcore_la_SOURCES += src/spill/backlog.c
libcore_la_SOURCES += src/spill/backlog.h
libcore_la_SOURCES += src/spill/buckets.c
libcore_la_SOURCES += src/spill/buckets.h
libcore_la_SOURCES += src/spill/keys.c
libcore_la_SOURCES += src/spill/keys.h
libcore_la_SOURCES += src/spill/pack.c
libcore_la_SOURCES += src/spill/pack.h
libcore_la_SOURCES += src/spill/segments.c
libcore_la_SOURCES += src/spill/segments.h
libcore_la_SOURCES += src/spill/sorter.c
libcore_la_SOURCES += src/spill/sorter.h
libcore_la_SOURCES += src/spill/tournament.c
libcore_la_SOURCES += src/spill/tournament.h
