#include "formats/otf2/write/collectives.h"

#include "formats/otf2/words.h"

static OTF2_RegionRole role_of(OTF2_CollectiveOp operation)
{
    switch (operation) {
    case OTF2_COLLECTIVE_OP_BARRIER:
        return OTF2_REGION_ROLE_BARRIER;
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_SCATTERV:
        return OTF2_REGION_ROLE_COLL_ONE2ALL;
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_GATHERV:
    case OTF2_COLLECTIVE_OP_REDUCE:
        return OTF2_REGION_ROLE_COLL_ALL2ONE;
    case OTF2_COLLECTIVE_OP_SCAN:
    case OTF2_COLLECTIVE_OP_EXSCAN:
        return OTF2_REGION_ROLE_COLL_OTHER;
    default:
        return OTF2_REGION_ROLE_COLL_ALL2ALL;
    }
}

static bool is_call_of(struct text call, const char *operation)
{
    struct text word = text_of(operation);
    if (call.length < word.length)
        return false;
    struct text start = {call.bytes, call.length - word.length};
    struct text end = {call.bytes + start.length, word.length};
    return text_equals_any_case(end, word) &&
           (text_ends_with(start, text_of("MPI_")) || text_ends_with(start, text_of("MPI_I")));
}

struct collective_kind collective_named(struct text call)
{
    for (unsigned operation = 0; operation < OTF2_COLLECTIVE_OP_CREATE_HANDLE; operation++) {
        if (is_call_of(call, collective_words.words[operation]))
            return (struct collective_kind){(OTF2_CollectiveOp)operation,
                                            role_of((OTF2_CollectiveOp)operation)};
    }
    bool ends = text_ends_with(call, text_of("Finalize")) || text_ends_with(call, text_of("_free")) ||
                text_ends_with(call, text_of("_close"));
    return (struct collective_kind){ends ? OTF2_COLLECTIVE_OP_DESTROY_HANDLE
                                         : OTF2_COLLECTIVE_OP_CREATE_HANDLE,
                                    OTF2_REGION_ROLE_COLL_OTHER};
}
