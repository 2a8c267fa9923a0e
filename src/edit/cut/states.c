/* What stands at the edges for the states that cross them. A stack that is empty throughout the cut
 * gets a reset, since a thread that is outside all its regions still has a row and an activity. */
#include "edit/cut/cutter.h"

static int add_states(struct cutter *cutter, const struct state_stack *stack, bool opens)
{
    for (size_t level = 0; level < stack->depth; level++) {
        const struct open_state *state = &stack->states[level];
        struct edge_place place = {EDGE_STATE, opens ? state->since : -(int64_t)level, INT64_MAX};
        struct event *event =
            edge_make(opens ? &cutter->opening : &cutter->closing, opens ? EVENT_PUSH : EVENT_POP,
                      opens ? cutter->begin : cutter->end, stack->container, place, cutter->error);
        if (!event)
            return -1;
        event->flags |= EVENT_CONTINUES;
        event->channel = stack->channel;
        event->value = state->value;
        event->cpu = state->cpu;
    }
    return 0;
}

static int add_reset(struct cutter *cutter, struct edge *edge, const struct state_stack *stack, int64_t time)
{
    const struct definitions *definitions = cutter_definitions(cutter);
    const struct channel *channel = &definitions->channels[stack->channel];
    bool has_outside = channel->priority > 0 && !(channel->flags & CHANNEL_ACTIVITIES);
    if (definitions->containers[stack->container].flags & CONTAINER_PLACED && !has_outside)
        return 0;
    struct edge_place place = {.step = EDGE_RESET};
    struct event *reset = edge_make(edge, EVENT_RESET, time, stack->container, place, cutter->error);
    if (!reset)
        return -1;
    reset->channel = stack->channel;
    return 0;
}

static int mark_life(struct cutter *cutter, enum event_kind kind, uint32_t container)
{
    struct edge_place place = {.step = kind == EVENT_CREATE ? EDGE_CREATE : EDGE_DESTROY};
    return edge_make(&cutter->opening, kind, cutter->begin, container, place, cutter->error) ? 0 : -1;
}

/* Where the origin stays, the time before the cut must not pass for time spent outside regions. */
static int reopen_stack(struct cutter *cutter, const struct state_stack *stack)
{
    struct cut_container *container = &cutter->containers[stack->container];
    if (cutter->options.keeps_origin && !container->is_marked) {
        container->is_marked = true;
        if (mark_life(cutter, EVENT_CREATE, stack->container))
            return -1;
    }
    return stack->depth ? add_states(cutter, stack, true)
                        : add_reset(cutter, &cutter->opening, stack, cutter->begin);
}

static bool lives_at(const struct cutter *cutter, uint32_t container, int64_t time)
{
    return lifetimes_end(&cutter->lifetimes, cutter_definitions(cutter), container) >= time;
}

int states_open(struct cutter *cutter)
{
    for (size_t i = 0; i < cutter->open_states.tracks.count; i++) {
        const struct state_stack *stack = &cutter->open_states.items[i];
        if (stack->first_use < cutter->begin && lives_at(cutter, stack->container, cutter->begin) &&
            reopen_stack(cutter, stack))
            return -1;
    }
    /* A container that has ended must not come to life by a stray record. */
    size_t cursor = 0;
    uint64_t container, unused;
    while (map_next(&cutter->lifetimes.ends, &cursor, &container, &unused)) {
        if (mark_life(cutter, EVENT_DESTROY, (uint32_t)container))
            return -1;
    }
    return 0;
}

int states_close(struct cutter *cutter)
{
    for (size_t i = 0; i < cutter->open_states.tracks.count; i++) {
        const struct state_stack *stack = &cutter->open_states.items[i];
        if (!lives_at(cutter, stack->container, cutter->end) ||
            cutter->containers[stack->container].created >= cutter->end)
            continue;
        if (stack->first_use < cutter->end ? add_states(cutter, stack, false)
                                           : add_reset(cutter, &cutter->closing, stack, cutter->end))
            return -1;
    }
    return 0;
}
