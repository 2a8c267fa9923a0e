# OTF2: its description, its record library and its writer.
dist_descriptions_DATA += formats/otf2/otf2-annotations.tdl
dist_descriptions_DATA += formats/otf2/otf2-io.tdl
dist_descriptions_DATA += formats/otf2/otf2-metrics.tdl
dist_descriptions_DATA += formats/otf2/otf2-mpi.tdl
dist_descriptions_DATA += formats/otf2/otf2-probes.tdl
dist_descriptions_DATA += formats/otf2/otf2-regions.tdl
dist_descriptions_DATA += formats/otf2/otf2-rma.tdl
dist_descriptions_DATA += formats/otf2/otf2-system.tdl
dist_descriptions_DATA += formats/otf2/otf2-threads.tdl
dist_descriptions_DATA += formats/otf2/otf2.tdl
libcore_la_SOURCES += formats/otf2/read/anchor.c formats/otf2/read/anchor.h
libcore_la_SOURCES += formats/otf2/read/kinds.c formats/otf2/read/kinds.h
libcore_la_SOURCES += formats/otf2/read/library.h
libcore_la_SOURCES += formats/otf2/read/records.def
libcore_la_SOURCES += formats/otf2/write/writer.h
if HAVE_OTF2
libcore_la_SOURCES += formats/otf2/read/tree_order.c formats/otf2/read/tree_order.h
libcore_la_SOURCES += formats/otf2/api.c formats/otf2/api.h
libcore_la_SOURCES += formats/otf2/read/archive.c formats/otf2/read/archive.h
libcore_la_SOURCES += formats/otf2/read/callbacks.h
libcore_la_SOURCES += formats/otf2/read/registry.c formats/otf2/read/registry.h
libcore_la_SOURCES += formats/otf2/read/cells.c formats/otf2/read/cells.h
libcore_la_SOURCES += formats/otf2/read/chunks.c formats/otf2/read/chunks.h
libcore_la_SOURCES += formats/otf2/read/decoder.c formats/otf2/read/decoder.h
libcore_la_SOURCES += formats/otf2/read/events.c formats/otf2/read/events.h
libcore_la_SOURCES += formats/otf2/read/globals.c formats/otf2/read/globals.h
libcore_la_SOURCES += formats/otf2/read/readahead.c formats/otf2/read/readahead.h
libcore_la_SOURCES += formats/otf2/read/library.c
libcore_la_SOURCES += formats/otf2/words.c formats/otf2/words.h
libcore_la_SOURCES += formats/otf2/write/writer.c
libcore_la_SOURCES += formats/otf2/write/calls.c formats/otf2/write/calls.h
libcore_la_SOURCES += formats/otf2/write/global_defs.c formats/otf2/write/global_defs.h
libcore_la_SOURCES += formats/otf2/write/fields.c formats/otf2/write/fields.h
libcore_la_SOURCES += formats/otf2/write/files.c formats/otf2/write/files.h
libcore_la_SOURCES += formats/otf2/write/layout.c formats/otf2/write/layout.h
libcore_la_SOURCES += formats/otf2/write/omissions.c formats/otf2/write/omissions.h
libcore_la_SOURCES += formats/otf2/write/location.h
libcore_la_SOURCES += formats/otf2/write/by_location.c formats/otf2/write/by_location.h
libcore_la_SOURCES += formats/otf2/write/timeline.c formats/otf2/write/timeline.h
else
libcore_la_SOURCES += formats/otf2/absent.c
endif
