/* The states that are open, in the order of the input, for depth(), top() and entered(). */
#ifndef TDL_MACHINE_OPEN_STATES_H
#define TDL_MACHINE_OPEN_STATES_H

#include "base/error.h"
#include "base/map.h"
#include "model/event.h"

struct open_state {
    int64_t entered;
    uint32_t value;
};

struct state_stack {
    struct open_state *levels;
    size_t depth, capacity;
};

/* Zeroed, it is empty. */
struct open_states {
    struct state_stack *latest; /* that was changed; the next is often the same */
    uint32_t latest_container, latest_channel;
    struct map index; /* by container and channel, from 1 */
    struct state_stack *items;
    size_t count, capacity, level_count;
};

/* NULL if nothing was ever pushed. */
struct state_stack *open_states_find(const struct open_states *stacks, uint32_t container, uint32_t channel);
/* Takes a push, a pop, a set or a reset. */
MUST_CHECK int open_states_apply(struct open_states *stacks, const struct event *event, struct error *error);
void open_states_release(struct open_states *stacks);

#endif
