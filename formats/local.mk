libcore_la_SOURCES += formats/common/losses.c formats/common/losses.h
libcore_la_SOURCES += formats/choose.c formats/choose.h
libcore_la_SOURCES += formats/read.c formats/read.h
libcore_la_SOURCES += formats/read_options.c formats/read_options.h
libcore_la_SOURCES += formats/write.c formats/write.h

dist_descriptions_DATA += formats/alog/alog.tdl
dist_descriptions_DATA += formats/common/arguments.tdl
dist_descriptions_DATA += formats/common/gpu.tdl
dist_descriptions_DATA += formats/common/gpu-work.tdl
dist_descriptions_DATA += formats/common/meanings.tdl
dist_descriptions_DATA += formats/common/mpi.tdl
dist_descriptions_DATA += formats/ftrace/ftrace.tdl
dist_descriptions_DATA += formats/litl/litl.tdl
dist_descriptions_DATA += formats/ninja/ninja.tdl
dist_descriptions_DATA += formats/ovni/ovni.tdl
dist_descriptions_DATA += formats/perf-script/perf-script.tdl
dist_descriptions_DATA += formats/perfetto/perfetto.tdl
dist_descriptions_DATA += formats/perfetto/perfetto-amd.tdl
dist_descriptions_DATA += formats/perfetto/perfetto-sequences.tdl
dist_descriptions_DATA += formats/perfetto/perfetto-tracks.tdl
dist_descriptions_DATA += formats/sacct/sacct.tdl
dist_descriptions_DATA += formats/spans/spans.tdl
dist_descriptions_DATA += formats/strace/strace.tdl

include formats/chrome/local.mk
include formats/csv/local.mk
include formats/otf2/local.mk
include formats/paje/local.mk
include formats/paraver/local.mk
include formats/series/local.mk
include formats/stream/local.mk
include formats/text/local.mk
