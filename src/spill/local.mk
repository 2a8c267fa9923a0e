# What goes to disk when memory is short.
libcore_la_SOURCES += src/spill/backlog.c src/spill/backlog.h
libcore_la_SOURCES += src/spill/buckets.c src/spill/buckets.h
libcore_la_SOURCES += src/spill/keys.c src/spill/keys.h
libcore_la_SOURCES += src/spill/pack.c src/spill/pack.h
libcore_la_SOURCES += src/spill/segments.c src/spill/segments.h
libcore_la_SOURCES += src/spill/sorter.c src/spill/sorter.h
libcore_la_SOURCES += src/spill/tournament.c src/spill/tournament.h
