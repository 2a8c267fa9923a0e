/* Gives overlapping intervals rows of their own. */
#ifndef STAGES_LANES_H
#define STAGES_LANES_H

#include "model/source.h"

enum lane_use {
    LANES_NONE,
    LANES_FLAT,
    LANES_NESTED, /* intervals that nest stay in the first lane */
    LANES_FOLLOW, /* for another event: it moves with an interval just before it, of its time and container */
};

/* Asked once the input has ended. */
typedef enum lane_use lane_question(void *context, const struct event *event);

/* An interval goes to the first lane that is free at its start: its own container, or else a sibling
 * "NAME #2", "NAME #3"... Each channel has its own account, so equal intervals get equal lanes. */
struct source *assign_lanes(struct source *input, lane_question *question, void *context,
                            struct error *error);

#endif
