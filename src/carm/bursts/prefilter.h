/* Drops the events that no burst depends on, so that they need not be put in order.
 *
 * Paraver's state records never nest. Unless the options follow them, each becomes a point whose
 * number is its end, which spares nest_events the work of ending it. */
#ifndef CARM_BURSTS_PREFILTER_H
#define CARM_BURSTS_PREFILTER_H

#include "carm/bursts/analysis.h"

/* Borrows `options`. */
struct source *prefilter_events(struct source *input, const struct analysis_options *options,
                                struct error *error);

#endif
