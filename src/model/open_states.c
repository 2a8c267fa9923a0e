#include "model/open_states.h"

#include <stdlib.h>

#include "base/array.h"

/* What an open state costs in all the stages together, where a cut has to leave and enter it. */
enum { BYTES_OF_A_STATE = 256 };

struct track_stack *open_states_add(struct open_states *open, const struct event *event, struct error *error)
{
    if (ARRAY_RESERVE(open->items, open->capacity, open->tracks.count + 1) ||
        !tracks_add(&open->tracks, event->container, event->channel)) {
        fail_memory(error);
        return NULL;
    }
    struct track_stack *stack = &open->items[open->tracks.count - 1];
    *stack = (struct track_stack){.container = event->container,
                                  .channel = event->channel,
                                  .first_use = INT64_MAX,
                                  .last_use = INT64_MIN,
                                  .open.budget = &open->budget};
    return stack;
}

void open_states_release(struct open_states *open)
{
    for (size_t i = 0; i < open->tracks.count; i++)
        state_stack_release(&open->items[i].open);
    free(open->items);
    tracks_release(&open->tracks);
    *open = (struct open_states){0};
}

void state_stack_release(struct state_stack *stack)
{
    if (stack->states)
        free(stack->states - stack->skipped);
    if (stack->budget && stack->budget->run && stack->capacity > SHALLOW_DEPTH)
        stack->budget->used -= stack->capacity - SHALLOW_DEPTH;
    stack->states = NULL;
    stack->depth = stack->capacity = stack->skipped = 0;
}

static int take_levels(struct depth_budget *budget, size_t count, struct error *error)
{
    if (!budget || !budget->run)
        return 0;
    size_t memory = budget->run->memory > DEFAULT_MEMORY ? budget->run->memory : DEFAULT_MEMORY;
    budget->used += count;
    if (budget->used <= memory / BYTES_OF_A_STATE)
        return 0;
    return fail(error, "more than %zu states are open at once; are they ever left? If so, raise --memory",
                memory / BYTES_OF_A_STATE);
}

int state_stack_grow(struct state_stack *stack, struct error *error)
{
    if (stack->depth >= NESTING_LIMIT)
        return fail(error, "states nest more than %d deep; are they ever left?", NESTING_LIMIT);
    bool is_deep = stack->capacity >= SHALLOW_DEPTH;
    if (is_deep && take_levels(stack->budget, SHALLOW_DEPTH, error))
        return -1;
    size_t in_block = stack->skipped + stack->capacity;
    if (stack->skipped > stack->depth) {
        stack->states =
            memcpy(stack->states - stack->skipped, stack->states, stack->depth * sizeof *stack->states);
        stack->skipped = 0;
    }
    /* The block doubles, and only the budget is taken in small steps. */
    uint32_t capacity = stack->capacity + (is_deep ? SHALLOW_DEPTH : stack->capacity ? stack->capacity : 1);
    size_t room = 1;
    while (room < in_block)
        room *= 2;
    struct open_state *block = stack->states ? stack->states - stack->skipped : NULL;
    if (!block || room < stack->skipped + capacity) {
        while (room < stack->skipped + capacity)
            room *= 2;
        block = realloc(block, room * sizeof *block);
    }
    if (!block)
        return fail_memory(error);
    stack->states = block + stack->skipped;
    stack->capacity = capacity;
    return 0;
}

struct open_state *state_stack_ended_by(const struct state_stack *stack, const struct event *pop)
{
    if (!pop->value || pop->flags & EVENT_ENDS_TOP)
        return state_stack_top(stack);
    for (size_t low = 0, high = stack->depth; low < high;) {
        if (stack->states[--high].value == pop->value)
            return &stack->states[high];
        if (stack->depth - high >= SHALLOW_DEPTH && stack->states[low++].value == pop->value)
            return &stack->states[low - 1];
    }
    return state_stack_top(stack);
}

void state_stack_remove(struct state_stack *stack, struct open_state *state)
{
    size_t below = (size_t)(state - stack->states), above = --stack->depth - below;
    if (LIKELY(above == 0))
        return;
    if (above <= below || above < SHALLOW_DEPTH) {
        memmove(state, state + 1, above * sizeof *state);
        return;
    }
    memmove(stack->states + 1, stack->states, below * sizeof *state);
    stack->states++;
    stack->skipped++;
    stack->capacity--;
    if (stack->budget && stack->budget->run)
        stack->budget->used--;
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
