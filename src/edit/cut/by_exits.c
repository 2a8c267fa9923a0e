/* Cuts each container at the edges of its own window. Events come in order. What is inside goes out as it
 * comes, and the edges follow at the end. */
#include "edit/cut/cutter.h"

static enum side side_of(const struct window *window, const struct event *event)
{
    struct position position = {event->time, window->steps};
    /* Lives and intervals begin and end by the clock, wherever their records stand in an instant. */
    if (event->kind <= EVENT_DESTROY || (event->kind == EVENT_INTERVAL && *interval_end(event) > event->time))
        position.steps = AFTER_THE_INSTANT;
    if (position_precedes(position, window->begin))
        return SIDE_BEFORE;
    return position_precedes(position, window->end) ? SIDE_INSIDE : SIDE_AFTER;
}

static bool holds(struct span span, int64_t time)
{
    return time >= span.from && time <= span.to;
}

static void count_if_received(struct cutter *cutter, const struct event *event)
{
    if (event->kind == EVENT_MESSAGE) {
        const struct link *link = event_link(event);
        struct span kept = cutter_span(cutter, link->peer);
        cutter->crossing_count += link->arrival.physical > kept.from && link->arrival.physical <= kept.to;
    }
}

static int take_before(struct cutter *cutter, const struct event *event)
{
    if (!event_is_state(event))
        return 0;
    struct track_stack *stack = open_states_track(&cutter->begin_states, event, cutter->error);
    if (!stack)
        return -1;
    stack->first_use = INT64_MIN;
    if (event->kind != EVENT_INTERVAL)
        return state_stack_follow(&stack->open, event, cutter->error);
    struct span kept = cutter_span(cutter, event->container);
    bool crosses = *interval_end(event) > kept.from && kept.to > kept.from;
    return crosses ? cutter_clip(cutter, event, &cutter->opening) : 0;
}

static void fit_link(struct cutter *cutter, struct event *event)
{
    struct link *link = event_link(event);
    struct span kept = cutter_span(cutter, event->container);
    struct span at_peer = cutter_span(cutter, link->peer);
    if (event->kind != EVENT_MESSAGE) {
        if (!holds(kept, link->physical))
            link->physical = link->physical < kept.from ? kept.from : kept.to;
    } else if (!holds(kept, link->physical) || !holds(at_peer, link->arrival.logical) ||
               !holds(at_peer, link->arrival.physical)) {
        message_fold(event);
        cutter->crossing_count++;
    }
}

static int take_inside(struct cutter *cutter, struct event *event, struct batch *out)
{
    struct span kept = cutter_span(cutter, event->container);
    if (event->kind == EVENT_CREATE && cutter->containers[event->container].first < kept.from)
        return 0;
    if (event_is_link(event))
        fit_link(cutter, event);
    if (event->kind == EVENT_INTERVAL && *interval_end(event) > kept.to)
        return cutter_clip(cutter, event, &cutter->opening);
    /* It may be as long as one that is clipped, and must then come second. */
    if (event->kind == EVENT_INTERVAL && *interval_end(event) == kept.to) {
        struct edge_place place = {EDGE_STATE, event->time, kept.to};
        return edge_copy(&cutter->opening, event, place, cutter->error) ? 0 : -1;
    }
    if (event->time > kept.from)
        return batch_put(out, event, cutter->error);
    /* What is replaced at once, as the region itself may be, need not be entered again. */
    struct state_stack *replaced = open_states_get(&cutter->begin_states, event->container, event->channel);
    if (event->kind == EVENT_SET && replaced)
        replaced->depth = 0;
    return batch_put(&cutter->first_events, event, cutter->error);
}

int cut_by_exits(struct cutter *cutter, struct batch *in, struct batch *out)
{
    FOR_EACH_EVENT(event, in)
    {
        struct window *window = &cutter->windows[event->container];
        enum side side = side_of(window, event);
        window->steps += event_changes_stack(event);
        if (cutter_follow(cutter, event, side))
            return -1;
        if (side != SIDE_INSIDE)
            count_if_received(cutter, event);
        if (side == SIDE_BEFORE ? take_before(cutter, event)
                                : side == SIDE_INSIDE && take_inside(cutter, event, out))
            return -1;
    }
    return 0;
}

int close_cut_by_exits(struct cutter *cutter, struct batch *out)
{
    if (states_bound_lives(cutter) || states_open(cutter, &cutter->begin_states) || counts_open(cutter) ||
        (cutter->end < INT64_MAX && states_close(cutter)))
        return -1;
    edge_sort(&cutter->opening);
    edge_sort(&cutter->closing);
    if (edge_give(&cutter->opening, NULL, out, cutter->error))
        return -1;
    if (batch_append(out, cutter->first_events.bytes, cutter->first_events.length))
        return fail_memory(cutter->error);
    return edge_give(&cutter->closing, NULL, out, cutter->error);
}
