/* Operations in which all the members of a communicator take part. */
#ifndef MODEL_COLLECTIVE_H
#define MODEL_COLLECTIVE_H

#include <stdbool.h>
#include <stdint.h>

enum collective_operation {
    COLLECTIVE_UNKNOWN,
    COLLECTIVE_BARRIER,
    COLLECTIVE_BCAST,
    COLLECTIVE_GATHER,
    COLLECTIVE_GATHERV,
    COLLECTIVE_SCATTER,
    COLLECTIVE_SCATTERV,
    COLLECTIVE_ALLGATHER,
    COLLECTIVE_ALLGATHERV,
    COLLECTIVE_ALLTOALL,
    COLLECTIVE_ALLTOALLV,
    COLLECTIVE_ALLTOALLW,
    COLLECTIVE_ALLREDUCE,
    COLLECTIVE_REDUCE,
    COLLECTIVE_REDUCE_SCATTER,
    COLLECTIVE_SCAN,
    COLLECTIVE_EXSCAN,
    COLLECTIVE_REDUCE_SCATTER_BLOCK,
    COLLECTIVE_CREATE_HANDLE, /* a communicator, a window or a file */
    COLLECTIVE_DESTROY_HANDLE,
    COLLECTIVE_ALLOCATE,
    COLLECTIVE_DEALLOCATE,
    COLLECTIVE_CREATE_HANDLE_AND_ALLOCATE,
    COLLECTIVE_DESTROY_HANDLE_AND_DEALLOCATE,
    COLLECTIVE_OPERATION_COUNT,
};

#define NO_DURATION (-1)

/* The body of a collective event. */
struct collective {
    int64_t sent, received; /* bytes */
    /* It starts `delay` after its call does. With NO_DURATION it ends with the call. */
    int64_t delay, duration;
    uint64_t instance; /* counts the communicator's collectives from 1, alike in all members; or 0 */
    uint64_t request;  /* if it does not block, or 0 */
    uint32_t communicator;
    uint32_t root;      /* a container of the root's process, or 0 */
    uint32_t completer; /* the thread that completes the request, if it is another, or 0 */
    enum collective_operation operation;
};

extern const char *const collective_operation_names[COLLECTIVE_OPERATION_COUNT];

/* What an MPI call does with its communicator, as COLLECTIVE_BCAST for "MPI_Ibcast". */
enum collective_operation collective_of_call(const char *call);

static inline bool collective_has_root(enum collective_operation operation)
{
    return (operation >= COLLECTIVE_BCAST && operation <= COLLECTIVE_SCATTERV) ||
           operation == COLLECTIVE_REDUCE;
}

#endif
