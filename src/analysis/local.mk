# Reports on a trace.
libcore_la_SOURCES += src/analysis/check.c src/analysis/check.h
libcore_la_SOURCES += src/analysis/info.c src/analysis/info.h
libcore_la_SOURCES += src/analysis/iterations.c src/analysis/iterations.h
libcore_la_SOURCES += src/analysis/stats.c src/analysis/stats.h
libcore_la_SOURCES += src/analysis/tallies.c src/analysis/tallies.h
