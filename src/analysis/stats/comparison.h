/* Several runs side by side. It keeps only their figures, so that one trace is in memory at a time. */
#ifndef ANALYSIS_STATS_COMPARISON_H
#define ANALYSIS_STATS_COMPARISON_H

#include "analysis/stats/totals.h"
#include "base/buffer.h"
#include "base/names.h"

/* A zeroed one, given `run_count`, is empty. */
struct comparison {
    size_t run_count;
    struct names labels; /* of the lines, each within its section */
    struct compared_line *lines;
    struct compared_cell *cells; /* by line, then run */
    size_t line_capacity, cell_capacity;
    int64_t first_duration;
    bool failed; /* for lack of memory */
};

void comparison_add(struct comparison *comparison, size_t run, const struct trace_totals *totals);
/* A column for each of `names`. Unless `all`, it fits a screen's height. */
void append_comparison(struct comparison *comparison, char *const *names, bool all, struct buffer *out);
void comparison_release(struct comparison *comparison);

#endif
