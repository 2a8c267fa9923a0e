/* Counts points before the trace is sorted, and takes them out of it. Most events in a Paraver trace are
 * such points, as the callers of MPI are, and their order makes no difference to their number. */
#ifndef ANALYSIS_STATS_EARLY_POINTS_H
#define ANALYSIS_STATS_EARLY_POINTS_H

#include "model/source.h"
#include "model/tracks.h"

/* A zeroed one is empty. */
struct early_points {
    bool per_container;
    struct tracks tracks; /* with container 0 otherwise */
    uint64_t *counts;     /* by track */
    size_t capacity;
};

/* Takes requests out too: messages and collectives say all that is needed of them. Borrows `points`. */
struct source *count_early_points(struct source *input, struct early_points *points, struct error *error);
void early_points_release(struct early_points *points);

#endif
