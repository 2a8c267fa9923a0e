/* MPI calls by name, with the numbers and states that Extrae gives them. */
#ifndef MODEL_MPI_H
#define MODEL_MPI_H

#include "base/text.h"
#include "model/definitions.h"

/* Paraver event types. */
enum mpi_type {
    MPI_TYPE_POINT_TO_POINT = 50000001,
    MPI_TYPE_COLLECTIVE,
    MPI_TYPE_OTHER,
    MPI_TYPE_ONE_SIDED,
    MPI_TYPE_IO,
};

/* Extrae's values are all below this. */
enum { MPI_VALUE_LIMIT = 300 };

struct mpi_call {
    struct text name; /* the part of the label that starts at "MPI_" */
    enum mpi_type type;
    uint32_t value; /* 0 for a call that Extrae has no number for */
    enum activity activity;
};

/* Whether `label` is spelt as an MPI call, such as MPI_Send or PMPI_Send. It searches a table:
 * ask once for each value, not for each event. */
bool mpi_call_find(struct text label, struct mpi_call *call);

/* What a state means: its MPI call's activity, also under the spellings of Fortran and TAU
 * (mpi_send_, "MPI_Send()"), and otherwise its own. */
enum activity value_activity(const struct value *value);

#endif
