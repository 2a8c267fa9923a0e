/* The legend of a window in code mode: lines of `LOW[-HIGH] "LABEL" R,G,B`. */
#ifndef CARM_BURSTS_WINDOW_LEGEND_H
#define CARM_BURSTS_WINDOW_LEGEND_H

#include "base/run.h"
#include "carm/bursts/labels.h"

struct window_legend {
    struct legend_range *ranges;
    size_t count, capacity;
    struct labels *labels;
};

/* Adds what the file names to `labels`. */
MUST_CHECK int window_legend_load(struct window_legend *legend, const char *path, struct labels *labels,
                                  struct run *run, struct error *error);
void window_legend_release(struct window_legend *legend);

/* The label of the range that starts last at or below `value`, if it reaches that far; or 0. */
uint32_t window_legend_find(const struct window_legend *legend, double value);

#endif
