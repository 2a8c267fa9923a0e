libcore_la_SOURCES += src/io/input.h
libcore_la_SOURCES += src/io/output.h
libcore_la_SOURCES += src/io/spool.h
