/* The numbers that Extrae uses, and that Paraver's stock views and BSC's tools therefore expect. */
#ifndef FORMATS_PARAVER_EXTRAE_H
#define FORMATS_PARAVER_EXTRAE_H

#include "model/definitions.h"

enum {
    TYPE_PAUSE = 0, /* Dimemas's: from 1 to 0, time passes without computation */
    TYPE_APPLICATION = 40000001,
    TYPE_FIRST_COUNTER = 42000000,
    TYPE_FIRST_NATIVE_COUNTER = 44000000,
    TYPE_FIRST_UNCORE_COUNTER = 46000000,
    MPI_TYPE_POINT_TO_POINT = 50000001,
    MPI_TYPE_COLLECTIVE,
    MPI_TYPE_OTHER,
    MPI_TYPE_ONE_SIDED,
    MPI_TYPE_IO,
    TYPE_FIRST_COLLECTIVE_ARGUMENT = 50100001,
    TYPE_LAST_COLLECTIVE_ARGUMENT = 50100004,
    TYPE_PARALLEL = 60000001,
    TYPE_WORKSHARING = 60000002,
    TYPE_BARRIER = 60000005,
    TYPE_PARALLEL_FUNCTION = 60000018,
    TYPE_USER_FUNCTION = 60000019,
    TYPE_TASK_FUNCTION = 60000023,
    TYPE_TASK_INSTANTIATION = 60000024,
    TYPE_TASK_ID = 60000028,
    TYPE_PARALLEL_FUNCTION_LINE = 60000118,
    TYPE_CUDA_CALL = 63000000,
    TYPE_CUDA_COPY = 63000001,
    TYPE_CUDA_KERNEL = 63000006,
    /* That of Extrae 4.3. Dimemas 5.5 takes TYPE_CUDA_COPY for an obsolete type of calls. */
    TYPE_CUDA_COPY_OF_DIMEMAS = 63000014,
    TYPE_HIP_OFFSET = 500000, /* from each type of CUDA */
    TYPE_FIRST_CALLER = 70000001,
};

struct extrae_call {
    uint32_t type;
    uint32_t value; /* 0 if Extrae has no number for it */
};

enum { CALLER_LEVELS = 3, ENDPOINT_PARTS = 5 };

struct labelled_type {
    uint32_t type;
    const char *label;
};

/* The events in which Dimemas gives one end of a message: its kind, the other task, size, tag and id. */
extern const struct labelled_type dimemas_endpoint_parts[ENDPOINT_PARTS];

/* What prv2dim lets an MPI call do with a message. */
enum call_ability { CAN_SEND = 1, CAN_RECEIVE = 2, CAN_POST = 4, CAN_WAIT = 8 };

unsigned dimemas_abilities(struct extrae_call call);

/* nsys2prv's tags, for the message from a call to its work on the device. */
enum { TAG_KERNEL_LAUNCH = 55001, TAG_COPY_LAUNCH };

/* Extrae's values for the calls of CUDA and HIP are all below this. */
enum { GPU_VALUE_LIMIT = 41 };

struct extrae_gpu_event {
    uint32_t type;    /* 0 for a value that is not of CUDA or HIP */
    uint32_t value;   /* 0 if Extrae has no number for it */
    const char *name; /* of a value that it has, after "cuda" or "hip" */
};

struct extrae_gpu_event extrae_gpu_event(const struct value *value);

/* Extrae's values for MPI calls are all below this. */
enum { MPI_VALUE_LIMIT = 300 };

/* For an operation such as "MPI_Send". It searches a table: ask once for each value, not for each event. */
struct extrae_call extrae_mpi_call(const char *operation);

/* The type that a channel asks for, by its number or by its meaning; or NO_NUMBER. */
int64_t extrae_type_wanted(const struct channel *channel);

/* The activities from idle to transfer are Extrae's states 0 to 17. */
enum { EXTRAE_STATE_COUNT = ACTIVITY_TRANSFER - ACTIVITY_IDLE + 1 };

static inline uint32_t extrae_state_of(enum activity activity)
{
    enum { STATE_ALLOCATING = 30, STATE_LAUNCHING = 32 };
    if (activity <= ACTIVITY_TRANSFER)
        return activity - ACTIVITY_IDLE;
    return activity == ACTIVITY_LAUNCHING ? STATE_LAUNCHING : STATE_ALLOCATING;
}

static inline bool extrae_type_is_mpi(uint32_t type)
{
    return type >= MPI_TYPE_POINT_TO_POINT && type <= MPI_TYPE_IO;
}

static inline bool extrae_type_is_argument(int64_t type)
{
    return type >= TYPE_FIRST_COLLECTIVE_ARGUMENT && type <= TYPE_LAST_COLLECTIVE_ARGUMENT;
}

/* NULL for no argument. */
extern const char *const extrae_argument_labels[ARGUMENT_COUNT];

/* For the types that the writer derives; NULL for any other. */
const char *extrae_type_label(uint32_t type);

/* How an OpenMP construct is encoded. Each type is 0 if there is none. */
struct extrae_construct {
    uint32_t type, value;
    const char *label;
    uint32_t function_type; /* has the region's own name */
};

extern const struct extrae_construct extrae_constructs[CONSTRUCT_COUNT];

/* The type of a PAPI preset, of one of perf's names for it, or else of a native counter. */
uint32_t extrae_counter_type(const char *name);

#endif
