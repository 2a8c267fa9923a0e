/* Drops the events that no burst depends on, so that they need not be put in order. */
#ifndef CARM_BURSTS_PREFILTER_H
#define CARM_BURSTS_PREFILTER_H

#include "carm/bursts/analysis.h"

/* For nest_events_except, with the options as its context. Intervals of activities never nest, so
 * unless the options follow them, they are spared the work of being ended. */
unsigned kinds_left_flat(const struct channel *channel, const void *options);

/* Borrows `options`. */
struct source *prefilter_events(struct source *input, const struct analysis_options *options,
                                struct error *error);

#endif
