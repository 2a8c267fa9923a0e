/* What stands at the edges for the states that cross them. A stack that is empty throughout the cut
 * gets a reset, since a thread that is outside all its regions still has a row and an activity. */
#include "edit/cut/cutter.h"

static int add_states(struct cutter *cutter, const struct track_stack *stack, bool opens)
{
    struct span kept = cutter_span(cutter, stack->container);
    for (size_t level = 0; level < stack->open.depth; level++) {
        const struct open_state *state = &stack->open.states[level];
        struct edge_place place = {EDGE_STATE, opens ? state->since : -(int64_t)level, INT64_MAX};
        struct event *event =
            edge_make(opens ? &cutter->opening : &cutter->closing, opens ? EVENT_PUSH : EVENT_POP,
                      opens ? kept.from : kept.to, stack->container, place, cutter->error);
        if (!event)
            return -1;
        event->flags |= EVENT_CONTINUES;
        event->channel = stack->channel;
        event->value = state->value;
        event->cpu = state->cpu;
    }
    return 0;
}

static int add_reset(struct cutter *cutter, struct edge *edge, const struct track_stack *stack, int64_t time)
{
    const struct definitions *definitions = cutter_definitions(cutter);
    const struct channel *channel = &definitions->channels[stack->channel];
    if (definitions->containers[stack->container].flags & CONTAINER_PLACED && channel->priority == 0)
        return 0;
    struct edge_place place = {.step = EDGE_RESET};
    struct event *reset = edge_make(edge, EVENT_RESET, time, stack->container, place, cutter->error);
    if (!reset)
        return -1;
    reset->channel = stack->channel;
    return 0;
}

static int mark_life(struct cutter *cutter, struct edge *edge, enum event_kind kind, uint32_t container)
{
    struct edge_place place = {.step = kind == EVENT_CREATE ? EDGE_CREATE : EDGE_DESTROY};
    struct span kept = cutter_span(cutter, container);
    int64_t time = edge == &cutter->opening ? kept.from : kept.to;
    return edge_make(edge, kind, time, container, place, cutter->error) ? 0 : -1;
}

/* Where the origin stays, the time before the cut must not pass for time spent outside regions. */
static int reopen_stack(struct cutter *cutter, const struct track_stack *stack)
{
    struct cut_container *container = &cutter->containers[stack->container];
    if (cutter->options.keeps_origin && !container->is_marked) {
        container->is_marked = true;
        if (mark_life(cutter, &cutter->opening, EVENT_CREATE, stack->container))
            return -1;
    }
    return stack->open.depth
               ? add_states(cutter, stack, true)
               : add_reset(cutter, &cutter->opening, stack, cutter_span(cutter, stack->container).from);
}

static bool lives_at(const struct cutter *cutter, uint32_t container, int64_t time)
{
    return lifetimes_end(&cutter->lifetimes, cutter_definitions(cutter), container) >= time;
}

int states_open(struct cutter *cutter, const struct open_states *open)
{
    for (size_t i = 0; i < open->tracks.count; i++) {
        const struct track_stack *stack = &open->items[i];
        int64_t begin = cutter_span(cutter, stack->container).from;
        if (stack->first_use < begin && lives_at(cutter, stack->container, begin) &&
            reopen_stack(cutter, stack))
            return -1;
    }
    /* A container that has ended must not come to life by a stray record. */
    size_t cursor = 0;
    uint64_t container, unused;
    while (map_next(&cutter->lifetimes.ends, &cursor, &container, &unused)) {
        if (!lives_at(cutter, (uint32_t)container, cutter_span(cutter, (uint32_t)container).from) &&
            mark_life(cutter, &cutter->opening, EVENT_DESTROY, (uint32_t)container))
            return -1;
    }
    return 0;
}

int states_close(struct cutter *cutter)
{
    for (size_t i = 0; i < cutter->open_states.tracks.count; i++) {
        const struct track_stack *stack = &cutter->open_states.items[i];
        struct cut_container *container = &cutter->containers[stack->container];
        struct span kept = cutter_span(cutter, stack->container);
        bool is_created_later = container->created >= kept.to;
        if (!lives_at(cutter, stack->container, kept.to) || (is_created_later && container->first >= kept.to))
            continue;
        /* Only a create says that the container did not exist before its first record. */
        if (is_created_later && container->first > kept.from && !container->is_marked) {
            container->is_marked = true;
            if (mark_life(cutter, &cutter->closing, EVENT_CREATE, stack->container))
                return -1;
        }
        bool is_used = stack->first_use < kept.to || stack->open.depth > 0;
        if (is_used ? add_states(cutter, stack, false) : add_reset(cutter, &cutter->closing, stack, kept.to))
            return -1;
    }
    return 0;
}

/* Otherwise a thread would seem to be outside its regions, and perhaps running, while others go on. */
int states_bound_lives(struct cutter *cutter)
{
    for (size_t i = 0; i < cutter->open_states.tracks.count; i++) {
        uint32_t id = cutter->open_states.items[i].container;
        struct cut_container *container = &cutter->containers[id];
        struct window *window = &cutter->windows[id];
        int64_t birth = container->created == INT64_MIN ? INT64_MIN : container->first;
        if (window->begin.time > cutter->begin && birth < window->begin.time && !container->is_marked) {
            container->is_marked = true;
            if (mark_life(cutter, &cutter->opening, EVENT_CREATE, id))
                return -1;
        }
        if (window->end.time < cutter->end && window->ends_descendants && birth < window->end.time &&
            lives_at(cutter, id, window->end.time) && mark_life(cutter, &cutter->closing, EVENT_DESTROY, id))
            return -1;
        window->ends_descendants = false; /* once is enough */
    }
    return 0;
}
