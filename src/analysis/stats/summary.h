/* What `travert stats` opens with: how efficient a run is, where its time goes, and who waits for whom. */
#ifndef ANALYSIS_STATS_SUMMARY_H
#define ANALYSIS_STATS_SUMMARY_H

#include "analysis/stats.h"
#include "analysis/stats/totals.h"

enum { SCREEN_LINES = 48, SCREEN_WIDTH = 100 };

/* The threads, the efficiencies and the shares of the activities. */
void append_efficiencies(const struct trace_totals *totals, struct buffer *out);

/* Those, and as much of the rest as fits a screen, or all of it. The totals are not per container. */
void append_summary(const struct trace_totals *totals, const struct stats_options *options,
                    struct buffer *out);

#endif
