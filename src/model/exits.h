/* Finds where states are left, in events that need not be nested. */
#ifndef MODEL_EXITS_H
#define MODEL_EXITS_H

#include "model/open_states.h"

struct state_exit {
    uint32_t container, value;
    int64_t since, time;
};

/* Gives 0 or -1. */
typedef int exit_handler(void *context, struct state_exit state);

/* Applies an event to `open`, and shows `handle` each state that it ends. A suspension is no exit. */
MUST_CHECK static inline int exits_follow(struct open_states *open, const struct event *event,
                                          exit_handler *handle, void *context, struct error *error)
{
    uint32_t container = event->container;
    if (event->kind == EVENT_INTERVAL)
        return handle(context,
                      (struct state_exit){container, event->value, event->time, *interval_end(event)});
    if (!event_changes_stack(event))
        return 0;
    struct state_stack *stack = open_states_find(open, event, error);
    if (!stack)
        return -1;
    if (event->kind == EVENT_POP) {
        struct open_state *state = state_stack_ended_by(stack, event);
        if (!state)
            return 0;
        struct state_exit left = {container, state->value, state->since, event->time};
        state_stack_remove(stack, state);
        return event->flags & EVENT_CONTINUES ? 0 : handle(context, left);
    }
    while (event->kind != EVENT_PUSH && stack->depth > 0) {
        const struct open_state *state = &stack->states[--stack->depth];
        if (handle(context, (struct state_exit){container, state->value, state->since, event->time}))
            return -1;
    }
    return event->kind == EVENT_RESET ? 0 : state_stack_push(stack, event, 0, error);
}

#endif
