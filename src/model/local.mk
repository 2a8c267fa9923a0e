libcore_la_SOURCES += src/model/batch.c
libcore_la_SOURCES += src/model/batch.h
libcore_la_SOURCES += src/model/definitions.c
libcore_la_SOURCES += src/model/definitions.h
libcore_la_SOURCES += src/model/event.c
libcore_la_SOURCES += src/model/event.h
libcore_la_SOURCES += src/model/mpi.h
libcore_la_SOURCES += src/model/source.h
