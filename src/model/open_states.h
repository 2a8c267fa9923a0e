/* Follows which states are open, by the events so far. */
#ifndef MODEL_OPEN_STATES_H
#define MODEL_OPEN_STATES_H

#include "base/error.h"
#include "model/event.h"
#include "model/tracks.h"

struct open_state {
    int64_t since;
    uint64_t mark; /* the caller's own */
    uint32_t value, cpu;
};

/* The open states of one channel in one container, outermost first. A zeroed stack is empty. */
struct state_stack {
    struct open_state *states;
    uint32_t depth, capacity;
    uint32_t container, channel;
    /* For the caller to keep up. open_states_find starts them at INT64_MAX, INT64_MIN and 0. */
    int64_t first_use, last_use;
    unsigned marks;
};

MUST_CHECK int state_stack_grow(struct state_stack *stack, struct error *error);

MUST_CHECK static inline int state_stack_push(struct state_stack *stack, const struct event *entry,
                                              uint64_t mark, struct error *error)
{
    if (UNLIKELY(stack->depth == stack->capacity) && state_stack_grow(stack, error))
        return -1;
    stack->states[stack->depth++] = (struct open_state){entry->time, mark, entry->value, entry->cpu};
    return 0;
}

/* NULL if nothing is open. */
static inline struct open_state *state_stack_top(const struct state_stack *stack)
{
    return stack && stack->depth ? &stack->states[stack->depth - 1] : NULL;
}

/* What a pop ends: the innermost state that it names, or else the top. */
struct open_state *state_stack_ended_by(const struct state_stack *stack, const struct event *pop);
void state_stack_remove(struct state_stack *stack, struct open_state *state);
/* Applies a push, a pop, a set or a reset. */
MUST_CHECK int state_stack_follow(struct state_stack *stack, const struct event *event, struct error *error);

static inline bool event_changes_stack(const struct event *event)
{
    return event->kind >= EVENT_PUSH && event->kind <= EVENT_RESET;
}

/* All the stacks of a trace. A zeroed one has none. */
struct open_states {
    struct state_stack *items; /* by track, less one */
    size_t capacity;
    struct tracks tracks;
};

struct state_stack *open_states_add(struct open_states *open, const struct event *event, struct error *error);
void open_states_release(struct open_states *open);

/* NULL if no event has used it. */
static inline struct state_stack *open_states_get(const struct open_states *open, uint32_t container,
                                                  uint32_t channel)
{
    uint32_t track = tracks_find(&open->tracks, container, channel);
    return LIKELY(track) ? &open->items[track - 1] : NULL;
}

/* The stack of the event's container and channel, which lasts until the next call; NULL on failure. */
static inline struct state_stack *open_states_find(struct open_states *open, const struct event *event,
                                                   struct error *error)
{
    struct state_stack *stack = open_states_get(open, event->container, event->channel);
    return LIKELY(stack) ? stack : open_states_add(open, event, error);
}

#endif
