#include "analysis/tallies.h"

#include <stdlib.h>

#include "base/array.h"
#include "layout/activity.h"
#include "model/open_states.h"
#include "model/spell.h"
#include "stages/observe.h"

/* How far a row's time has been given to activities. */
struct progress {
    int64_t time;
    enum activity last;
};

struct tallier {
    const struct definitions *definitions;
    const struct rows *rows;
    bool per_container;
    uint64_t wrapped_counts;

    struct tally *tallies;
    size_t count, capacity;
    struct map indexes; /* from 1 */

    struct open_states open; /* a state's mark is the time spent in the levels above it */

    struct activities *activities;
    struct progress *progress; /* by row */
};

static struct tally *find_tally(struct tallier *tallier, struct tally_key key)
{
    if (!tallier->per_container)
        key.container = key.peer = 0;
    uint64_t what = (uint64_t)key.kind << 56 | (uint64_t)key.channel << 28 | key.subject;
    uint64_t *index = map_insert(&tallier->indexes, what, (uint64_t)key.container << 32 | key.peer);
    if (!index || ARRAY_RESERVE(tallier->tallies, tallier->capacity, tallier->count + 1))
        return NULL;
    if (!*index) {
        tallier->tallies[tallier->count++].key = key;
        *index = tallier->count;
    }
    return &tallier->tallies[*index - 1];
}

static void add_to(struct decimal *sum, int64_t amount)
{
    *sum = decimal_add(*sum, (struct decimal){amount, 0});
}

/* Gives a thread's time up to `time` to what it has been doing. */
static int advance_row(struct tallier *tallier, uint32_t index, int64_t time)
{
    if (index == NO_ROW || !tallier->rows->items[index].is_thread ||
        !activities_known(tallier->activities, index))
        return 0;
    const struct row *row = &tallier->rows->items[index];
    struct progress *progress = &tallier->progress[index];
    time = time < row->end ? time : row->end;
    if (time <= progress->time)
        return 0;

    struct doing doing = activities_current(tallier->activities, index, progress->time);
    struct tally *tally =
        find_tally(tallier, (struct tally_key){TALLY_ACTIVITY, 0, doing.activity, row->container, 0});
    if (!tally)
        return -1;
    tally->count += doing.activity != progress->last;
    add_to(&tally->inclusive, time - progress->time);
    tally->exclusive = tally->inclusive;
    *progress = (struct progress){time, doing.activity};
    return 0;
}

static int tally_state(struct tallier *tallier, const struct event *event, struct error *error)
{
    if (advance_row(tallier, tallier->rows->row_of[event->container], event->time))
        return -1;
    struct state_stack *stack = open_states_find(&tallier->open, event, error);
    struct tally *tally = find_tally(
        tallier, (struct tally_key){TALLY_STATE, event->channel, event->value, event->container, 0});
    if (!stack || !tally)
        return -1;
    if (event->kind == EVENT_PUSH) {
        tally->count += !(event->flags & EVENT_CONTINUES);
        if (state_stack_push(stack, event, 0, error))
            return -1;
    } else if (stack->depth) {
        const struct open_state *left = &stack->states[--stack->depth];
        int64_t duration = event->time - left->since;
        add_to(&tally->inclusive, duration);
        add_to(&tally->exclusive, duration - (int64_t)left->mark);
        if (stack->depth)
            state_stack_top(stack)->mark += (uint64_t)duration;
    }
    return activities_apply(tallier->activities, event, error);
}

static enum tally_kind kind_of_link(const struct definitions *definitions, const struct event *event)
{
    if (event->kind != EVENT_MESSAGE)
        return event->kind == EVENT_SEND ? TALLY_LONE_SEND : TALLY_LONE_RECEIVE;
    return definitions->values[event->value].flags & VALUE_WIRING ? TALLY_WIRING : TALLY_MESSAGE;
}

static int tally_link(struct tallier *tallier, const struct event *event)
{
    const struct link *link = event_link(event);
    enum tally_kind kind = kind_of_link(tallier->definitions, event);
    struct tally *tally =
        find_tally(tallier, (struct tally_key){kind, event->channel, 0, event->container, link->peer});
    if (!tally)
        return -1;
    tally->count++;
    add_to(&tally->amount, link->size);
    if (event->kind == EVENT_MESSAGE)
        add_to(&tally->inclusive, link->arrival.physical - link->physical);
    return 0;
}

static int tally_field(struct tallier *tallier, uint32_t container, const struct field *field, bool is_point)
{
    bool is_count =
        tallier->definitions->channels[field->channel].kind == CHANNEL_COUNTER && field_is_number(field);
    if (!is_count && !is_point)
        return 0;
    if (field_is_wrapped(tallier->definitions, field)) {
        tallier->wrapped_counts++;
        return 0;
    }
    enum tally_kind kind = is_count ? TALLY_COUNTER : TALLY_EVENT;
    struct tally *tally = find_tally(tallier, (struct tally_key){kind, field->channel, 0, container, 0});
    if (!tally)
        return -1;
    tally->count++;
    if (is_count)
        tally->amount = decimal_add(tally->amount, field_amount(tallier->definitions, field));
    return 0;
}

static int tally_event(struct tallier *tallier, const struct event *event, struct error *error)
{
    for (size_t i = 0; i < event->field_count; i++) {
        if (tally_field(tallier, event->container, &event_fields(event)[i],
                        event->kind == EVENT_POINT && !event->channel))
            return -1;
    }
    if (event->kind == EVENT_PUSH || event->kind == EVENT_POP)
        return tally_state(tallier, event, error);
    if (event_is_link(event))
        return event->flags & EVENT_PAIRED ? 0 : tally_link(tallier, event);
    if (event->kind != EVENT_POINT || !event->channel)
        return 0;
    struct field point = point_as_field(event);
    return tally_field(tallier, event->container, &point, true);
}

static int tally_batch(void *context, const struct batch *batch, struct error *error)
{
    FOR_EACH_EVENT(event, batch)
    {
        if (tally_event(context, event, error))
            return fail_memory(error);
    }
    return 0;
}

static int tally_all(struct tallier *tallier, struct source *source, struct error *error)
{
    const struct rows *rows = tallier->rows;
    tallier->progress = calloc((size_t)rows->count + 1, sizeof *tallier->progress);
    if (!tallier->progress)
        return fail_memory(error);
    for (uint32_t row = 0; row < rows->count; row++)
        tallier->progress[row] = (struct progress){rows->items[row].begin, ACTIVITY_INHERITED};
    tallier->activities = activities_create(rows, tallier->definitions, error);
    if (!tallier->activities || consume_events(source, tally_batch, tallier, error))
        return -1;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (advance_row(tallier, row, rows->items[row].end))
            return fail_memory(error);
    }
    return 0;
}

int tally_events(struct source *source, const struct rows *rows, bool per_container, struct tally **tallies,
                 size_t *count, struct error *error)
{
    struct tallier tallier = {
        .definitions = source->definitions, .rows = rows, .per_container = per_container};
    int status = tally_all(&tallier, source, error);
    report_wrapped_counts(source->run->report, tallier.wrapped_counts);
    *tallies = tallier.tallies;
    *count = tallier.count;

    open_states_release(&tallier.open);
    free(tallier.progress);
    activities_destroy(tallier.activities);
    map_release(&tallier.indexes);
    return status;
}
