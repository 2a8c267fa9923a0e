#include "edit/filter.h"

#include <stdlib.h>

#include "base/array.h"
#include "edit/filter/state.h"

/* What has happened to a stack. */
enum { STACK_KEPT = 1, STACK_REMOVED = 2, STACK_OUT_OF_ORDER = 4, STACK_IN_DOUBT = 7 };

static bool looks_at(const struct filter *filter, unsigned aspects)
{
    return filter->criterion->aspects & aspects;
}

/* The gap before `event`, which grows by any that an earlier filter left there. */
static struct gap *gap_before(struct filter *filter, const struct event *event)
{
    struct gap *gap = &filter->gaps[event->container];
    unsigned size = (gap->time == event->time ? gap->size : 0) + (event->flags >> EVENT_GAP_SHIFT);
    *gap = (struct gap){event->time, size < EVENT_GAP_LIMIT ? size : EVENT_GAP_LIMIT};
    return gap;
}

static int close_gap(struct filter *filter, struct gap *gap, struct event *kept)
{
    if (!kept)
        return fail_memory(filter->error);
    kept->flags = (uint8_t)((kept->flags & ~EVENT_GAP) | gap->size << EVENT_GAP_SHIFT);
    gap->size = 0;
    return 0;
}

static int apply_verdict(struct filter *filter, const struct event *event, int verdict, struct batch *out)
{
    if (verdict < 0)
        return -1;
    struct gap *gap = gap_before(filter, event);
    if (verdict)
        return close_gap(filter, gap, batch_copy(out, event));
    gap->size += event_takes_turn(event);
    return 0;
}

/* A set or a reset that goes must still end the states that stay. */
static int replace_by_reset(struct filter *filter, const struct event *event, struct batch *out)
{
    struct event reset = *event;
    reset.kind = EVENT_RESET;
    reset.flags = (event->flags & EVENT_GAP) | EVENT_EDGE | EVENT_CONTINUES;
    reset.value = 0;
    reset.field_count = 0;
    reset.size = sizeof reset;
    if (apply_verdict(filter, &reset, 1, out))
        return -1;
    filter->gaps[event->container].size = event_takes_turn(event);
    return 0;
}

static int evaluate_entry(struct filter *filter, struct event *entry)
{
    if (!looks_at(filter, ASPECT_DURATION))
        return evaluate_event(filter, entry);
    bool approved = entry->is_marked;
    entry->is_marked = false;
    return approved;
}

static int evaluate_exit(struct filter *filter, struct state_stack *stack, const struct event *exit)
{
    struct open_state *state = exit->kind == EVENT_POP ? state_stack_ended_by(stack, exit) : stack->states;
    if (stack->depth == 0)
        return evaluate_event(filter, exit);
    int verdict = (int)state->mark;
    if (exit->kind == EVENT_POP)
        state_stack_remove(stack, state);
    return verdict;
}

static bool leave_all(struct state_stack *stack)
{
    bool any_kept = false;
    while (stack->depth > 0)
        any_kept |= stack->states[--stack->depth].mark;
    return any_kept;
}

static int check_order(struct filter *filter, struct state_stack *stack, const struct event *event, bool kept)
{
    stack->marks |=
        (kept ? STACK_KEPT : STACK_REMOVED) | (event->time < stack->last_use ? STACK_OUT_OF_ORDER : 0);
    stack->last_use = event->time;
    if (LIKELY(stack->marks != STACK_IN_DOUBT))
        return 0;
    return fail(filter->error,
                "the states of %s go back in time, so they cannot be filtered from one pipe into another; "
                "read the trace from a file, or write to one",
                filter_definitions(filter)->containers[event->container].name);
}

static int filter_state(struct filter *filter, struct event *event, struct batch *out)
{
    struct state_stack *stack = open_states_find(&filter->open_states, event, filter->error);
    if (!stack)
        return -1;
    bool enters = event->kind == EVENT_PUSH || event->kind == EVENT_SET;
    int verdict = enters ? evaluate_entry(filter, event) : evaluate_exit(filter, stack, event);
    if (verdict < 0 || check_order(filter, stack, event, verdict))
        return -1;
    bool ends_kept = event->kind >= EVENT_SET && leave_all(stack);
    if (enters && state_stack_push(stack, event, (uint64_t)verdict, filter->error))
        return -1;
    return ends_kept && !verdict ? replace_by_reset(filter, event, out)
                                 : apply_verdict(filter, event, verdict, out);
}

static int filter_fields(struct filter *filter, const struct event *event, struct batch *out)
{
    if (ARRAY_RESERVE(filter->fields, filter->field_capacity, event->field_count))
        return fail_memory(filter->error);
    size_t count = 0;
    for (size_t i = 0; i < event->field_count; i++) {
        int verdict = evaluate_field(filter, event, &event_fields(event)[i]);
        if (verdict < 0)
            return -1;
        filter->fields[count] = event_fields(event)[i];
        count += (size_t)verdict;
    }
    if (count == 0 || count == event->field_count)
        return apply_verdict(filter, event, count > 0, out);
    struct event *part = batch_add(out, event->kind, event->time, event->container);
    if (part) {
        part->cpu = event->cpu;
        part->flags = event->flags;
        part = batch_attach(out, part, filter->fields, count, event_texts(event));
    }
    return close_gap(filter, gap_before(filter, event), part);
}

/* Levels must not depend on changes that were removed. */
static bool needs_levels(const struct filter *filter, const struct event *event)
{
    return event->field_count && looks_at(filter, ASPECT_TIME | ASPECT_VALUE) &&
           event_reads(filter_definitions(filter), event, CHANNEL_GAUGE);
}

static int filter_event(struct filter *filter, struct event *event, struct batch *out)
{
    if (needs_levels(filter, event) && latest_readings_follow(&filter->readings, filter_definitions(filter),
                                                              CHANNEL_GAUGE, event, filter->error))
        return -1;
    if (event_changes_stack(event))
        return filter_state(filter, event, out);
    if (!event->channel && event->field_count && (event->kind == EVENT_POINT || event->kind == EVENT_SAMPLE))
        return filter_fields(filter, event, out);
    return apply_verdict(filter, event, event->kind <= EVENT_DESTROY ? 1 : evaluate_event(filter, event),
                         out);
}

static int filter_batch(struct filter *filter, const struct batch *in, struct batch *out)
{
    FOR_EACH_EVENT(event, in)
    {
        if (filter_event(filter, event, out))
            return -1;
    }
    return 0;
}

/* The parts of a trace keep its start and its end, so that they fit each other. */
static int update_facts(struct filter *filter, struct error *error)
{
    filter->error = error;
    struct whole_trace *whole = filter->whole;
    if (ARRAY_RESERVE(filter->gaps, filter->gap_capacity,
                      (size_t)filter_definitions(filter)->container_count + 1))
        return fail_memory(error);
    struct trace_facts facts = whole->facts;
    if (whole->has_origin && whole->has_events) {
        facts.flags |= TRACE_HAS_START;
        facts.start = whole->ended ? whole->first : whole->origin;
    }
    if (whole->ended && whole->has_events) {
        facts.flags |= TRACE_HAS_END;
        facts.end = whole->last;
        facts.whole = facts.whole ? facts.whole : whole->digest | 1;
    }
    return whole_trace_show(whole, &facts, error);
}

/* Gives 1 if each stack's events come in order in the batch, 0 or -1. */
static int stacks_are_in_order(const struct batch *batch, struct error *error)
{
    struct open_states open_states = {0};
    int status = 1;
    for (const struct event *event = batch_first(batch); event && status > 0;
         event = batch_after(batch, event)) {
        if (!event_changes_stack(event))
            continue;
        struct state_stack *stack = open_states_find(&open_states, event, error);
        status = stack ? stack->last_use <= event->time : -1;
        if (stack)
            stack->last_use = event->time;
    }
    open_states_release(&open_states);
    return status;
}

/* Decides by the first events whether to be as eager as was asked. */
static int choose_mode(struct filter *filter, const struct batch *first)
{
    filter->has_begun = true;
    int in_order = 1;
    if (filter->mode == FILTER_SPECULATIVE)
        in_order =
            filter->whole->facts.flags & TRACE_SCATTERED ? 0 : stacks_are_in_order(first, filter->error);
    if (!in_order || (looks_at(filter, ASPECT_TIME) && !filter->whole->has_origin))
        filter->mode = FILTER_ORDERED;
    return in_order < 0 ? -1 : 0;
}

static bool must_wait(const struct filter *filter, const struct event *event)
{
    if (event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE)
        return looks_at(filter, ~(unsigned)ASPECT_CHANNEL) && !(event->flags & (EVENT_PAIRED | EVENT_EDGE));
    return !event->channel && needs_levels(filter, event);
}

static int filter_unordered(struct partial_order *order, struct batch *in, struct batch *out,
                            struct batch *held, struct error *error)
{
    struct filter *filter = (struct filter *)order;
    if (update_facts(filter, error) || (!filter->has_begun && choose_mode(filter, in)))
        return -1;
    if (filter->mode == FILTER_ORDERED) {
        batch_swap(in, held);
        return 0;
    }
    FOR_EACH_EVENT(event, in)
    {
        if (must_wait(filter, event) ? batch_put(held, event, error) : filter_event(filter, event, out))
            return -1;
    }
    return 0;
}

static int filter_ordered(struct partial_order *order, struct batch *in, struct batch *out,
                          struct error *error)
{
    struct filter *filter = (struct filter *)order;
    if (update_facts(filter, error))
        return -1;
    if (looks_at(filter, ASPECT_DURATION))
        return in ? timing_add(filter, in) : timing_finish(filter);
    return in ? filter_batch(filter, in, out) : 0;
}

static int filter_next(struct source *source, struct batch *batch, struct error *error)
{
    struct filter *filter = (struct filter *)source;
    filter->error = error;
    filter->timed.length = 0;
    int status = backlog_take(&filter->backlog, &filter->timed, error);
    if (status == 0)
        return partial_order_next(source, batch, error);
    return status < 0 || filter_batch(filter, &filter->timed, batch) ? -1 : 1;
}

static void filter_release(struct stage *stage)
{
    struct filter *filter = (struct filter *)stage;
    partial_order_release(&filter->partial_order);
    open_states_release(&filter->open_states);
    latest_readings_release(&filter->readings);
    free(filter->gaps);
    free(filter->fields);
    backlog_release(&filter->backlog);
    open_states_release(&filter->timed_states);
    map_release(&filter->lifetimes.ends);
    batch_release(&filter->timed);
}

static enum filter_mode possible_mode(const struct source *input, unsigned aspects, enum filter_mode wish)
{
    if (!input || wish == FILTER_ORDERED || input->traits & SOURCE_ORDERED || aspects & ASPECT_DURATION)
        return FILTER_ORDERED;
    /* With one verdict for a whole stack, it does not matter which entry an exit belongs to. */
    if (!(aspects & (ASPECT_VALUE | ASPECT_TIME)))
        return FILTER_EAGER;
    return wish == FILTER_SPECULATIVE ? FILTER_SPECULATIVE : FILTER_ORDERED;
}

struct source *filter_events(struct source *input, struct criterion *criterion, enum filter_mode mode,
                             struct error *error)
{
    static const struct stage_class class = {sizeof(struct filter), filter_next, filter_release, 0};
    mode = possible_mode(input, criterion->aspects, mode);
    struct whole_trace *whole = whole_trace_create(input, error);
    struct filter *filter = stage_create(&class, (struct source *)whole, error);
    if (!filter)
        return NULL;
    struct source *source = &filter->partial_order.stage.source;
    whole->makes_digest = true;
    filter->whole = whole;
    filter->criterion = criterion;
    filter->mode = mode;
    filter->backlog = (struct backlog){.run = source->run, .memory = run_share(source->run, SHARE_BACKLOG)};
    filter->partial_order.take_unordered = filter_unordered;
    filter->partial_order.take_ordered = filter_ordered;
    source->traits = mode == FILTER_ORDERED ? SOURCE_ORDERED | SOURCE_MATCHED : 0;
    if (partial_order_start(&filter->partial_order, false, error)) {
        source_destroy(source);
        return NULL;
    }
    return source;
}
