# Reports on a trace.
libcore_la_SOURCES += src/analysis/check.c src/analysis/check.h
libcore_la_SOURCES += src/analysis/efficiency.c src/analysis/efficiency.h
libcore_la_SOURCES += src/analysis/info.c src/analysis/info.h
libcore_la_SOURCES += src/analysis/iterations.c src/analysis/iterations.h
libcore_la_SOURCES += src/analysis/stats.c src/analysis/stats.h
libcore_la_SOURCES += src/analysis/stats/cells.c src/analysis/stats/cells.h
libcore_la_SOURCES += src/analysis/stats/comparison.c src/analysis/stats/comparison.h
libcore_la_SOURCES += src/analysis/stats/early_points.c src/analysis/stats/early_points.h
libcore_la_SOURCES += src/analysis/stats/instances.c src/analysis/stats/instances.h
libcore_la_SOURCES += src/analysis/stats/regions.c src/analysis/stats/regions.h
libcore_la_SOURCES += src/analysis/stats/summary.c src/analysis/stats/summary.h
libcore_la_SOURCES += src/analysis/stats/tables.c src/analysis/stats/tables.h
libcore_la_SOURCES += src/analysis/stats/tallies.c src/analysis/stats/tallies.h
libcore_la_SOURCES += src/analysis/stats/totals.c src/analysis/stats/totals.h
libcore_la_SOURCES += src/analysis/stats/useful_time.c src/analysis/stats/useful_time.h
libcore_la_SOURCES += src/analysis/stats/wait_sites.c src/analysis/stats/wait_sites.h
libcore_la_SOURCES += src/analysis/stats/waits.c src/analysis/stats/waits.h
