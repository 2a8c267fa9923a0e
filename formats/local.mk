libcore_la_SOURCES += formats/common/losses.c formats/common/losses.h
libcore_la_SOURCES += formats/choose.c formats/choose.h
libcore_la_SOURCES += formats/read.c formats/read.h
libcore_la_SOURCES += formats/read_options.c formats/read_options.h
libcore_la_SOURCES += formats/write.c formats/write.h

dist_descriptions_DATA += formats/alog/alog.tdl
dist_descriptions_DATA += formats/common/device-counters.tdl
dist_descriptions_DATA += formats/common/arguments.tdl
dist_descriptions_DATA += formats/common/gpu.tdl
dist_descriptions_DATA += formats/common/gpu-host.tdl
dist_descriptions_DATA += formats/common/gpu-work.tdl
dist_descriptions_DATA += formats/common/meanings.tdl
dist_descriptions_DATA += formats/common/mpi.tdl
dist_descriptions_DATA += formats/common/scheduling.tdl
dist_descriptions_DATA += formats/ctf/ctf.tdl
dist_descriptions_DATA += formats/ftrace/ftrace.tdl
dist_descriptions_DATA += formats/litl/litl.tdl
dist_descriptions_DATA += formats/ncu/ncu.tdl
dist_descriptions_DATA += formats/ncu/ncu-numbers.tdl
dist_descriptions_DATA += formats/ncu/nvidia-metrics.tdl
dist_descriptions_DATA += formats/ninja/ninja.tdl
dist_descriptions_DATA += formats/nsys/nsys.tdl formats/nsys/nsys-mpi.tdl
dist_descriptions_DATA += formats/ovni/ovni.tdl
dist_descriptions_DATA += formats/perf-script/perf-script.tdl
dist_descriptions_DATA += formats/rocprof/amd-dispatches.tdl
dist_descriptions_DATA += formats/rocprof/amd-metrics.tdl
dist_descriptions_DATA += formats/rocprof/pmc-perf.tdl
dist_descriptions_DATA += formats/rocprof/rocprof.tdl
dist_descriptions_DATA += formats/rocprof/rocprof-csv.tdl
dist_descriptions_DATA += formats/rocprof/rocprof-json.tdl
dist_descriptions_DATA += formats/rocprof/rocprof-rocpd.tdl
dist_descriptions_DATA += formats/rocprof/rocprof-rpd.tdl
dist_descriptions_DATA += formats/rocprof/rocprof-v1-db.tdl
# After rocprof, which gets a folder that has a trace too. pmc-perf comes before it, to get results.csv with counters.
dist_descriptions_DATA += formats/rocprof/counter-collection.tdl
dist_descriptions_DATA += formats/perfetto/perfetto.tdl
dist_descriptions_DATA += formats/perfetto/perfetto-amd.tdl
dist_descriptions_DATA += formats/perfetto/perfetto-sequences.tdl
dist_descriptions_DATA += formats/perfetto/perfetto-tracks.tdl
dist_descriptions_DATA += formats/sacct/sacct.tdl
dist_descriptions_DATA += formats/spans/spans.tdl
dist_descriptions_DATA += formats/strace/strace.tdl

include formats/otf2/local.mk
include formats/paje/local.mk
# After Pajé, whose dialect is the one that `--from travert` names.
include formats/csv/local.mk
include formats/paraver/local.mk
include formats/series/local.mk
include formats/stream/local.mk
include formats/text/local.mk
# Descriptions are tried in this order, and this one takes long to parse.
include formats/chrome/local.mk
