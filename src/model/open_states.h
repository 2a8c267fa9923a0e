/* Follows which states are open, by the events so far. */
#ifndef MODEL_OPEN_STATES_H
#define MODEL_OPEN_STATES_H

#include "base/run.h"
#include "model/event.h"
#include "model/tracks.h"

struct open_state {
    union {
        int64_t since;
        int64_t until; /* instead, for a caller that knows the end */
    };
    uint64_t mark; /* the caller's own */
    uint32_t value, cpu;
};

/* Stacks that outgrow SHALLOW_DEPTH take their further levels from one of these, so that states which are
 * never left cannot use up the machine. */
struct depth_budget {
    const struct run *run; /* NULL for no limit, as behind a stage that has one */
    size_t used;
};

enum { SHALLOW_DEPTH = 128 };

/* The open states of one channel in one container, outermost first. A zeroed stack is empty. */
struct state_stack {
    struct open_state *states;
    uint32_t depth, capacity;
    uint32_t skipped;            /* levels before `states` that were left from the bottom */
    struct depth_budget *budget; /* or NULL */
};

/* Leaves it empty. */
void state_stack_release(struct state_stack *stack);
MUST_CHECK int state_stack_grow(struct state_stack *stack, struct error *error);

MUST_CHECK static inline int state_stack_push(struct state_stack *stack, const struct event *entry,
                                              uint64_t mark, struct error *error)
{
    if (UNLIKELY(stack->depth == stack->capacity) && state_stack_grow(stack, error))
        return -1;
    stack->states[stack->depth++] = (struct open_state){{entry->time}, mark, entry->value, entry->cpu};
    return 0;
}

/* NULL if nothing is open. */
static inline struct open_state *state_stack_top(const struct state_stack *stack)
{
    return stack && stack->depth ? &stack->states[stack->depth - 1] : NULL;
}

/* What a pop ends: the innermost state that it names, or else the top. Below SHALLOW_DEPTH levels it takes
 * the one nearest to either end, since so many open states tend to end in the order in which they began. */
struct open_state *state_stack_ended_by(const struct state_stack *stack, const struct event *pop);
void state_stack_remove(struct state_stack *stack, struct open_state *state);
/* Applies a push, a pop, a set or a reset. */
MUST_CHECK int state_stack_follow(struct state_stack *stack, const struct event *event, struct error *error);

static inline bool event_changes_stack(const struct event *event)
{
    return event->kind >= EVENT_PUSH && event->kind <= EVENT_RESET;
}

struct track_stack {
    struct state_stack open;
    uint32_t container, channel;
    /* For the caller to keep up. They start at INT64_MAX, INT64_MIN and 0. */
    int64_t first_use, last_use;
    unsigned marks;
};

/* All the stacks of a trace. A zeroed one has none. */
struct open_states {
    struct track_stack *items; /* by track, less one */
    size_t capacity;
    struct tracks tracks;
    struct depth_budget budget;
};

struct track_stack *open_states_add(struct open_states *open, const struct event *event, struct error *error);
void open_states_release(struct open_states *open);

/* NULL if no event has used it. */
static inline struct state_stack *open_states_get(const struct open_states *open, uint32_t container,
                                                  uint32_t channel)
{
    uint32_t track = tracks_find(&open->tracks, container, channel);
    return LIKELY(track) ? &open->items[track - 1].open : NULL;
}

/* The stack of the event's container and channel, which lasts until the next call; NULL on failure. */
static inline struct track_stack *open_states_track(struct open_states *open, const struct event *event,
                                                    struct error *error)
{
    uint32_t track = tracks_find(&open->tracks, event->container, event->channel);
    return LIKELY(track) ? &open->items[track - 1] : open_states_add(open, event, error);
}

/* The same, for its states alone. */
static inline struct state_stack *open_states_find(struct open_states *open, const struct event *event,
                                                   struct error *error)
{
    struct track_stack *stack = open_states_track(open, event, error);
    return LIKELY(stack) ? &stack->open : NULL;
}

#endif
