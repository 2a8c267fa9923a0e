/* The efficiencies of a parallel run, as BSC's BasicAnalysis defines them.
 *
 * They are over *units*: a thread of the host, or all the streams of one GPU. A unit's useful time is the
 * time in which any of its rows is in ACTIVITY_RUNNING. A unit that never runs in the whole trace is left
 * out. */
#ifndef ANALYSIS_EFFICIENCY_H
#define ANALYSIS_EFFICIENCY_H

#include "layout/rows.h"

/* For each row, the first row of its unit, or NO_ROW for what is no thread. The caller frees the array.
 * NULL when memory runs out. */
uint32_t *efficiency_units(const struct rows *rows, const struct definitions *definitions);

/* Starts zeroed. */
struct useful_times {
    double sum;
    int64_t most;
    uint32_t count;
};

/* Once for each unit that counts, with its useful time within the span. */
void useful_times_add(struct useful_times *times, int64_t useful);

/* In percent. All are 0 if there is no useful time. */
struct efficiency {
    double parallel;      /* mean useful time / span: the product of the other two */
    double load_balance;  /* mean / most */
    double communication; /* most / span */
};

struct efficiency efficiency_of(const struct useful_times *times, int64_t span);

#endif
