/* What nest_events still has to do at later places in the order. A zeroed schedule is empty. */
#ifndef STAGES_NEST_SCHEDULE_H
#define STAGES_NEST_SCHEDULE_H

#include "base/compiler.h"
#include "spill/keys.h"

/* What happens in one container at one instant, in this order. */
enum step {
    STEP_END_INTERVAL,
    STEP_EVENTS, /* those of the input, which are never on the schedule */
    STEP_END_INSTANT,
    STEP_END_CONTAINER,
};

struct deadline {
    struct key key;  /* its position is the step */
    uint64_t serial; /* of an interval; among equal keys the highest comes first */
    uint32_t track, cpu;
};

struct schedule {
    struct deadline *items; /* a heap */
    size_t count, capacity;
};

static inline bool schedule_is_due(const struct schedule *schedule, struct key now)
{
    return schedule->count && key_precedes(schedule->items[0].key, now);
}

/* Fails only when memory runs out. */
MUST_CHECK int schedule_add(struct schedule *schedule, struct deadline deadline);
/* Removes the first, which exists. */
struct deadline schedule_take(struct schedule *schedule);
void schedule_release(struct schedule *schedule);

#endif
