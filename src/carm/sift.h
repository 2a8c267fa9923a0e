/* Drops the events that no burst depends on, so that they need not be put in order. */
#ifndef CARM_SIFT_H
#define CARM_SIFT_H

#include "carm/analysis.h"

/* Borrows `options`. */
struct source *sift_events(struct source *input, const struct analysis_options *options, struct error *error);

#endif
