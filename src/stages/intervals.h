/* Joins each push and its pop into one interval, which stands where the push did. The input is nested.
 * An interval keeps its push's fields. Those of the pop, and those of a push that reads counters, become a
 * point with no channel, since an interval's counts would mean something else. */
#ifndef STAGES_INTERVALS_H
#define STAGES_INTERVALS_H

#include "model/source.h"

struct source *join_intervals(struct source *input, struct error *error);

#endif
