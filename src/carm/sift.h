/* Drops the events that no burst depends on, so that they need not be put in order. */
#ifndef CARM_SIFT_H
#define CARM_SIFT_H

#include "model/source.h"

struct source *sift_events(struct source *input, struct error *error);

#endif
