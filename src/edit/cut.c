#include "edit/cut.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "edit/cut/cutter.h"
#include "stages/name_pops.h"

bool bound_parse(struct text text, struct bound *bound)
{
    if (!text_ends_with(text, text_of("%"))) {
        bound->kind = BOUND_TIME;
        return parse_duration(text, &bound->amount) && bound->amount >= 0;
    }
    bound->kind = BOUND_SHARE;
    text.length--;
    return parse_scaled(text, BOUND_PERCENT_DECIMALS, &bound->amount) && bound->amount >= 0 &&
           bound->amount <= BOUND_WHOLE;
}

bool bound_parse_exit(struct text text, struct bound *bound)
{
    *bound = (struct bound){BOUND_EXIT, 1, text};
    size_t start = text.length;
    while (start > 0 && is_digit(text.bytes[start - 1]))
        start--;
    if (start == 0 || start == text.length || text.bytes[start - 1] != '#')
        return text.length > 0;
    bound->region.length = start - 1;
    return parse_integer((struct text){text.bytes + start, text.length - start}, &bound->amount) &&
           bound->amount > 0;
}

static bool needs_whole_trace(const struct cut_options *options)
{
    return options->begin.kind == BOUND_SHARE || options->end.kind == BOUND_SHARE || cut_is_by_exits(options);
}

static int64_t time_of(const struct trace_extent *whole, struct bound bound)
{
    int64_t offset = bound.amount;
    if (bound.kind == BOUND_SHARE) {
        uint64_t length = whole->last > whole->origin ? (uint64_t)whole->last - (uint64_t)whole->origin : 0;
        if (!multiply_divide(bound.amount, length, BOUND_WHOLE, &offset))
            return INT64_MAX;
    }
    return whole->origin > INT64_MAX - offset ? INT64_MAX : whole->origin + offset;
}

static struct span span_of(const struct trace_extent *whole, const struct cut_options *options)
{
    int64_t begin = options->begin.kind == BOUND_EXIT ? INT64_MIN : time_of(whole, options->begin);
    bool has_end_time = options->end.kind && options->end.kind != BOUND_EXIT;
    return (struct span){begin > whole->origin ? begin : INT64_MIN,
                         has_end_time ? time_of(whole, options->end) : INT64_MAX};
}

static int find_window(struct cutter *cutter)
{
    const struct whole_trace *whole = cutter->whole;
    const struct cut_options *options = &cutter->options;
    if (cutter->has_window || !whole->has_origin ||
        (needs_whole_trace(options) && !whole->ended && !whole->is_measured))
        return 0;
    cutter->has_window = true;
    struct span span = span_of(&(struct trace_extent){whole->origin, whole->first, whole->last}, options);
    cutter->begin = span.from;
    cutter->end = span.to;
    if (cut_is_by_exits(options))
        return windows_find(
            cutter, (struct span){cutter->begin, cutter->end < whole->last ? cutter->end : INT64_MAX});
    if (cutter->end > cutter->begin)
        return 0;
    return fail(cutter->error, "the cut is empty: in this trace its end is not after its beginning");
}

/* Catches up with the definitions and facts that came since the last batch. */
static int update_window(struct cutter *cutter, struct error *error)
{
    cutter->error = error;
    size_t known = cutter->container_capacity;
    if (ARRAY_RESERVE(cutter->containers, cutter->container_capacity,
                      (size_t)cutter_definitions(cutter)->container_count + 1))
        return fail_memory(error);
    for (size_t i = known; i < cutter->container_capacity; i++) {
        struct cut_container *container = &cutter->containers[i];
        container->reading = container->reading_before = container->created = container->held_until =
            INT64_MIN;
        container->first_reading_inside = container->first = INT64_MAX;
    }
    if (find_window(cutter))
        return -1;
    if (!cutter->has_window)
        return 0;
    struct whole_trace *whole = cutter->whole;
    struct trace_facts facts = whole->facts;
    if (cutter->begin > INT64_MIN || !(facts.flags & TRACE_HAS_START))
        facts.start =
            cutter->begin > INT64_MIN && !cutter->options.keeps_origin ? cutter->begin : whole->origin;
    facts.flags &= ~(unsigned)TRACE_SCATTERED;
    facts.flags |= TRACE_HAS_START | (cutter->options.is_eager ? TRACE_SCATTERED : 0);
    if (whole->last > cutter->end || whole->ended) {
        facts.flags |= TRACE_HAS_END;
        facts.end = whole->last < cutter->end ? whole->last : cutter->end;
    }
    if (facts.flags & TRACE_HAS_END && facts.end < facts.start)
        facts.end = facts.start;
    return whole_trace_show(whole, &facts, cutter->error);
}

static bool lies_within(const struct cutter *cutter, const struct event *event)
{
    int64_t first = cutter->begin;
    int64_t last = cutter->end;
    event_widen_span(event, &first, &last);
    return first == cutter->begin && last == cutter->end;
}

static bool reads_counters(const struct cutter *cutter, const struct event *event)
{
    return event->kind != EVENT_INTERVAL && event_reads(cutter_definitions(cutter), event, CHANNEL_COUNTER);
}

static inline struct track_stack *use_stack(struct cutter *cutter, const struct event *event)
{
    struct track_stack *stack = open_states_track(&cutter->open_states, event, cutter->error);
    if (stack && event->time < stack->first_use)
        stack->first_use = event->time;
    return stack;
}

static inline void note_life(struct cutter *cutter, const struct event *event)
{
    int64_t *first = &cutter->containers[event->container].first;
    *first = event->time < *first ? event->time : *first;
}

/* A create that comes after its container's first record must not pass for the start of its life. */
static bool is_late_create(const struct cutter *cutter, const struct event *event)
{
    return event->kind == EVENT_CREATE && cutter->containers[event->container].first < cutter->begin;
}

static void count_if_received(struct cutter *cutter, const struct event *event)
{
    if (event->kind == EVENT_MESSAGE) {
        int64_t arrival = event_link(event)->arrival.physical;
        cutter->crossing_count += arrival >= cutter->begin && arrival < cutter->end;
    }
}

/* While the input comes in no order. */

/* Whether an event outside the cut can have no effect on it, beyond showing that its stack is used. */
static bool is_irrelevant(const struct cutter *cutter, const struct event *event)
{
    if (event->time >= cutter->begin && event->time <= cutter->end)
        return false;
    if (event->kind <= EVENT_DESTROY || event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE ||
        reads_counters(cutter, event))
        return false;
    if (event->time > cutter->end)
        return true;
    if (event_changes_stack(event) || event_reads(cutter_definitions(cutter), event, CHANNEL_GAUGE))
        return false;
    return event->kind != EVENT_INTERVAL || *interval_end(event) <= cutter->begin;
}

/* Whether an event stays as it is, whatever is still to come. */
static bool is_certain(struct cutter *cutter, const struct event *event)
{
    if (event->time <= cutter->begin || event->time >= cutter->end)
        return false;
    struct cut_container *container = &cutter->containers[event->container];
    bool certain = event->kind != EVENT_SEND && event->kind != EVENT_RECEIVE && lies_within(cutter, event) &&
                   !is_late_create(cutter, event);
    if (reads_counters(cutter, event)) {
        certain = certain && !event_is_link(event) && container->first_reading_inside < event->time;
        if (event->time < container->first_reading_inside)
            container->first_reading_inside = event->time;
    }
    /* The events of one container and instant keep their order. */
    if (!certain && event->time > container->held_until)
        container->held_until = event->time;
    return event->time > container->held_until;
}

static int route_event(struct cutter *cutter, struct event *event, struct batch *out, struct batch *held)
{
    note_life(cutter, event);
    if (is_irrelevant(cutter, event)) {
        count_if_received(cutter, event);
        return event_is_state(event) && !use_stack(cutter, event) ? -1 : 0;
    }
    if (cutter->options.is_eager && is_certain(cutter, event)) {
        if (batch_put(out, event, cutter->error))
            return -1;
        if (event->kind == EVENT_INTERVAL)
            return use_stack(cutter, event) ? 0 : -1;
        if (event->kind > EVENT_RESET && !reads_counters(cutter, event))
            return 0;
        event->is_marked = true; /* already sent; held only to update stacks and counts */
    }
    return batch_put(held, event, cutter->error);
}

static int cut_unordered(struct partial_order *order, struct batch *in, struct batch *out, struct batch *held,
                         struct error *error)
{
    struct cutter *cutter = (struct cutter *)order;
    early_end_measure(cutter);
    if (update_window(cutter, error))
        return -1;
    early_end_follow(cutter, in);
    if (!cutter->has_window) {
        if (cut_is_by_exits(&cutter->options) && windows_note(cutter, in))
            return -1;
        batch_swap(in, held);
        return 0;
    }
    FOR_EACH_EVENT(event, in)
    {
        if (route_event(cutter, event, out, held))
            return -1;
    }
    return 0;
}

/* Once events come in order. */

int cutter_follow(struct cutter *cutter, struct event *event, enum side side)
{
    note_life(cutter, event);
    if (event->kind == EVENT_CREATE && cutter->containers[event->container].created == INT64_MIN)
        cutter->containers[event->container].created = event->time;
    if (event->field_count && reads_counters(cutter, event) && counts_follow(cutter, event, side))
        return -1;
    if (side == SIDE_BEFORE && latest_readings_follow(&cutter->readings, cutter_definitions(cutter),
                                                      CHANNEL_GAUGE, event, cutter->error))
        return -1;
    if (event->kind == EVENT_DESTROY && side != SIDE_AFTER)
        return lifetimes_follow(&cutter->lifetimes, event, cutter->error);
    if (!event_is_state(event))
        return 0;
    struct track_stack *stack = use_stack(cutter, event);
    if (!stack)
        return -1;
    return event_changes_stack(event) && side != SIDE_AFTER
               ? state_stack_follow(&stack->open, event, cutter->error)
               : 0;
}

int cutter_clip(struct cutter *cutter, const struct event *interval, struct edge *edge)
{
    const struct cut_options *options = &cutter->options;
    struct span kept = cutter_span(cutter, interval->container);
    struct edge_place place = {EDGE_STATE, interval->time, *interval_end(interval)};
    bool is_record = cutter_definitions(cutter)->channels[interval->channel].flags & CHANNEL_ACTIVITIES;
    if (is_record && ((options->drops_first_states && place.since < kept.from) ||
                      (options->drops_last_states && place.until > kept.to)))
        return 0;
    struct event *copy = edge_copy(edge, interval, place, cutter->error);
    if (!copy)
        return -1;
    if (!is_record || !options->keeps_whole_states)
        counts_clip_interval(cutter, copy);
    return 0;
}

static int give_clipped(struct cutter *cutter, const struct event *next, struct batch *out)
{
    const struct event *first = batch_first(&cutter->clipped.events);
    if (!first || (next && next->time == first->time && next->container == first->container))
        return 0;
    edge_sort(&cutter->clipped);
    return edge_give(&cutter->clipped, NULL, out, cutter->error);
}

static int take_inside(struct cutter *cutter, struct event *event, struct batch *out)
{
    if (UNLIKELY(cutter->clipped.count) && give_clipped(cutter, event, out))
        return -1;
    if (UNLIKELY(cutter->opening.count) && edge_give(&cutter->opening, event, out, cutter->error))
        return -1;
    if (event->is_marked ||
        (is_late_create(cutter, event) && !cutter->containers[event->container].is_in_opening))
        return 0;
    if (UNLIKELY(!lies_within(cutter, event))) {
        if (event->kind == EVENT_INTERVAL)
            return cutter_clip(cutter, event, &cutter->clipped);
        struct link *link = event_link(event);
        if (event->kind == EVENT_MESSAGE) {
            message_fold(event);
            cutter->crossing_count++;
        } else {
            link->physical = link->physical < cutter->begin ? cutter->begin : cutter->end;
        }
    }
    return batch_put(out, event, cutter->error);
}

static int open_cut(struct cutter *cutter)
{
    cutter->has_opened = true;
    if (states_open(cutter, &cutter->open_states) || counts_open(cutter))
        return -1;
    FOR_EACH_EVENT(event, &cutter->opening.events)
    cutter->containers[event->container].is_in_opening = true;
    edge_sort(&cutter->opening);
    return 0;
}

static int cut_event(struct cutter *cutter, struct event *event, struct batch *out)
{
    if (UNLIKELY(!cutter->has_opened) && event->time >= cutter->begin && open_cut(cutter))
        return -1;
    enum side side = event->time < cutter->begin ? SIDE_BEFORE : SIDE_INSIDE;
    if (event->time >= cutter->end && cutter->end < INT64_MAX)
        side = SIDE_AFTER;
    if (cutter_follow(cutter, event, side))
        return -1;
    if (side == SIDE_BEFORE) {
        count_if_received(cutter, event);
        bool crosses = event->kind == EVENT_INTERVAL && *interval_end(event) > cutter->begin;
        return crosses ? cutter_clip(cutter, event, &cutter->opening) : 0;
    }
    if (side == SIDE_INSIDE)
        return take_inside(cutter, event, out);
    count_if_received(cutter, event);
    return 0;
}

/* A cut that ends where the trace does has its last instant too. Until that is known, it waits. */
static int take_last_events(struct cutter *cutter, struct batch *out)
{
    if (cutter->whole->last <= cutter->end && !cutter->whole->ended)
        return 0;
    if (cutter->whole->last <= cutter->end)
        cutter->end = INT64_MAX;
    FOR_EACH_EVENT(event, &cutter->last_events)
    {
        if (cut_event(cutter, event, out))
            return -1;
    }
    cutter->last_events.length = 0;
    return 0;
}

static int close_cut(struct cutter *cutter, struct batch *out)
{
    const struct whole_trace *whole = cutter->whole;
    struct report *report = whole->stage.source.run->report;
    report_count(report, FINDING_LEFT_OUT, "messages cross the edge of a cut and are left out",
                 cutter->crossing_count, NULL);
    if (cutter->windows)
        return close_cut_by_exits(cutter, out);
    early_end_advise(cutter);
    if (whole->first < whole->origin)
        report_note(report,
                    "some late records lie before the trace's start, from which the cut's times count");
    if (whole->has_events && cutter->begin > whole->last) {
        char seconds[NUMBER_ROOM];
        *print_fixed(seconds, (int64_t)((uint64_t)whole->last - (uint64_t)whole->origin), 9) = '\0';
        report_note(report, "the cut is empty: the trace lasts only %s s", seconds);
    }
    if (cutter->begin > cutter->whole->last)
        return 0;
    if ((!cutter->has_opened && open_cut(cutter)) || give_clipped(cutter, NULL, out) ||
        edge_give(&cutter->opening, NULL, out, cutter->error))
        return -1;
    if (cutter->end < INT64_MAX && states_close(cutter))
        return -1;
    edge_sort(&cutter->closing);
    return edge_give(&cutter->closing, NULL, out, cutter->error);
}

static int cut_ordered(struct partial_order *order, struct batch *in, struct batch *out, struct error *error)
{
    struct cutter *cutter = (struct cutter *)order;
    if (update_window(cutter, error) || (!cutter->windows && take_last_events(cutter, out)))
        return -1;
    if (!in)
        return close_cut(cutter, out);
    if (cutter->windows)
        return cut_by_exits(cutter, in, out);
    bool may_be_last = cutter->whole->last <= cutter->end && !cutter->whole->ended;
    FOR_EACH_EVENT(event, in)
    {
        if (may_be_last && event->time == cutter->end ? batch_put(&cutter->last_events, event, cutter->error)
                                                      : cut_event(cutter, event, out))
            return -1;
    }
    return 0;
}

static void cutter_release(struct stage *stage)
{
    struct cutter *cutter = (struct cutter *)stage;
    partial_order_release(&cutter->partial_order);
    free(cutter->containers);
    open_states_release(&cutter->open_states);
    map_release(&cutter->lifetimes.ends);
    latest_readings_release(&cutter->readings);
    edge_release(&cutter->opening);
    edge_release(&cutter->closing);
    edge_release(&cutter->clipped);
    batch_release(&cutter->last_events);
    free(cutter->fields);
    sorter_destroy(cutter->steps);
    free(cutter->windows);
    open_states_release(&cutter->begin_states);
    batch_release(&cutter->first_events);
}

struct source *cut_events(struct source *input, const struct cut_options *options, struct error *error)
{
    static const struct stage_class class = {sizeof(struct cutter), partial_order_next, cutter_release, 0};
    bool is_eager =
        input && options->is_eager && !(input->traits & SOURCE_ORDERED) && !needs_whole_trace(options);
    struct trace_extent extent;
    bool has_index = input && input->measure && !cut_is_by_exits(options) && input->measure(input, &extent);
    if (has_index) {
        struct span span = span_of(&extent, options);
        input->narrow(input, span.from, span.to);
    }
    /* Later stages could not know which state a pop ends from events that have lost their order. */
    struct whole_trace *whole = whole_trace_create(is_eager ? name_pops(input, error) : input, error);
    struct cutter *cutter = stage_create(&class, (struct source *)whole, error);
    if (!cutter)
        return NULL;
    if (has_index)
        whole_trace_set_extent(whole, extent);
    cutter->whole = whole;
    cutter->early_end = (struct early_end){.is_possible = !has_index && !cut_is_by_exits(options),
                                           .latest = INT64_MIN,
                                           .needed_until = INT64_MIN};
    cutter->options = *options;
    cutter->options.is_eager = is_eager;
    cutter->partial_order.take_unordered = cut_unordered;
    cutter->partial_order.take_ordered = cut_ordered;
    struct source *source = &cutter->partial_order.stage.source;
    cutter->open_states.budget.run = source->run;
    source->traits = SOURCE_MATCHED | (is_eager || cut_is_by_exits(options) ? 0 : SOURCE_ORDERED);
    if (partial_order_start(&cutter->partial_order, needs_whole_trace(options), error)) {
        source_destroy(source);
        return NULL;
    }
    return source;
}
