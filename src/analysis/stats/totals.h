/* Reads a trace once, and holds all that `travert stats` says about it. */
#ifndef ANALYSIS_STATS_TOTALS_H
#define ANALYSIS_STATS_TOTALS_H

#include "analysis/stats/early_points.h"
#include "analysis/stats/regions.h"
#include "analysis/stats/tallies.h"
#include "analysis/stats/useful_time.h"

struct trace_totals {
    const struct definitions *definitions;
    struct rows *rows;

    uint32_t threads;   /* and streams, that have states */
    double thread_time; /* their number times the trace's length: what percentages are of */
    double activity_times[ACTIVITY_COUNT]; /* these add up to it */
    struct efficiencies efficiencies;
    bool assumes_world;

    const struct tally *tallies;
    size_t tally_count;
    const struct region_total *region_totals;
    size_t region_count;

    /* These own the above. */
    struct source *source;
    struct early_points early_points;
    struct tallier *tallier;
    struct regions *regions;
};

/* Owns `source`, which may be NULL. Release `totals` even after a failure. */
MUST_CHECK int trace_totals_read(struct trace_totals *totals, struct source *source, bool per_container,
                                 struct error *error);
void trace_totals_release(struct trace_totals *totals);

/* In percent of all thread time. */
static inline double totals_share(const struct trace_totals *totals, double time)
{
    return totals->thread_time > 0 ? 100 * time / totals->thread_time : 0;
}

/* Gives the first tally of a kind, and sets the end of those. */
const struct tally *totals_of_kind(const struct trace_totals *totals, enum tally_kind kind,
                                   const struct tally **end);
/* Those, merged. */
struct tally totals_sum(const struct trace_totals *totals, enum tally_kind kind);
/* The messages, without the arrows from a launch to a device's work. */
struct tally totals_messages(const struct trace_totals *totals);

#endif
