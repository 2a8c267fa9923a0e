/* A profiler such as perf samples each counter at instants of its own, and all of them count all the
 * time. So a sample's period covers the time since that counter's previous sample, not one burst. */
#ifndef CARM_BURSTS_PERIODS_H
#define CARM_BURSTS_PERIODS_H

#include "carm/bursts/analysis.h"
#include "carm/bursts/readings.h"

/* The slots of the counters that cause samples: the channel "Sample" has a value named after each. */
uint64_t find_periods(const struct definitions *definitions, const struct counter_bits *bits);

/* Shares each count of those slots among the bursts that it covers, in a store that replaces the
 * analysis's. Adds to `unplaced` the periods that began before the trace did. */
MUST_CHECK int spread_periods(struct analysis *analysis, uint64_t slots, struct work *unplaced,
                              struct error *error);

#endif
