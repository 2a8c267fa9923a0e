#include "formats/otf2/words.h"

#include "base/compiler.h"

#define VOCABULARY(name, ...)                                                                                \
    static const char *const name##_list[] = {__VA_ARGS__};                                                  \
    const struct vocabulary name##_words = {name##_list, COUNT_OF(name##_list)}

VOCABULARY(paradigm, "unknown", "user", "compiler", "openmp", "mpi", "cuda", "measurement_system", "pthread",
           "hmpp", "ompss", "hardware", "gaspi", "upc", "shmem", "winthread", "qtthread", "acethread",
           "tbbthread", "openacc", "opencl", "mtapi", "sampling", "none", "hip", "kokkos", "openmp_target");
VOCABULARY(paradigm_class, "process", "thread_fork_join", "thread_create_wait", "accelerator");
VOCABULARY(paradigm_property, "comm_name_template", "rma_win_name_template", "rma_only");
VOCABULARY(io_paradigm_class, "serial", "parallel");
VOCABULARY(io_paradigm_property, "version");
VOCABULARY(type, "none", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64", "float",
           "double", "string", "attribute", "location", "region", "group", "metric", "comm", "parameter",
           "rma_win", "source_code_location", "calling_context", "interrupt_generator", "io_file",
           "io_handle", "location_group");
VOCABULARY(parameter_type, "string", "int64", "uint64");
VOCABULARY(domain, "machine", "shared_memory", "numa", "socket", "cache", "core", "pu", "accelerator_device",
           "networking_device");
VOCABULARY(location_group_type, "unknown", "process", "accelerator");
VOCABULARY(location_type, "unknown", "cpu_thread", "accelerator_stream", "metric");
VOCABULARY(region_role, "unknown", "function", "wrapper", "loop", "code", "parallel", "sections", "section",
           "workshare", "single", "single_sblock", "master", "critical", "critical_sblock", "atomic",
           "barrier", "implicit_barrier", "flush", "ordered", "ordered_sblock", "task", "task_create",
           "task_wait", "coll_one2all", "coll_all2one", "coll_all2all", "coll_other", "file_io",
           "point2point", "rma", "data_transfer", "artificial", "thread_create", "thread_wait", "task_untied",
           "allocate", "deallocate", "reallocate", "file_io_metadata", "cancel", "kernel");
VOCABULARY(interrupt_mode, "time", "count");
VOCABULARY(group_type, "unknown", "locations", "regions", "metric", "comm_locations", "comm_group",
           "comm_self", "comm_location_groups");
VOCABULARY(metric_type, "other", "papi", "rusage", "user");
VOCABULARY(metric_mode, "accumulated", "absolute", "relative");
VOCABULARY(metric_timing, "start", "point", "last", "next");
VOCABULARY(occurrence, "synchronous_strict", "synchronous", "asynchronous");
VOCABULARY(recorder_kind, "unknown", "abstract", "cpu", "gpu");
VOCABULARY(scope, "location", "location_group", "system_tree_node", "group");
VOCABULARY(access_mode, "read_only", "write_only", "read_write", "execute_only", "search_only");
VOCABULARY(measurement, "unknown", "on", "off");
VOCABULARY(collective, "barrier", "bcast", "gather", "gatherv", "scatter", "scatterv", "allgather",
           "allgatherv", "alltoall", "alltoallv", "alltoallw", "allreduce", "reduce", "reduce_scatter",
           "scan", "exscan", "reduce_scatter_block", "create_handle", "destroy_handle", "allocate",
           "deallocate", "create_handle_and_allocate", "destroy_handle_and_deallocate");
VOCABULARY(lock, "exclusive", "shared");
VOCABULARY(rma_sync, "memory", "notify_in", "notify_out");
VOCABULARY(atomic, "accumulate", "increment", "test_and_set", "compare_and_swap", "swap", "fetch_and_add",
           "fetch_and_increment", "fetch_and_accumulate");
VOCABULARY(whence, "from_start", "from_current", "from_end", "data", "hole");
VOCABULARY(io_mode, "read", "write", "flush");
