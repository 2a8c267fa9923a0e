/* What stands at the edges for the states that cross them. A stack that is empty throughout the cut
 * gets a reset, since a thread that is outside all its regions still has a row and an activity. */
#include "stages/cut/cutter.h"

static int add_state(struct cutter *cutter, const struct pile *pile, size_t level, bool opens)
{
    const struct open_state *state = &pile->states[level];
    struct edge_place place = {EDGE_STATE, opens ? state->since : -(int64_t)level, INT64_MAX};
    struct event *event =
        edge_make(opens ? &cutter->opening : &cutter->closing, opens ? EVENT_PUSH : EVENT_POP,
                  opens ? cutter->begin : cutter->end, pile->container, place, cutter->error);
    if (!event)
        return -1;
    event->flags |= EVENT_CONTINUES;
    event->channel = pile->channel;
    event->value = state->value;
    event->cpu = state->cpu;
    return 0;
}

static int add_states(struct cutter *cutter, const struct pile *pile, bool opens)
{
    for (size_t level = 0; level < pile->depth; level++) {
        if (add_state(cutter, pile, level, opens))
            return -1;
    }
    return 0;
}

static int add_reset(struct cutter *cutter, struct edge *edge, const struct pile *pile, int64_t time)
{
    if (cutter_definitions(cutter)->channels[pile->channel].flags & CHANNEL_VERBATIM)
        return 0;
    struct edge_place place = {.step = EDGE_RESET};
    struct event *reset = edge_make(edge, EVENT_RESET, time, pile->container, place, cutter->error);
    if (!reset)
        return -1;
    reset->channel = pile->channel;
    return 0;
}

static int mark_life(struct cutter *cutter, enum event_kind kind, uint32_t container)
{
    struct edge_place place = {.step = kind == EVENT_CREATE ? EDGE_CREATE : EDGE_DESTROY};
    return edge_make(&cutter->opening, kind, cutter->begin, container, place, cutter->error) ? 0 : -1;
}

/* Where the origin stays, the time before the cut must not pass for time spent outside regions. */
static int open_pile(struct cutter *cutter, const struct pile *pile)
{
    struct cut_container *container = &cutter->containers[pile->container];
    if (cutter->options.keeps_origin && !container->is_marked) {
        container->is_marked = true;
        if (mark_life(cutter, EVENT_CREATE, pile->container))
            return -1;
    }
    return pile->depth ? add_states(cutter, pile, true)
                       : add_reset(cutter, &cutter->opening, pile, cutter->begin);
}

static bool lives_at(const struct cutter *cutter, uint32_t container, int64_t time)
{
    return lives_end(&cutter->lives, cutter_definitions(cutter), container) >= time;
}

int states_open(struct cutter *cutter)
{
    for (size_t i = 0; i < cutter->piles.tracks.count; i++) {
        const struct pile *pile = &cutter->piles.items[i];
        if (pile->first_use < cutter->begin && lives_at(cutter, pile->container, cutter->begin) &&
            open_pile(cutter, pile))
            return -1;
    }
    /* A container that has ended must not come to life by a stray record. */
    size_t cursor = 0;
    uint64_t container, unused;
    while (map_next(&cutter->lives.ends, &cursor, &container, &unused)) {
        if (mark_life(cutter, EVENT_DESTROY, (uint32_t)container))
            return -1;
    }
    return 0;
}

int states_close(struct cutter *cutter)
{
    for (size_t i = 0; i < cutter->piles.tracks.count; i++) {
        const struct pile *pile = &cutter->piles.items[i];
        if (!lives_at(cutter, pile->container, cutter->end) ||
            cutter->containers[pile->container].created >= cutter->end)
            continue;
        if (pile->first_use < cutter->end ? add_states(cutter, pile, false)
                                          : add_reset(cutter, &cutter->closing, pile, cutter->end))
            return -1;
    }
    return 0;
}
