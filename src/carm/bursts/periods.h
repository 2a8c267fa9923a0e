/* A profiler such as perf samples each counter at instants of its own, and all of them count all the
 * time. So a sample's period covers the time since that counter's previous sample, not one burst. */
#ifndef CARM_BURSTS_PERIODS_H
#define CARM_BURSTS_PERIODS_H

#include "carm/bursts/analysis.h"
#include "carm/bursts/readings.h"

/* The counters that cause samples are known by the channel "Sample", which names one each time. */
uint32_t periods_channel(const struct definitions *definitions);
/* Their slots, from that channel's values; and from an event's text, which is how OTF2 has them. */
uint64_t periods_in_values(const struct definitions *definitions, const struct counter_bits *bits,
                           uint32_t channel);
uint64_t periods_in_event(const struct definitions *definitions, const struct counter_bits *bits,
                          uint32_t channel, const struct event *event);

/* Shares each count of those slots among the bursts that it covers, in a store that replaces the
 * analysis's. Adds to `unplaced` the periods that began before the trace did. */
MUST_CHECK int spread_periods(struct analysis *analysis, uint64_t slots, struct work *unplaced,
                              struct error *error);

#endif
