# Rows of threads, and what each is doing.
libcore_la_SOURCES += src/layout/activity.c
libcore_la_SOURCES += src/layout/activity.h
libcore_la_SOURCES += src/layout/nodes.c
libcore_la_SOURCES += src/layout/nodes.h
libcore_la_SOURCES += src/layout/placement.c
libcore_la_SOURCES += src/layout/placement.h
libcore_la_SOURCES += src/layout/rows.c
libcore_la_SOURCES += src/layout/rows.h
libcore_la_SOURCES += src/layout/survey.c
libcore_la_SOURCES += src/layout/survey.h
