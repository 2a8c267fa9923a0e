/* OTF2's terms for MPI's collective calls. */
#ifndef FORMATS_OTF2_WRITE_COLLECTIVES_H
#define FORMATS_OTF2_WRITE_COLLECTIVES_H

#include "base/text.h"
#include "formats/otf2/api.h"

struct collective_kind {
    OTF2_CollectiveOp operation;
    OTF2_RegionRole role;
};

/* By a call's name, such as MPI_Bcast or MPI_Ibcast. Calls that only manage communicators, such as
 * MPI_Comm_split and MPI_Finalize, create or destroy a handle. */
struct collective_kind collective_named(struct text call);

#endif
