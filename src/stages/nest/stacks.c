/* The stacks of nest_events, and their repairs. */
#include "stages/nest/nester.h"

static ALWAYS_INLINE struct event *emit_step(struct nester *nester, uint32_t track, const struct event *place,
                                             enum event_kind kind, uint32_t value, unsigned flags)
{
    struct event *event = nester_emit(nester, place, kind);
    if (event) {
        event->channel = nester->tracks.items[track].channel;
        event->value = value;
        event->flags = (uint8_t)(flags & EVENT_CONTINUES);
    }
    return event;
}

static int attach_own_fields(struct nester *nester, struct event *event, const struct event *origin)
{
    return nester_attach(nester, event, event_fields(origin), origin->field_count, origin);
}

struct event *stacks_enter(struct nester *nester, uint32_t track, const struct event *place, uint32_t value,
                           uint64_t mark)
{
    const struct definitions *definitions = nester->stage.source.definitions;
    struct event *push = emit_step(nester, track, place, EVENT_PUSH, value, place->flags);
    if (!push || state_stack_push(&nester->track_states[track].open, push, mark, nester->error) == 0)
        return push;
    fail_at(nester->error, "%s, '%s'", definitions->containers[place->container].name,
            definitions->channels[place->channel].name);
    return NULL;
}

/* A reading gives what was counted before it, so an interval's counts stand at its end. */
static int emit_counts(struct nester *nester, struct track_state *stack, size_t index,
                       const struct event *place)
{
    size_t count = stack->open.states[index].mark & MARK_COUNTS;
    size_t above = 0;
    for (size_t i = index + 1; i < stack->open.depth; i++)
        above += stack->open.states[i].mark & MARK_COUNTS;
    struct field *counts = stack->counts + stack->count_total - above - count;
    if (nester_attach(nester, nester_emit(nester, place, EVENT_SAMPLE), counts, count, place))
        return -1;
    memmove(counts, counts + count, above * sizeof *counts);
    stack->count_total -= count;
    note_reading(&nester->lives[place->container], place);
    return 0;
}

static int suspend(struct nester *nester, uint32_t track, size_t first, size_t end, const struct event *place)
{
    const struct open_state *states = nester->track_states[track].open.states;
    for (size_t i = end; i-- > first;) {
        if (!emit_step(nester, track, place, EVENT_POP, states[i].value, EVENT_CONTINUES))
            return -1;
    }
    return 0;
}

int stacks_leave(struct nester *nester, uint32_t track, size_t index, const struct event *place)
{
    struct track_state *stack = &nester->track_states[track];
    struct open_state *entries = stack->open.states;
    size_t above = stack->open.depth - 1 - index;
    if (entries[index].mark & MARK_COUNTS && emit_counts(nester, stack, index, place))
        return -1;
    if (above && suspend(nester, track, index + 1, stack->open.depth, place))
        return -1;
    struct event *pop = emit_step(nester, track, place, EVENT_POP, entries[index].value, place->flags);
    if (attach_own_fields(nester, pop, place))
        return -1;
    stack->open.depth--;
    if (LIKELY(above == 0))
        return 0;

    memmove(entries + index, entries + index + 1, above * sizeof *entries);
    size_t first = index;
    if (crossings_are_many(nester, above)) {
        /* With as many again from below, a late end sinks twice as far each time that it is in the way. */
        first = index > above ? index - above : 0;
        if (suspend(nester, track, first, index, place) || crossings_restack(nester, track, first))
            return -1;
    }
    for (size_t i = first; i < stack->open.depth; i++) {
        if (!emit_step(nester, track, place, EVENT_PUSH, entries[i].value, EVENT_CONTINUES))
            return -1;
    }
    return 0;
}

int stacks_leave_all(struct nester *nester, uint32_t track, const struct event *place)
{
    const struct event bare = {.time = place->time, .container = place->container, .cpu = place->cpu};
    for (const struct track_state *stack = &nester->track_states[track]; stack->open.depth > 0;) {
        if (stacks_leave(nester, track, stack->open.depth - 1, &bare))
            return -1;
    }
    return 0;
}

/* For an event that leaves nothing but may carry fields. */
static int keep_fields(struct nester *nester, const struct event *event)
{
    return event->field_count ? attach_own_fields(nester, nester_emit(nester, event, EVENT_POINT), event) : 0;
}

/* Always the innermost of its name, as that has the fewest above it. */
static const struct open_state *named_by(const struct state_stack *stack, const struct event *pop)
{
    for (size_t level = stack->depth; pop->value && !(pop->flags & EVENT_ENDS_TOP) && level-- > 0;) {
        if (stack->states[level].value == pop->value)
            return &stack->states[level];
    }
    return state_stack_top(stack);
}

int stacks_apply(struct nester *nester, const struct event *event)
{
    uint32_t track = nester_track(nester, event->container, event->channel);
    if (!track)
        return -1;
    if (event->kind == EVENT_POP) {
        const struct track_state *stack = &nester->track_states[track];
        if (stack->open.depth == 0) {
            stage_count_repair(&nester->stage, "exits have no entry and are ignored", event);
            return keep_fields(nester, event);
        }
        const struct open_state *ended = named_by(&stack->open, event);
        if (ended != state_stack_top(&stack->open))
            stage_count_repair(&nester->stage, "regions end before others that began inside them", event);
        else if (event->value && event->value != ended->value && !(event->flags & EVENT_ENDS_TOP))
            stage_count_repair(&nester->stage, "exits name no open region and end the innermost one", event);
        return stacks_leave(nester, track, (size_t)(ended - stack->open.states), event);
    }
    if (event->kind != EVENT_PUSH && stacks_leave_all(nester, track, event))
        return -1;
    if (event->kind == EVENT_RESET)
        return keep_fields(nester, event);
    uint64_t mark = event->kind == EVENT_SET ? MARK_WAS_SET : 0;
    return attach_own_fields(nester, stacks_enter(nester, track, event, event->value, mark), event);
}
