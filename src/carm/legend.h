/* The legend of a window in code mode: lines of `LOW[-HIGH] "LABEL" R,G,B`. */
#ifndef CARM_LEGEND_H
#define CARM_LEGEND_H

#include "base/run.h"
#include "carm/labels.h"

struct legend {
    struct legend_range *ranges;
    size_t count, capacity;
    struct labels *labels;
};

/* Adds what the file names to `labels`. */
MUST_CHECK int legend_load(struct legend *legend, const char *path, struct labels *labels, struct run *run,
                           struct error *error);
void legend_release(struct legend *legend);

/* The label of the range that starts last at or below `value`, if it reaches that far; or 0. */
uint32_t legend_find(const struct legend *legend, double value);

#endif
