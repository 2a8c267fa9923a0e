#include "formats/stream/index/follow.h"

#include <stdlib.h>

#include "base/array.h"
#include "formats/stream/index/halves.h"
#include "model/latest_readings.h"
#include "model/open_states.h"

/* Events are numbered from 1. These go before and after all others of their instant. */
#define SERIAL_FIRST 0
#define SERIAL_LAST INT64_MAX

static const struct reach everywhere = {INT64_MIN, INT64_MAX};

/* A container's counts come from its latest instant with readings, and go on to its next. */
struct followed_container {
    bool has_events;
    int64_t reading_before;
    struct batch readings; /* samples, each with its serial number in `value` and `channel` */
};

struct follower {
    const struct definitions *definitions;
    struct carried *carried;
    struct error *error;
    bool pairs_halves;
    int64_t serial;
    struct followed_container *containers;
    struct open_states open_states; /* a state's mark is its serial number */
    struct latest_readings levels;
    struct index_halves halves;
};

static int carry_bare(struct follower *follower, struct event event, int64_t serial, struct reach reach)
{
    struct {
        struct event event;
        int64_t number;
    } whole = {event, 0};
    whole.event.size = (uint32_t)(sizeof event + event_body_size(event.kind));
    return carried_add(follower->carried, &whole.event, false, serial, reach, follower->error);
}

static int carry_state(struct follower *follower, const struct track_stack *stack,
                       const struct open_state *state, int64_t until)
{
    struct event push = {.time = state->since,
                         .container = stack->container,
                         .cpu = state->cpu,
                         .channel = stack->channel,
                         .value = state->value,
                         .kind = EVENT_PUSH};
    return carry_bare(follower, push, (int64_t)state->mark, (struct reach){state->since, until});
}

static int carry_stack(struct follower *follower, struct track_stack *stack, int64_t until)
{
    for (; stack->open.depth; stack->open.depth--)
        if (carry_state(follower, stack, state_stack_top(&stack->open), until))
            return -1;
    return 0;
}

static int follow_state(struct follower *follower, const struct event *event)
{
    struct track_stack *stack = open_states_track(&follower->open_states, event, follower->error);
    if (!stack)
        return -1;
    if (stack->first_use == INT64_MAX) {
        stack->first_use = event->time;
        struct event reset = {.time = event->time,
                              .container = event->container,
                              .channel = event->channel,
                              .kind = EVENT_RESET};
        if (carry_bare(follower, reset, SERIAL_FIRST, everywhere))
            return -1;
    }
    if (event->kind == EVENT_INTERVAL)
        return carried_add(follower->carried, event, true, follower->serial,
                           (struct reach){event->time, *interval_end(event)}, follower->error);
    if (event->kind == EVENT_POP) {
        struct open_state *state = state_stack_ended_by(&stack->open, event);
        int status = state ? carry_state(follower, stack, state, event->time) : 0;
        if (state)
            state_stack_remove(&stack->open, state);
        return status;
    }
    if (event->kind != EVENT_PUSH && carry_stack(follower, stack, event->time))
        return -1;
    return event->kind == EVENT_RESET
               ? 0
               : state_stack_push(&stack->open, event, (uint64_t)follower->serial, follower->error);
}

static int carry_readings(struct follower *follower, struct followed_container *container, int64_t until)
{
    struct reach reach = {container->reading_before, until};
    FOR_EACH_EVENT(sample, &container->readings)
    {
        int64_t serial = (int64_t)((uint64_t)sample->channel << 32 | sample->value);
        sample->channel = sample->value = 0;
        container->reading_before = sample->time;
        if (carried_add(follower->carried, sample, true, serial, reach, follower->error))
            return -1;
    }
    container->readings.length = 0;
    return 0;
}

static int follow_counters(struct follower *follower, const struct event *event)
{
    struct followed_container *container = &follower->containers[event->container];
    struct batch *readings = &container->readings;
    if (readings->length && batch_first(readings)->time != event->time &&
        carry_readings(follower, container, event->time))
        return -1;
    if (readings->length > EVENT_SIZE_LIMIT)
        return fail(follower->error, "one instant has too many readings");
    struct event *sample = batch_extend(readings, sizeof *sample + event->field_count * sizeof(struct field));
    if (!sample)
        return fail_memory(follower->error);
    *sample = (struct event){.time = event->time,
                             .container = event->container,
                             .cpu = event->cpu,
                             .channel = (uint32_t)(follower->serial >> 32),
                             .value = (uint32_t)follower->serial,
                             .kind = EVENT_SAMPLE};
    struct field *fields = event_fields(sample);
    for (const struct field *field = event_fields(event), *end = field + event->field_count; field < end;
         field++)
        if (field_is(follower->definitions, field, CHANNEL_COUNTER))
            fields[sample->field_count++] = *field;
    sample->size = (uint32_t)(sizeof *sample + sample->field_count * sizeof *fields);
    readings->length -= (size_t)(event->field_count - sample->field_count) * sizeof *fields;
    return 0;
}

static int carry_level(struct follower *follower, const struct latest_reading *latest, int64_t until)
{
    struct {
        struct event event;
        struct field level;
    } sample = {{.time = latest->time,
                 .container = latest->container,
                 .size = sizeof sample,
                 .kind = EVENT_SAMPLE,
                 .field_count = 1},
                latest->reading};
    return carried_add(follower->carried, &sample.event, true, SERIAL_LAST,
                       (struct reach){latest->time, until}, follower->error);
}

static int follow_gauges(struct follower *follower, struct event *event)
{
    struct latest_readings *levels = &follower->levels;
    for (size_t i = 0; i < event->field_count; i++) {
        uint32_t track = tracks_find(&levels->tracks, event->container, event_fields(event)[i].channel);
        if (track && carry_level(follower, &levels->items[track - 1], event->time))
            return -1;
    }
    return latest_readings_follow(levels, follower->definitions, CHANNEL_GAUGE, event, follower->error);
}

static int follow_link(struct follower *follower, const struct event *event)
{
    if (event->kind != EVENT_MESSAGE)
        return follower->pairs_halves && !(event->flags & EVENT_PAIRED)
                   ? index_halves_add(&follower->halves, event, follower->serial, follower->error)
                   : 0;
    struct reach reach = {INT64_MAX, INT64_MIN};
    event_widen_span(event, &reach.from, &reach.until);
    return carried_add(follower->carried, event, false, follower->serial, reach, follower->error);
}

static int follow_event(struct follower *follower, struct event *event)
{
    const struct definitions *definitions = follower->definitions;
    follower->serial++;
    if (UNLIKELY(!follower->containers[event->container].has_events)) {
        follower->containers[event->container] =
            (struct followed_container){.has_events = true, .reading_before = INT64_MIN};
        struct event first = {.time = event->time, .container = event->container, .kind = EVENT_POINT};
        if (carry_bare(follower, first, SERIAL_FIRST, everywhere))
            return -1;
    }
    if (event_reads(definitions, event, CHANNEL_GAUGE) && follow_gauges(follower, event))
        return -1;
    if (event->kind != EVENT_INTERVAL && event_reads(definitions, event, CHANNEL_COUNTER) &&
        follow_counters(follower, event))
        return -1;
    if (event->kind <= EVENT_DESTROY)
        return carried_add(follower->carried, event, false, follower->serial, everywhere, follower->error);
    if (event->kind <= EVENT_INTERVAL)
        return follow_state(follower, event);
    return event_is_link(event) ? follow_link(follower, event) : 0;
}

static int follow_events(struct follower *follower, struct sorter *ordered)
{
    struct batch batch = {0};
    int status = 1;
    while (status > 0) {
        batch.length = 0;
        status = sorter_next(ordered, &batch, follower->error);
        for (struct event *event = batch_first(&batch); event && status > 0;
             event = batch_after(&batch, event))
            status = follow_event(follower, event) ? -1 : 1;
    }
    batch_release(&batch);
    return status;
}

static int carry_the_rest(struct follower *follower)
{
    for (uint32_t i = 0; i < follower->open_states.tracks.count; i++)
        if (carry_stack(follower, &follower->open_states.items[i], INT64_MAX))
            return -1;
    for (uint32_t i = 0; i < follower->levels.tracks.count; i++)
        if (carry_level(follower, &follower->levels.items[i], INT64_MAX))
            return -1;
    for (uint32_t id = 1; id <= follower->definitions->container_count; id++)
        if (carry_readings(follower, &follower->containers[id], INT64_MAX))
            return -1;
    return index_halves_carry(&follower->halves, follower->carried, follower->error);
}

int index_follow(const struct source *source, struct sorter *ordered, struct carried *carried,
                 struct error *error)
{
    uint32_t container_count = source->definitions->container_count;
    struct follower follower = {.definitions = source->definitions,
                                .carried = carried,
                                .error = error,
                                .pairs_halves = !(source->traits & SOURCE_MATCHED),
                                .containers =
                                    calloc((size_t)container_count + 1, sizeof *follower.containers),
                                .open_states.budget.run = source->run};
    if (!follower.containers)
        return fail_memory(error);
    bool failed = index_halves_init(&follower.halves, source->run, error) ||
                  follow_events(&follower, ordered) || carry_the_rest(&follower);
    for (uint32_t id = 0; id <= container_count; id++)
        batch_release(&follower.containers[id].readings);
    free(follower.containers);
    open_states_release(&follower.open_states);
    latest_readings_release(&follower.levels);
    index_halves_release(&follower.halves);
    return failed ? -1 : 0;
}
