# Pajé: its descriptions and its writer.
libcore_la_SOURCES += formats/paje/layouts.c
libcore_la_SOURCES += formats/paje/layouts.h
libcore_la_SOURCES += formats/paje/lines.c
libcore_la_SOURCES += formats/paje/lines.h
libcore_la_SOURCES += formats/paje/types.c
libcore_la_SOURCES += formats/paje/types.h
libcore_la_SOURCES += formats/paje/writer.c
libcore_la_SOURCES += formats/paje/writer.h
