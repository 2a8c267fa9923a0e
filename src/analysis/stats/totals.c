#include "analysis/stats/totals.h"

#include <stdlib.h>

#include "analysis/stats/waits.h"
#include "spill/keys.h"
#include "stages/match.h"
#include "stages/nest.h"
#include "stages/observe.h"
#include "stages/prefetch.h"

struct thread {
    int64_t since; /* how far its time has been given out */
    enum activity activity, last_tallied;
    bool has_states;
    bool is_tallied; /* it exists, and some channel says what it does */
};

struct reader {
    struct trace_totals *totals;
    struct activities *activities;
    struct useful_time *useful;
    struct waits *waits;
    struct thread *threads; /* by row */
    int64_t now;

    /* Where threads begin and end, which no event need mark; and then one after all. */
    struct key *milestones;
    const struct key *next_milestone;
};

/* Gives a thread's time up to `time` to what it has been doing. */
static inline int spend_time(struct reader *reader, uint32_t row, int64_t time)
{
    struct trace_totals *totals = reader->totals;
    struct thread *thread = &reader->threads[row];
    int64_t spent = time - thread->since;
    if (spent <= 0)
        return 0;
    thread->since = time;
    totals->activity_times[thread->activity] += (double)spent;
    if (thread->is_tallied) {
        struct tally_key key = {TALLY_ACTIVITY, {0}, thread->activity, totals->rows->items[row].container, 0};
        if (tally_add(totals->tallier, key, thread->activity != thread->last_tallied, spent))
            return -1;
        thread->last_tallied = thread->activity;
    }
    return regions_spend(totals->regions, row, spent, thread->activity);
}

static inline void update_activity(struct reader *reader, uint32_t row, int64_t time)
{
    struct thread *thread = &reader->threads[row];
    enum activity activity = activities_current(reader->activities, row, time).activity;
    if ((activity == ACTIVITY_RUNNING) != (thread->activity == ACTIVITY_RUNNING))
        useful_time_switch(reader->useful, row, time, activity == ACTIVITY_RUNNING);
    thread->activity = activity;
}

static int pass_milestones(struct reader *reader, int64_t time)
{
    for (; reader->next_milestone->time <= time; reader->next_milestone++) {
        struct key milestone = *reader->next_milestone;
        uint32_t row = key_position(milestone);
        if (spend_time(reader, row, milestone.time))
            return -1;
        update_activity(reader, row, milestone.time);
        reader->threads[row].is_tallied = milestone.time < reader->totals->rows->items[row].end &&
                                          activities_known(reader->activities, row);
    }
    return 0;
}

/* `row` is NO_ROW unless it is a thread's. */
static inline int add_state(struct reader *reader, uint32_t row, const struct event *event,
                            struct error *error)
{
    struct trace_totals *totals = reader->totals;
    uint32_t track = tracks_find(&totals->rows->survey->stacks, event->container, event->channel);
    if (tally_state(totals->tallier, event, track) || activities_apply(reader->activities, event, error))
        return -1;
    if (row == NO_ROW)
        return 0;
    if (spend_time(reader, row, event->time) || waits_follow_state(reader->waits, row, event) ||
        regions_follow(totals->regions, row, event, track))
        return -1;
    update_activity(reader, row, event->time);
    if (totals->definitions->values[event->value].activity == ACTIVITY_OTHER)
        useful_time_note_call(reader->useful, event);
    return 0;
}

static inline int add_event(struct reader *reader, const struct event *event, struct error *error)
{
    struct trace_totals *totals = reader->totals;
    if (event->time != reader->now) {
        reader->now = event->time;
        if (pass_milestones(reader, event->time) || waits_advance(reader->waits, event->time))
            return -1;
    }
    uint32_t row = totals->rows->row_of[event->container];
    row = row != NO_ROW && reader->threads[row].has_states ? row : NO_ROW;
    if (event->field_count && row != NO_ROW &&
        (spend_time(reader, row, event->time) || regions_add_counts(totals->regions, row, event)))
        return -1;
    if (event->kind == EVENT_PUSH || event->kind == EVENT_POP)
        return event->field_count && tally_event(totals->tallier, event)
                   ? -1
                   : add_state(reader, row, event, error);
    if (tally_event(totals->tallier, event))
        return -1;
    return row == NO_ROW ? 0 : waits_follow_event(reader->waits, row, event);
}

static int add_batch(void *context, const struct batch *batch, struct error *error)
{
    FOR_EACH_EVENT(event, batch)
    {
        if (add_event(context, event, error))
            return fail_memory(error);
    }
    return 0;
}

static int find_threads(struct reader *reader)
{
    struct trace_totals *totals = reader->totals;
    const struct rows *rows = totals->rows;
    reader->threads = calloc((size_t)rows->count + 1, sizeof *reader->threads);
    reader->milestones = calloc((size_t)rows->count * 4 + 1, sizeof *reader->milestones);
    if (!reader->threads || !reader->milestones)
        return -1;
    struct key *milestone = reader->milestones;
    for (uint32_t track = 1; track <= rows->survey->stacks.count; track++) {
        uint32_t row = rows->row_of[rows->survey->stacks.items[track].container];
        if (row == NO_ROW || !rows->items[row].is_thread || reader->threads[row].has_states)
            continue;
        reader->threads[row] =
            (struct thread){rows->origin, ACTIVITY_NOT_CREATED, ACTIVITY_INHERITED, true, false};
        *milestone++ = key_of(rows->items[row].begin, 0, row);
        *milestone++ = key_of(rows->items[row].end, 0, row);
        totals->threads++;
    }
    keys_sort(reader->milestones, (size_t)(milestone - reader->milestones), milestone);
    *milestone = key_of(INT64_MAX, 0, 0);
    reader->next_milestone = reader->milestones;
    totals->thread_time = (double)totals->threads * (double)rows->duration;
    return 0;
}

static int finish(struct reader *reader)
{
    struct trace_totals *totals = reader->totals;
    struct report *report = totals->source->run->report;
    int64_t end = totals->rows->origin + totals->rows->duration;
    if (pass_milestones(reader, end) || waits_finish(reader->waits, report))
        return -1;
    for (uint32_t row = 0; row < totals->rows->count; row++) {
        if (reader->threads[row].has_states && spend_time(reader, row, end))
            return -1;
    }
    const struct early_points *points = &totals->early_points;
    for (uint32_t track = 1; track <= points->tracks.count; track++) {
        struct track_key key = points->tracks.items[track];
        if (tally_add(totals->tallier, (struct tally_key){TALLY_EVENT, {key.channel}, 0, key.container, 0},
                      points->counts[track], 0))
            return -1;
    }
    totals->efficiencies = useful_time_finish(reader->useful);
    totals->assumes_world = waits_assume_world(reader->waits);
    if (regions_finish(totals->regions, &totals->region_totals, &totals->region_count))
        return -1;
    return tallier_finish(totals->tallier, report, &totals->tallies, &totals->tally_count);
}

static int read_all(struct reader *reader, bool per_container, struct error *error)
{
    struct trace_totals *totals = reader->totals;
    const struct definitions *definitions = totals->definitions;
    reader->activities = activities_create(totals->rows, definitions, error);
    if (!reader->activities)
        return -1;
    totals->tallier = tallier_create(definitions, reader->activities, per_container);
    totals->regions = regions_create(totals->rows, definitions);
    reader->useful = useful_time_create(totals->rows, definitions);
    reader->waits = waits_create(totals->rows, definitions, totals->regions, totals->tallier);
    if (!totals->tallier || !totals->regions || !reader->useful || !reader->waits || find_threads(reader))
        return fail_memory(error);
    if (consume_events(totals->source, add_batch, reader, error))
        return -1;
    return finish(reader) ? fail_memory(error) : 0;
}

int trace_totals_read(struct trace_totals *totals, struct source *source, bool per_container,
                      struct error *error)
{
    *totals = (struct trace_totals){0};
    totals->early_points.per_container = per_container;
    struct survey *survey = source ? survey_create(error) : NULL;
    if (!survey) {
        source_destroy(source);
        return -1;
    }
    source = count_early_points(survey_events(source, survey, error), &totals->early_points, error);
    source = nest_events(lay_out_surveyed(source, survey, METERS_APART, &totals->rows, error), error);
    totals->source = prefetch_events(match_events_keeping_receives(source, error), error);
    if (!totals->source)
        return -1;
    totals->definitions = totals->source->definitions;

    struct reader reader = {.totals = totals, .now = INT64_MIN};
    int status = read_all(&reader, per_container, error);
    activities_destroy(reader.activities);
    useful_time_destroy(reader.useful);
    waits_destroy(reader.waits);
    free(reader.threads);
    free(reader.milestones);
    return status;
}

void trace_totals_release(struct trace_totals *totals)
{
    tallier_destroy(totals->tallier);
    regions_destroy(totals->regions);
    source_destroy(totals->source);
    rows_destroy(totals->rows);
    early_points_release(&totals->early_points);
}

const struct tally *totals_of_kind(const struct trace_totals *totals, enum tally_kind kind,
                                   const struct tally **end)
{
    const struct tally *first = totals->tallies;
    const struct tally *last = first + totals->tally_count;
    while (first < last && first->key.kind < kind)
        first++;
    for (*end = first; *end < last && (*end)->key.kind == kind;)
        ++*end;
    return first;
}

struct tally totals_sum(const struct trace_totals *totals, enum tally_kind kind)
{
    struct tally sum = {0};
    const struct tally *end;
    for (const struct tally *tally = totals_of_kind(totals, kind, &end); tally < end; tally++)
        tally_merge(&sum, tally);
    return sum;
}

struct tally totals_messages(const struct trace_totals *totals)
{
    struct tally sum = {0};
    const struct tally *end;
    for (const struct tally *tally = totals_of_kind(totals, TALLY_MESSAGE, &end); tally < end; tally++)
        if (!(totals->definitions->channels[tally->key.channel].flags & CHANNEL_LAUNCHES))
            tally_merge(&sum, tally);
    return sum;
}
