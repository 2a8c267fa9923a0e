#include "model/collective.h"

#include "base/text.h"

const char *const collective_operation_names[COLLECTIVE_OPERATION_COUNT] = {"unknown",
                                                                            "barrier",
                                                                            "bcast",
                                                                            "gather",
                                                                            "gatherv",
                                                                            "scatter",
                                                                            "scatterv",
                                                                            "allgather",
                                                                            "allgatherv",
                                                                            "alltoall",
                                                                            "alltoallv",
                                                                            "alltoallw",
                                                                            "allreduce",
                                                                            "reduce",
                                                                            "reduce_scatter",
                                                                            "scan",
                                                                            "exscan",
                                                                            "reduce_scatter_block",
                                                                            "create_handle",
                                                                            "destroy_handle",
                                                                            "allocate",
                                                                            "deallocate",
                                                                            "create_handle_and_allocate",
                                                                            "destroy_handle_and_deallocate"};

enum collective_operation collective_of_call(const char *call)
{
    struct text name = text_of(call);
    if (!text_starts_with(name, text_of("MPI_")))
        return COLLECTIVE_UNKNOWN;
    call += strlen("MPI_");
    call += call[0] == 'I';
    for (unsigned operation = COLLECTIVE_BARRIER; operation < COLLECTIVE_CREATE_HANDLE; operation++) {
        if (text_equals_any_case(text_of(call), text_of(collective_operation_names[operation])))
            return operation;
    }
    bool ends = text_is(name, "MPI_Finalize") || text_ends_with(name, text_of("_free")) ||
                text_ends_with(name, text_of("_close"));
    return ends ? COLLECTIVE_DESTROY_HANDLE : COLLECTIVE_CREATE_HANDLE;
}
