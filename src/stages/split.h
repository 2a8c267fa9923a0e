/* Takes messages apart again, for a format that writes the two ends as records of their own.
 *
 * Each becomes a send and a receive at their physical times, both with their peer. The send keeps
 * the fields. A receive that stayed for its fields becomes a point. Halves with no partner are left
 * out, and counted, as are logical times. The input is matched; the output is in no order. */
#ifndef STAGES_SPLIT_H
#define STAGES_SPLIT_H

#include "model/source.h"

struct source *split_messages(struct source *input, struct error *error);

/* The halves' key is a number that only they share, and then the time of the other end. */
static inline uint64_t half_serial(const struct event *half)
{
    return event_link(half)->key[0];
}

static inline int64_t half_peer_time(const struct event *half)
{
    return (int64_t)event_link(half)->key[1];
}

#endif
