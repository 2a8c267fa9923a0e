libcore_la_SOURCES += src/io/compressor.c
libcore_la_SOURCES += src/io/compressor.h
libcore_la_SOURCES += src/io/decompressor.c
libcore_la_SOURCES += src/io/decompressor.h
libcore_la_SOURCES += src/io/descriptor.c
libcore_la_SOURCES += src/io/descriptor.h
libcore_la_SOURCES += src/io/guard.c
libcore_la_SOURCES += src/io/guard.h
libcore_la_SOURCES += src/io/input.c
libcore_la_SOURCES += src/io/input.h
libcore_la_SOURCES += src/io/moves.c
libcore_la_SOURCES += src/io/moves.h
libcore_la_SOURCES += src/io/output.h
libcore_la_SOURCES += src/io/output_file.c
libcore_la_SOURCES += src/io/output_file.h
libcore_la_SOURCES += src/io/outputs.c
libcore_la_SOURCES += src/io/path.c
libcore_la_SOURCES += src/io/path.h
libcore_la_SOURCES += src/io/spool.c
libcore_la_SOURCES += src/io/spool.h
libcore_la_SOURCES += src/io/temporary.c
libcore_la_SOURCES += src/io/temporary.h
libcore_la_SOURCES += src/io/folders.c
libcore_la_SOURCES += src/io/folders.h
libcore_la_SOURCES += src/io/xml.h
if HAVE_XML
libcore_la_SOURCES += src/io/xml.c
endif
