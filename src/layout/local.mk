# Rows of threads, and what each is doing.
libcore_la_SOURCES += src/layout/activity.c src/layout/activity.h
libcore_la_SOURCES += src/layout/first_uses.c src/layout/first_uses.h
libcore_la_SOURCES += src/layout/nodes.c src/layout/nodes.h
libcore_la_SOURCES += src/layout/placement.c src/layout/placement.h
libcore_la_SOURCES += src/layout/rows.c src/layout/rows.h
libcore_la_SOURCES += src/layout/streams.c src/layout/streams.h
libcore_la_SOURCES += src/layout/survey.c src/layout/survey.h
