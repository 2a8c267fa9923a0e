/* What nest_events still has to do at later places in the order. A zeroed agenda is empty. */
#ifndef STAGES_NEST_AGENDA_H
#define STAGES_NEST_AGENDA_H

#include "base/compiler.h"
#include "stages/keys.h"

/* What happens in one container at one instant, in this order. */
enum step {
    STEP_END_INTERVAL,
    STEP_EVENTS, /* those of the input, which are never on the agenda */
    STEP_END_INSTANT,
    STEP_END_CONTAINER,
};

struct appointment {
    struct key key;  /* its position is the step */
    uint64_t serial; /* of an interval; among equal keys the highest comes first */
    uint32_t track, cpu;
};

struct agenda {
    struct appointment *items; /* a heap */
    size_t count, capacity;
};

static inline bool agenda_is_due(const struct agenda *agenda, struct key now)
{
    return agenda->count && key_precedes(agenda->items[0].key, now);
}

/* Fails only when memory runs out. */
MUST_CHECK int agenda_add(struct agenda *agenda, struct appointment appointment);
/* Removes the first, which exists. */
struct appointment agenda_take(struct agenda *agenda);
void agenda_release(struct agenda *agenda);

#endif
