#include "analysis/stats/tallies.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/spell.h"
#include "stages/collectives.h"

enum { RECENT_COUNT = 1024, CALL_TRACK_LIMIT = 8 };

struct gauge_level {
    struct decimal amount;
    int64_t since;
};

/* Paraver has a channel for each family of MPI calls, and a call may run within one of another family. */
struct call_tracks {
    uint32_t tracks[CALL_TRACK_LIMIT]; /* those that are in a call */
    uint32_t count;
    int64_t since;
};

struct tallier {
    const struct definitions *definitions;
    const struct activities *activities;
    const struct rows *rows;
    bool per_container;
    uint64_t wrapped_counts;
    uint32_t argument_channels[ARGUMENT_COUNT];

    struct tally *tallies;
    size_t count, capacity;
    struct map indexes;            /* from 1 */
    uint32_t recent[RECENT_COUNT]; /* a cache of those */
    uint32_t *counters;            /* by channel: the index of a counter's sum over all containers, or 0 */

    int64_t *changes;          /* by track: the time of its latest push or pop */
    struct call_tracks *calls; /* by row */

    struct tracks gauges;
    struct gauge_level *levels; /* by gauge */
    size_t level_capacity;
};

struct tallier *tallier_create(const struct definitions *definitions, const struct activities *activities,
                               bool per_container)
{
    struct tallier *tallier = calloc(1, sizeof *tallier);
    if (!tallier)
        return NULL;
    tallier->definitions = definitions;
    tallier->activities = activities;
    tallier->rows = activities->rows;
    tallier->per_container = per_container;
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        if (!(definitions->channels[id].flags & CHANNEL_CODED))
            tallier->argument_channels[definitions->channels[id].argument] = id;
    }
    tallier->changes = calloc((size_t)tallier->rows->survey->stacks.count + 1, sizeof *tallier->changes);
    tallier->calls = calloc((size_t)tallier->rows->count + 1, sizeof *tallier->calls);
    tallier->counters = calloc((size_t)definitions->channel_count + 1, sizeof *tallier->counters);
    if (tallier->changes && tallier->calls && tallier->counters)
        return tallier;
    tallier_destroy(tallier);
    return NULL;
}

void tallier_destroy(struct tallier *tallier)
{
    if (!tallier)
        return;
    free(tallier->tallies);
    map_release(&tallier->indexes);
    free(tallier->changes);
    free(tallier->calls);
    free(tallier->counters);
    tracks_release(&tallier->gauges);
    free(tallier->levels);
    free(tallier);
}

/* 0 when memory runs out. */
static uint32_t index_of(struct tallier *tallier, struct tally_key key)
{
    uint64_t what = (uint64_t)key.kind << 56 | (uint64_t)key.channel << 28 | key.subject;
    uint64_t *index = map_insert(&tallier->indexes, what, (uint64_t)key.container << 32 | key.peer);
    if (!index || ARRAY_RESERVE(tallier->tallies, tallier->capacity, tallier->count + 1))
        return 0;
    if (!*index) {
        const uint32_t *row_of = tallier->rows->row_of;
        tallier->tallies[tallier->count++] =
            (struct tally){.key = key, .row = row_of[key.container], .peer_row = row_of[key.peer]};
        *index = tallier->count;
    }
    return (uint32_t)*index;
}

static ALWAYS_INLINE struct tally *find_tally(struct tallier *tallier, struct tally_key key)
{
    if (!tallier->per_container) {
        key.container = 0;
        key.peer = kind_is_wait(key.kind) ? key.peer : 0;
    }
    uint32_t hash = key.kind * 97 + key.channel + key.subject * 5 + key.container * 31 + key.peer * 11;
    uint32_t *index = &tallier->recent[hash % RECENT_COUNT];
    if (LIKELY(*index)) {
        struct tally *tally = &tallier->tallies[*index - 1];
        if (LIKELY(tally->key.kind == key.kind && tally->key.channel == key.channel &&
                   tally->key.subject == key.subject && tally->key.container == key.container &&
                   tally->key.peer == key.peer))
            return tally;
    }
    *index = index_of(tallier, key);
    return *index ? &tallier->tallies[*index - 1] : NULL;
}

static inline void add_to(struct decimal *sum, int64_t amount)
{
    decimal_accumulate(sum, (struct decimal){amount, 0});
}

int tally_add(struct tallier *tallier, struct tally_key key, uint64_t count, int64_t time)
{
    struct tally *tally = find_tally(tallier, key);
    if (!tally)
        return -1;
    tally->count += count;
    add_to(&tally->exclusive, time);
    return 0;
}

static ALWAYS_INLINE struct tally *find_state(struct tallier *tallier, struct track_key track, uint32_t value)
{
    return find_tally(tallier, (struct tally_key){TALLY_STATE, {track.channel}, value, track.container, 0});
}

/* Takes the time since the last change back from the calls that had another within them. The same call on two
 * channels is two views of it, and both keep their time. */
static int discount_outer_calls(struct tallier *tallier, const struct call_tracks *calls, int64_t time)
{
    const struct value *values = tallier->definitions->values;
    const struct open_state *tops[CALL_TRACK_LIMIT] = {0};
    uint32_t inner = 0;
    for (uint32_t i = 0; i < calls->count; i++) {
        tops[i] = state_stack_top(activities_stack(tallier->activities, calls->tracks[i]));
        inner = tops[i]->since >= tops[inner]->since ? i : inner;
    }
    for (uint32_t i = 0; i < calls->count; i++) {
        if (strcmp(values[tops[i]->value].operation, values[tops[inner]->value].operation) == 0)
            continue;
        struct tally *outer =
            find_state(tallier, tallier->rows->survey->stacks.items[calls->tracks[i]], tops[i]->value);
        if (!outer)
            return -1;
        add_to(&outer->exclusive, calls->since - time);
    }
    return 0;
}

/* For an event that leaves `track` in an MPI call or not. */
static int follow_calls(struct tallier *tallier, const struct event *event, uint32_t track, bool is_in_call)
{
    uint32_t row = tallier->rows->row_of[event->container];
    if (row == NO_ROW)
        return 0;
    struct call_tracks *calls = &tallier->calls[row];
    if (calls->count > 1 && discount_outer_calls(tallier, calls, event->time))
        return -1;
    calls->since = event->time;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < calls->count; i++) {
        if (calls->tracks[i] != track)
            calls->tracks[kept++] = calls->tracks[i];
    }
    if (is_in_call && kept < CALL_TRACK_LIMIT)
        calls->tracks[kept++] = track;
    calls->count = kept;
    return 0;
}

int tally_state(struct tallier *tallier, const struct event *event, uint32_t track)
{
    const struct state_stack *stack = activities_stack(tallier->activities, track);
    const struct open_state *top = state_stack_top(stack);
    struct track_key key = {event->container, event->channel};
    struct tally *tally = NULL;
    if (top) {
        if (!(tally = find_state(tallier, key, top->value)))
            return -1;
        add_to(&tally->exclusive, event->time - tallier->changes[track]);
    }
    tallier->changes[track] = event->time;

    uint32_t next = 0;
    if (event->kind == EVENT_PUSH) {
        if (!(tally = find_state(tallier, key, event->value)))
            return -1;
        tally->count += !(event->flags & EVENT_CONTINUES);
        next = event->value;
    } else if (top) {
        add_to(&tally->inclusive, event->time - top->since);
        next = stack->depth > 1 ? top[-1].value : 0;
    }
    const struct value *values = tallier->definitions->values;
    bool is_in_call = values[next].paradigm == PARADIGM_MPI;
    if (is_in_call || (top && values[top->value].paradigm == PARADIGM_MPI))
        return follow_calls(tallier, event, track, is_in_call);
    return 0;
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
        find_tally(tallier, (struct tally_key){kind, {event->channel}, 0, event->container, link->peer});
    if (!tally)
        return -1;
    tally->count++;
    add_to(&tally->amount, link->size);
    if (event->kind == EVENT_MESSAGE)
        add_to(&tally->inclusive, link->arrival.physical - link->physical);
    return 0;
}

/* Weighs a gauge's level by the time up to `time`, or up to its container's end. */
static struct tally *advance_gauge(struct tallier *tallier, uint32_t gauge, int64_t time)
{
    const struct rows *rows = tallier->rows;
    struct track_key track = tallier->gauges.items[gauge];
    struct gauge_level *level = &tallier->levels[gauge];
    uint32_t row = rows->row_of[track.container];
    int64_t end = row == NO_ROW ? rows->origin + rows->duration : rows->items[row].end;
    time = time < end ? time : end;
    struct tally *tally =
        find_tally(tallier, (struct tally_key){TALLY_GAUGE, {track.channel}, 0, track.container, 0});
    if (tally && time > level->since) {
        struct decimal span = {time - level->since, 0};
        tally->inclusive = decimal_add(tally->inclusive, span);
        tally->integral = decimal_add(tally->integral, decimal_multiply(level->amount, span));
    }
    return tally;
}

static int tally_gauge(struct tallier *tallier, const struct event *event, const struct field *field)
{
    uint32_t gauge = tracks_find(&tallier->gauges, event->container, field->channel);
    if (!gauge) {
        gauge = tracks_add(&tallier->gauges, event->container, field->channel);
        if (!gauge || ARRAY_RESERVE(tallier->levels, tallier->level_capacity, gauge + 1))
            return -1;
        tallier->levels[gauge].since = event->time;
    }
    struct tally *tally = advance_gauge(tallier, gauge, event->time);
    if (!tally)
        return -1;
    tallier->levels[gauge] = (struct gauge_level){field_amount(tallier->definitions, field), event->time};
    tally->count++;
    tally->amount = decimal_add(tally->amount, tallier->levels[gauge].amount);
    return 0;
}

static int tally_field(struct tallier *tallier, const struct event *event, const struct field *field,
                       bool is_point)
{
    enum channel_kind channel_kind = tallier->definitions->channels[field->channel].kind;
    if (channel_kind == CHANNEL_GAUGE && field_is_number(field) && tally_gauge(tallier, event, field))
        return -1;
    bool is_count = channel_kind == CHANNEL_COUNTER && field_is_number(field);
    if (!is_count && !is_point)
        return 0;
    if (field_is_wrapped(tallier->definitions, field)) {
        tallier->wrapped_counts++;
        return 0;
    }
    enum tally_kind kind = is_count ? TALLY_COUNTER : TALLY_EVENT;
    struct tally *tally =
        find_tally(tallier, (struct tally_key){kind, {field->channel}, 0, event->container, 0});
    if (!tally)
        return -1;
    tally->count++;
    if (!is_count)
        return 0;
    decimal_accumulate(&tally->amount, field_amount(tallier->definitions, field));
    if (!tallier->per_container && tallier->definitions->channels[field->channel].precision <= 0)
        tallier->counters[field->channel] = (uint32_t)(tally - tallier->tallies) + 1;
    return 0;
}

/* The common case of tally_field, or false. */
static inline bool tally_plain_count(struct tallier *tallier, const struct field *field)
{
    uint32_t index = tallier->counters[field->channel];
    if (!index || field->type != FIELD_NUMBER || field_is_wrapped(tallier->definitions, field))
        return false;
    struct tally *tally = &tallier->tallies[index - 1];
    tally->count++;
    decimal_accumulate(&tally->amount, (struct decimal){field->number, field->exponent});
    return true;
}

int tally_event(struct tallier *tallier, const struct event *event)
{
    bool is_bare = (event->kind == EVENT_POINT && !event->channel) || event->kind == EVENT_COLLECTIVE;
    const struct field *fields = event_fields(event);
    for (size_t i = 0; i < event->field_count; i++) {
        if (!tally_plain_count(tallier, &fields[i]) && tally_field(tallier, event, &fields[i], is_bare))
            return -1;
    }
    if (event_is_link(event))
        return event->flags & EVENT_PAIRED ? 0 : tally_link(tallier, event);

    /* A collective counts as the events that its arguments are in other formats. */
    struct field points[ARGUMENT_COUNT];
    size_t count = 0;
    if (event->kind == EVENT_COLLECTIVE)
        count = collective_arguments(tallier->definitions, event, tallier->argument_channels, points);
    else if (event->kind == EVENT_POINT && event->channel)
        points[count++] = point_as_field(event);
    for (size_t i = 0; i < count; i++) {
        if (tally_field(tallier, event, &points[i], true))
            return -1;
    }
    return 0;
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_tallies(const void *left, const void *right)
{
    const struct tally *a = left;
    const struct tally *b = right;
    int order = compare_numbers(a->key.kind, b->key.kind);
    order = order ? order : compare_numbers(a->key.channel, b->key.channel);
    if (!order && kind_is_wait(a->key.kind))
        order = compare_numbers(a->key.subject, b->key.subject);
    order = order ? order : compare_numbers(a->row, b->row);
    order = order ? order : compare_numbers(a->key.container, b->key.container);
    order = order ? order : compare_numbers(a->peer_row, b->peer_row);
    order = order ? order : compare_numbers(a->key.peer, b->key.peer);
    order = order ? order : decimal_compare(b->exclusive, a->exclusive);
    return order ? order : compare_numbers(a->key.subject, b->key.subject);
}

int tallier_finish(struct tallier *tallier, struct report *report, const struct tally **tallies,
                   size_t *count)
{
    report_wrapped_counts(report, tallier->wrapped_counts);
    for (uint32_t gauge = 1; gauge <= tallier->gauges.count; gauge++) {
        if (!advance_gauge(tallier, gauge, INT64_MAX))
            return -1;
    }
    map_release(&tallier->indexes);
    if (ARRAY_RESERVE(tallier->tallies, tallier->capacity, 1))
        return -1;
    qsort(tallier->tallies, tallier->count, sizeof *tallier->tallies, compare_tallies);
    *tallies = tallier->tallies;
    *count = tallier->count;
    return 0;
}

void tally_merge(struct tally *sum, const struct tally *term)
{
    sum->count += term->count;
    sum->inclusive = decimal_add(sum->inclusive, term->inclusive);
    sum->exclusive = decimal_add(sum->exclusive, term->exclusive);
    sum->amount = decimal_add(sum->amount, term->amount);
    sum->integral = decimal_add(sum->integral, term->integral);
}

struct decimal gauge_mean(const struct tally *gauge)
{
    enum { MANTISSA_LIMIT = 1000000000 };
    struct decimal mean = gauge->inclusive.mantissa
                              ? decimal_divide(gauge->integral, gauge->inclusive)
                              : decimal_divide(gauge->amount, (struct decimal){(int64_t)gauge->count, 0});
    int dropped = 0;
    for (int64_t rest = mean.mantissa; rest / MANTISSA_LIMIT && mean.exponent + dropped < 0; rest /= 10)
        dropped++;
    if (dropped && decimal_to_integer((struct decimal){mean.mantissa, 0}, -dropped, &mean.mantissa))
        mean.exponent += dropped;
    return decimal_reduce(mean);
}

/* Formats that have no units put one at the end of the name, as in "Power (mW)", "power_W" or "host/watts".
 */
static struct text unit_of(const struct channel *channel)
{
    if (*channel->unit)
        return text_of(channel->unit);
    struct text name = text_of(channel->name);
    name.length -= text_ends_with(name, text_of(")")) || text_ends_with(name, text_of("]"));
    size_t start = name.length;
    while (start && !strchr(" ([/_.:", name.bytes[start - 1]))
        start--;
    bool is_bare_letter = start == 0 && name.length == 1;
    return (struct text){name.bytes + start, is_bare_letter ? 0 : name.length - start};
}

bool gauge_energy(const struct tally *gauge, const struct channel *channel, struct decimal *joules)
{
    static const struct {
        const char *symbol, *word;
        int exponent;
    } units[] = {{"W", "watts", 0},        {"W", "watt", 0},         {"kW", "kilowatts", 3},
                 {"mW", "milliwatts", -3}, {"uW", "microwatts", -6}, {"\xc2\xb5W", "microwatt", -6}};
    struct text unit = unit_of(channel);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text_is(unit, units[i].symbol) || text_equals_any_case(unit, text_of(units[i].word))) {
            *joules = gauge->integral;
            joules->exponent += units[i].exponent - 9;
            *joules = decimal_reduce(*joules);
            return true;
        }
    }
    return false;
}
