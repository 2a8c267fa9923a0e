/* A semantic window exported from Paraver, which gives each burst a value and a label. */
#ifndef CARM_BURSTS_SEMANTIC_H
#define CARM_BURSTS_SEMANTIC_H

#include "carm/bursts/analysis.h"
#include "spill/buckets.h"

/* One line of the file, in nanoseconds. */
struct span {
    int64_t begin, end;
    int64_t slack; /* how far rounding may have moved either */
    double value;
    uint32_t label;
};

struct semantic {
    struct buckets spans;
    struct span_cursor *cursors; /* by row */
};

/* Distinguishes a file from a channel's name. */
bool window_is_file(const char *window);

/* Needs the analysis's rows and end, and gives it the window's mode and labels. */
MUST_CHECK int semantic_load(struct semantic *semantic, const char *path, struct analysis *analysis,
                             struct error *error);
void semantic_release(struct semantic *semantic);

/* Gives the burst the value at its start, if the window has one. A row's bursts come in order. */
MUST_CHECK int semantic_apply(struct semantic *semantic, struct burst *burst, struct error *error);

#endif
