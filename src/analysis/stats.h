/* Adds a trace up: time and count per state, activity, message channel, event and counter. */
#ifndef ANALYSIS_STATS_H
#define ANALYSIS_STATS_H

#include "base/buffer.h"
#include "model/source.h"

struct stats_options {
    bool csv;
    bool per_container;
};

/* Appends the tables to `out`. Owns `source`, which may be NULL. */
MUST_CHECK int tabulate_trace(struct source *source, const struct stats_options *options, struct buffer *out,
                              struct error *error);

#endif
