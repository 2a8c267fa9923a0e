# Reports on a trace.
libcore_la_SOURCES += src/analysis/check.c
libcore_la_SOURCES += src/analysis/check.h
libcore_la_SOURCES += src/analysis/info.c
libcore_la_SOURCES += src/analysis/info.h
libcore_la_SOURCES += src/analysis/stats.c
libcore_la_SOURCES += src/analysis/stats.h
libcore_la_SOURCES += src/analysis/tallies.c
libcore_la_SOURCES += src/analysis/tallies.h
