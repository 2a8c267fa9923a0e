# Pajé: its descriptions and its writer.
libcore_la_SOURCES += formats/paje/layouts.c formats/paje/layouts.h
libcore_la_SOURCES += formats/paje/lines.c formats/paje/lines.h
libcore_la_SOURCES += formats/paje/types.c formats/paje/types.h
libcore_la_SOURCES += formats/paje/writer.c formats/paje/writer.h
dist_descriptions_DATA += formats/paje/paje-akypuera.tdl
dist_descriptions_DATA += formats/paje/paje-eztrace.tdl
dist_descriptions_DATA += formats/paje/paje-others.tdl
dist_descriptions_DATA += formats/paje/paje-prv2paje.tdl
dist_descriptions_DATA += formats/paje/paje-simgrid.tdl
dist_descriptions_DATA += formats/paje/paje-starpu.tdl
dist_descriptions_DATA += formats/paje/paje-travert.tdl
dist_descriptions_DATA += formats/paje/paje.tdl
