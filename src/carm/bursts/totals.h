/* What each region did, and the whole trace. Where bursts lack some counters, as when sets rotate,
 * each counter's rate over the time in which it was measured stands for the rest of the region. */
#ifndef CARM_BURSTS_TOTALS_H
#define CARM_BURSTS_TOTALS_H

#include "carm/bursts/analysis.h"

struct total {
    uint32_t region;
    bool waiting;
    bool estimated;
    uint64_t bursts;
    double time;       /* nanoseconds, over all threads, which may be more than 64 bits hold */
    unsigned measured; /* as a burst's */
    struct work work;
    struct kernel_work kernel;
};

struct totals {
    struct total running, waiting;
    /* Running before waiting, then the longest first. Inclusive if the analysis was made so. */
    struct total *regions;
    size_t count;
};

/* With `mask`, masked bursts are left out. Safe beside other walks. */
MUST_CHECK int totals_compute(struct totals *totals, const struct analysis *analysis, bool mask,
                              struct error *error);
void totals_release(struct totals *totals);

#endif
