libcore_la_SOURCES += src/io/compressor.c src/io/compressor.h
libcore_la_SOURCES += src/io/decompressor.c src/io/decompressor.h
libcore_la_SOURCES += src/io/descriptor.c src/io/descriptor.h
libcore_la_SOURCES += src/io/guard.c src/io/guard.h
libcore_la_SOURCES += src/io/input.c src/io/input.h
libcore_la_SOURCES += src/io/moves.c src/io/moves.h
libcore_la_SOURCES += src/io/output.h
libcore_la_SOURCES += src/io/output_file.c src/io/output_file.h
libcore_la_SOURCES += src/io/outputs.c
libcore_la_SOURCES += src/io/path.c src/io/path.h
libcore_la_SOURCES += src/io/spool.c src/io/spool.h
libcore_la_SOURCES += src/io/temporary.c src/io/temporary.h
libcore_la_SOURCES += src/io/folders.c src/io/folders.h
libcore_la_SOURCES += src/io/writeback.c src/io/writeback.h
libcore_la_SOURCES += src/io/xml.h
if HAVE_XML
libcore_la_SOURCES += src/io/xml.c
endif
