/* Adds a trace up: its efficiencies, regions and waits, and the totals of its states, messages and counters.
 */
#ifndef ANALYSIS_STATS_H
#define ANALYSIS_STATS_H

#include "base/buffer.h"
#include "model/source.h"

struct stats_options {
    bool csv;
    bool per_container;
    bool all;
};

/* Appends the report to `out`. Owns `source`, which may be NULL. */
MUST_CHECK int tabulate_trace(struct source *source, const struct stats_options *options, struct buffer *out,
                              struct error *error);

typedef struct source *trace_opener(void *context, const char *name, struct error *error);

/* The same for several runs, side by side. It opens one at a time. `out` is empty. */
MUST_CHECK int compare_traces(char *const *names, size_t count, trace_opener *open, void *context,
                              const struct stats_options *options, struct buffer *out, struct error *error);

#endif
