/* Gives each thread's time and counts to its innermost region: the one entered last, on any channel. So no
 * time counts twice, however a format spreads functions, constructs and calls over channels. */
#ifndef ANALYSIS_STATS_REGIONS_H
#define ANALYSIS_STATS_REGIONS_H

#include "base/number.h"
#include "layout/rows.h"

struct region_total {
    uint32_t value;   /* 0 for computation outside all regions */
    uint32_t threads; /* that spend time in it; the spread is over these */
    uint64_t count;
    struct decimal time;
    int64_t least, most;
    uint32_t least_row, most_row;
    double ipc; /* or 0 */
};

struct regions;

/* Borrows both. NULL when memory runs out, which is also the only way in which the others fail. */
struct regions *regions_create(const struct rows *rows, const struct definitions *definitions);
void regions_destroy(struct regions *regions);

/* A push or a pop on `track` of the survey, once `row` has spent its time up to it. */
MUST_CHECK int regions_follow(struct regions *regions, uint32_t row, const struct event *event,
                              uint32_t track);
/* A value, or 0. */
uint32_t regions_innermost(const struct regions *regions, uint32_t row);
MUST_CHECK int regions_spend(struct regions *regions, uint32_t row, int64_t time, enum activity activity);
/* Gives an event's counts to the region in which `row` last spent time. */
MUST_CHECK int regions_add_counts(struct regions *regions, uint32_t row, const struct event *event);

/* Gives the totals, the longest first. They last as long as `regions`. */
MUST_CHECK int regions_finish(struct regions *regions, const struct region_total **totals, size_t *count);

/* The sums of all counters in all regions are numbered from 1. A pair's `container` is its region. */
const struct tracks *regions_counters(const struct regions *regions);
struct decimal regions_counter_sum(const struct regions *regions, uint32_t number);
/* Whether any thread reads it. */
bool regions_have_counter(const struct regions *regions, uint32_t channel);
/* Over all regions, or 0. */
double regions_ipc(const struct regions *regions);

const char *region_name(const struct definitions *definitions, uint32_t value);

#endif
