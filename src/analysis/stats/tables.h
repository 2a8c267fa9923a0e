/* The full tables, with exact figures: aligned for people, or as CSV. */
#ifndef ANALYSIS_STATS_TABLES_H
#define ANALYSIS_STATS_TABLES_H

#include "analysis/stats.h"
#include "analysis/stats/totals.h"

/* Appends a blank line and the first `limit` rows of one kind, if it has any. Gives how many it left out. */
size_t append_table(const struct trace_totals *totals, const struct stats_options *options,
                    enum tally_kind kind, size_t limit, struct buffer *out);

/* With a `run`, that is a further column. The titles are left out unless `out` is empty. */
void append_csv(const struct trace_totals *totals, const struct stats_options *options, const char *run,
                struct buffer *out);

#endif
