#include "model/open_states.h"

#include <stdlib.h>

#include "base/array.h"

struct state_stack *open_states_add(struct open_states *open, const struct event *event, struct error *error)
{
    if (ARRAY_RESERVE(open->items, open->capacity, open->tracks.count + 1) ||
        !tracks_add(&open->tracks, event->container, event->channel)) {
        fail_memory(error);
        return NULL;
    }
    struct state_stack *stack = &open->items[open->tracks.count - 1];
    *stack = (struct state_stack){.container = event->container,
                                  .channel = event->channel,
                                  .first_use = INT64_MAX,
                                  .last_use = INT64_MIN};
    return stack;
}

void open_states_release(struct open_states *open)
{
    for (size_t i = 0; i < open->tracks.count; i++)
        free(open->items[i].states);
    free(open->items);
    tracks_release(&open->tracks);
}

int state_stack_grow(struct state_stack *stack, struct error *error)
{
    if (stack->depth == NESTING_LIMIT)
        return fail(error, "states nest more than %d deep; are they ever left?", NESTING_LIMIT);
    uint32_t capacity = stack->capacity ? 2 * stack->capacity : 1;
    struct open_state *states = realloc(stack->states, capacity * sizeof *states);
    if (!states)
        return fail_memory(error);
    stack->states = states;
    stack->capacity = capacity;
    return 0;
}

struct open_state *state_stack_ended_by(const struct state_stack *stack, const struct event *pop)
{
    if (stack->depth == 0)
        return NULL;
    if (pop->value && !(pop->flags & EVENT_ENDS_TOP)) {
        for (size_t level = stack->depth; level-- > 0;) {
            if (stack->states[level].value == pop->value)
                return &stack->states[level];
        }
    }
    return &stack->states[stack->depth - 1];
}

void state_stack_remove(struct state_stack *stack, struct open_state *state)
{
    for (const struct open_state *top = &stack->states[--stack->depth]; state < top; state++)
        state[0] = state[1];
}

int state_stack_follow(struct state_stack *stack, const struct event *event, struct error *error)
{
    if (event->kind == EVENT_POP) {
        struct open_state *state = state_stack_ended_by(stack, event);
        if (state)
            state_stack_remove(stack, state);
        return 0;
    }
    if (event->kind != EVENT_PUSH)
        stack->depth = 0;
    return event->kind == EVENT_RESET ? 0 : state_stack_push(stack, event, 0, error);
}
