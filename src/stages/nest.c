#include "stages/nest.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "stages/nest/nester.h"
#include "stages/order.h"

static inline bool is_exempt(const struct nester *nester, const struct event *event)
{
    unsigned kinds = nester->exempt_kinds[event->channel];
    return kinds >> event->kind & 1 && (!event->field_count || kinds >> EVENT_SAMPLE & 1);
}

/* The common cases, which leave the event where it is. False means that nothing was done. */
static inline bool passes(struct nester *nester, struct event *event)
{
    struct life *life = &nester->lives[event->container];
    if (UNLIKELY(life->is_over || !life->has_events))
        return false;
    if (nester->has_gauges && event->field_count && gauges_are_in(nester, event))
        return false;
    if (event->kind >= EVENT_POINT || is_exempt(nester, event)) {
        if (event->kind == EVENT_SAMPLE)
            note_reading(life, event);
        return true;
    }
    if (event->kind != EVENT_PUSH && event->kind != EVENT_POP)
        return false;
    struct state_stack *stack =
        &nester->track_states[tracks_find(&nester->tracks, event->container, event->channel)].open;
    if (event->kind == EVENT_PUSH)
        return stack->depth < stack->capacity && !state_stack_push(stack, event, 0, nester->error);
    const struct open_state *top = state_stack_top(stack);
    if (!top || top->mark & MARK_COUNTS || !(event->flags & EVENT_ENDS_TOP || event->value == top->value))
        return false;
    event->value = top->value;
    event->flags &= (uint8_t)~EVENT_ENDS_TOP;
    stack->depth--;
    return true;
}

/* A child's id is higher, so its own turn in this instant is still to come. */
static int schedule_end(struct nester *nester, uint32_t container, int64_t time)
{
    if (nester->lives[container].is_ending)
        return 0;
    nester->lives[container].is_ending = true;
    struct deadline end = {.key = key_of(time, container, STEP_END_CONTAINER)};
    return schedule_add(&nester->schedule, end) ? fail_memory(nester->error) : 0;
}

static int rewrite_data(struct nester *nester, struct event *event)
{
    bool has_gauges = nester->has_gauges && gauges_are_in(nester, event);
    if (has_gauges && gauges_read(nester, event))
        return -1;
    if (event->kind == EVENT_SAMPLE && has_gauges)
        return gauges_defer(nester, event);
    if (event->kind == EVENT_SAMPLE)
        note_reading(&nester->lives[event->container], event);
    if (event->kind >= EVENT_POINT || is_exempt(nester, event))
        return batch_put(nester->out, event, nester->error);
    return event->kind == EVENT_INTERVAL ? intervals_gather(nester, event) : stacks_apply(nester, event);
}

static int rewrite(struct nester *nester, struct event *event)
{
    struct life *life = &nester->lives[event->container];
    bool is_first = !life->has_events;
    if (is_first) {
        life->has_events = true;
        life->first_time = event->time;
    }
    if (event->kind == EVENT_DESTROY) {
        if (life->is_over || life->has_destroy)
            return 0;
        life->has_destroy = true;
        return schedule_end(nester, event->container, event->time)
                   ? -1
                   : batch_put(nester->out, event, nester->error);
    }
    if (life->is_over && !event_is_link(event) && !is_exempt(nester, event)) {
        stage_count_repair(&nester->stage, "records come after their container's end and are left out",
                           event);
        return 0;
    }
    if (event->kind != EVENT_CREATE)
        return rewrite_data(nester, event);
    if (is_first)
        return batch_put(nester->out, event, nester->error);
    if (life->first_time < event->time)
        stage_count_repair(&nester->stage, "containers have records before they are created", event);
    return 0;
}

static int close_stacks(struct nester *nester, const struct event *place)
{
    for (uint32_t track = nester->lives[place->container].first_track; track;
         track = nester->track_states[track].next) {
        if (stacks_leave_all(nester, track, place))
            return -1;
        state_stack_release(&nester->track_states[track].open);
    }
    return 0;
}

static int run_deadline(struct nester *nester)
{
    struct deadline deadline = schedule_take(&nester->schedule);
    struct event place = {.time = deadline.key.time, .container = key_container(deadline.key)};
    if (key_position(deadline.key) == STEP_END_INTERVAL)
        return intervals_close(nester, &deadline);
    if (key_position(deadline.key) == STEP_END_CONTAINER) {
        struct life *life = &nester->lives[place.container];
        life->is_over = true;
        for (uint32_t child = life->first_child; child; child = nester->lives[child].next_sibling) {
            if (schedule_end(nester, child, place.time))
                return -1;
        }
        return close_stacks(nester, &place);
    }
    nester->instant_is_open = false;
    place.cpu = nester->gauge_cpu;
    return intervals_open(nester) ? -1 : gauges_emit(nester, &place);
}

static bool is_due(const struct nester *nester, const struct event *event)
{
    const struct schedule *schedule = &nester->schedule;
    return schedule->count && schedule->items->key.time <= event->time &&
           schedule_is_due(schedule, key_of(event->time, event->container, STEP_EVENTS));
}

/* Gives the first event that needs more than to be noted, or the end. */
static char *skip_passing(struct nester *nester, char *at, const char *end)
{
    int64_t first = 0;
    int64_t last = nester->last_time;
    for (; at < end; at += ((struct event *)at)->size) {
        struct event *event = (struct event *)at;
        event_widen_span(event, &first, &last);
        if (is_due(nester, event) || !passes(nester, event))
            break;
    }
    nester->last_time = last;
    return at;
}

static int work_through_input(struct nester *nester)
{
    struct batch *input = &nester->input;
    while (nester->offset < input->length && !batch_is_full(nester->out)) {
        char *start = input->bytes + nester->offset;
        char *stop = skip_passing(nester, start, input->bytes + input->length);
        size_t size = (size_t)(stop - start);
        if (size == input->length && nester->out->length == 0) {
            batch_swap(input, nester->out);
            return 0;
        }
        if (batch_append(nester->out, start, size))
            return fail_memory(nester->error);
        nester->offset += size;
        if (nester->offset == input->length)
            return 0;

        struct event *event = (struct event *)stop;
        bool waits = is_due(nester, event);
        if (waits ? run_deadline(nester) : rewrite(nester, event))
            return -1;
        nester->offset += waits ? 0 : event->size;
    }
    return 0;
}

static int close_trace(struct nester *nester)
{
    const struct source *source = &nester->stage.source;
    const struct trace_facts *facts = &source->definitions->facts;
    bool lasts_longer = facts->flags & TRACE_HAS_END && facts->end > nester->last_time;
    struct event place = {.time = lasts_longer ? facts->end : nester->last_time};

    while (nester->schedule.count && !batch_is_full(nester->out)) {
        if (run_deadline(nester))
            return -1;
    }
    while (nester->closed_count < nester->life_count && !batch_is_full(nester->out)) {
        place.container = ++nester->closed_count;
        for (uint32_t track = nester->lives[place.container].first_track; track;
             track = nester->track_states[track].next) {
            const struct state_stack *stack = &nester->track_states[track].open;
            for (size_t i = 0; i < stack->depth; i++)
                nester->left_open += !(stack->states[i].mark & MARK_WAS_SET);
        }
        if (close_stacks(nester, &place))
            return -1;
    }
    if (nester->out->length == 0 && nester->left_open)
        report_note(source->run->report,
                    "regions that are still open when the trace ends, and end there: %" PRIu64,
                    nester->left_open);
    return nester->out->length > 0;
}

static int pull_input(struct nester *nester)
{
    const struct definitions *definitions = nester->stage.source.definitions;
    int status = 1;
    if (nester->ahead.length) {
        batch_swap(&nester->ahead, &nester->input);
        batch_release(&nester->ahead);
    } else {
        status = source_next(nester->stage.input, &nester->input, nester->error);
    }
    if (status < 0)
        return -1;
    nester->input_start = nester->input_end;
    nester->input_end += nester->input.length;
    nester->offset = 0;
    nester->input_ended = status == 0;
    /* Track 0 is the stack that nothing passes on. */
    if (ARRAY_RESERVE(nester->track_states, nester->track_state_capacity, 1) ||
        ARRAY_RESERVE(nester->lives, nester->life_capacity, definitions->container_count + 1) ||
        ARRAY_RESERVE(nester->exempt_kinds, nester->channel_capacity, definitions->channel_count + 1))
        return fail_memory(nester->error);

    while (nester->life_count < definitions->container_count) {
        uint32_t id = ++nester->life_count;
        struct life *parent = &nester->lives[definitions->containers[id].parent];
        nester->lives[id].next_sibling = parent->first_child;
        nester->lives[id].is_ending = nester->lives[id].is_over = parent->is_ending;
        parent->first_child = id;
    }
    for (; nester->known_changes < definitions->change_count; nester->known_changes++) {
        const struct definition_change *change = &definitions->changes[nester->known_changes];
        if (change->kind != DEFINITION_CHANNEL)
            continue;
        const struct channel *channel = &definitions->channels[change->id];
        unsigned kinds = nester->exempt ? nester->exempt(channel, nester->context) : 0;
        nester->exempt_kinds[change->id] = (uint16_t)kinds;
        nester->has_gauges |= channel->kind == CHANNEL_GAUGE && !(kinds >> EVENT_SAMPLE & 1);
    }
    return 0;
}

static int nester_next(struct source *source, struct batch *batch, struct error *error)
{
    struct nester *nester = (struct nester *)source;
    nester->out = batch;
    nester->error = error;
    if (!nester->input_ended && nester->offset == nester->input.length && pull_input(nester))
        return -1;
    if (nester->input_ended)
        return close_trace(nester);
    return work_through_input(nester) ? -1 : 1;
}

static void nester_release(struct stage *stage)
{
    struct nester *nester = (struct nester *)stage;
    for (uint32_t track = 1; track <= nester->tracks.count; track++) {
        state_stack_release(&nester->track_states[track].open);
        free(nester->track_states[track].counts);
    }
    free(nester->track_states);
    tracks_release(&nester->tracks);
    schedule_release(&nester->schedule);
    free(nester->exempt_kinds);
    free(nester->lives);
    batch_release(&nester->intervals);
    free(nester->interval_keys);
    free(nester->changed_gauges);
    free(nester->fields);
    batch_release(&nester->input);
    batch_release(&nester->ahead);
}

struct source *nest_events_except(struct source *input, exempt_kinds *exempt, const void *context,
                                  struct error *error)
{
    static const struct stage_class class = {sizeof(struct nester), nester_next, nester_release, 0};
    if (input && input->traits & SOURCE_NESTED)
        return order_events(input, error);
    struct nester *nester = stage_create(&class, order_events(input, error), error);
    if (!nester)
        return NULL;
    nester->depth_budget.run = nester->stage.source.run;
    nester->exempt = exempt;
    nester->context = context;
    nester->last_time = INT64_MIN;
    nester->stage.source.traits |= exempt ? 0 : SOURCE_NESTED;
    return &nester->stage.source;
}

struct source *nest_events(struct source *input, struct error *error)
{
    return nest_events_except(input, NULL, NULL, error);
}
