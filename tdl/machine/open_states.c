#include "tdl/machine/open_states.h"

#include <stdlib.h>

#include "base/array.h"

/* A pop looks this far down for the state that it names. */
enum { LEVEL_LIMIT = 1 << 23, SEARCH_DEPTH = 4096 };

struct state_stack *open_states_find(const struct open_states *stacks, uint32_t container, uint32_t channel)
{
    if (stacks->latest && stacks->latest_container == container && stacks->latest_channel == channel)
        return stacks->latest;
    const uint64_t *index = map_find(&stacks->index, container, channel);
    return index ? &stacks->items[*index - 1] : NULL;
}

static struct state_stack *add_stack(struct open_states *stacks, const struct event *event)
{
    stacks->latest = NULL;
    if (ARRAY_RESERVE(stacks->items, stacks->capacity, stacks->count + 1))
        return NULL;
    uint64_t *index = map_insert(&stacks->index, event->container, event->channel);
    if (!index)
        return NULL;
    *index = ++stacks->count;
    return &stacks->items[*index - 1];
}

/* As the nesting stage will: the named level if it is open, and otherwise the top. */
static void pop(struct state_stack *stack, const struct event *event)
{
    size_t top = stack->depth - 1, level = top;
    while (!(event->flags & EVENT_ENDS_TOP) && stack->levels[level].value != event->value) {
        if (level == 0 || top - level == SEARCH_DEPTH) {
            level = top;
            break;
        }
        level--;
    }
    for (; level < top; level++)
        stack->levels[level] = stack->levels[level + 1];
    stack->depth--;
}

int open_states_apply(struct open_states *stacks, const struct event *event, struct error *error)
{
    struct state_stack *stack = open_states_find(stacks, event->container, event->channel);
    if (!stack)
        stack = add_stack(stacks, event);
    if (!stack)
        return fail_memory(error);
    stacks->latest = stack;
    stacks->latest_container = event->container;
    stacks->latest_channel = event->channel;
    stacks->level_count -= stack->depth;
    if (event->kind == EVENT_SET || event->kind == EVENT_RESET)
        stack->depth = 0;
    if (event->kind == EVENT_POP && stack->depth)
        pop(stack, event);
    if (event->kind == EVENT_PUSH || event->kind == EVENT_SET) {
        if (ARRAY_RESERVE(stack->levels, stack->capacity, stack->depth + 1))
            return fail_memory(error);
        stack->levels[stack->depth++] = (struct open_state){event->time, event->value};
    }
    stacks->level_count += stack->depth;
    return stacks->level_count > LEVEL_LIMIT
               ? fail(error, "more than %d states are open at once", LEVEL_LIMIT)
               : 0;
}

void open_states_release(struct open_states *stacks)
{
    for (size_t i = 0; i < stacks->count; i++)
        free(stacks->items[i].levels);
    free(stacks->items);
    map_release(&stacks->index);
}
