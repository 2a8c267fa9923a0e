#include "view/overview/overview.h"

#include <stdlib.h>

#include "analysis/efficiency.h"
#include "analysis/stats/regions.h"
#include "layout/activity.h"
#include "stages/match.h"
#include "stages/nest.h"
#include "stages/observe.h"
#include "stages/prefetch.h"
#include "view/overview/names.h"

/* The last of a series' row, which has not ended yet. */
struct interval {
    int64_t since;
    uint32_t label;
};

struct thread {
    struct interval open[LAYER_COUNT];
    int64_t next_change; /* its row's begin, then its end, which no event need mark; then INT64_MAX */
    uint32_t row;
    uint32_t leader; /* the first thread of its unit */
    bool runs;

    /* Of a leader. */
    uint32_t shared, running_threads;
    struct interval running;
    bool has_run;
};

struct reader {
    struct overview *overview;
    const struct rows *rows;
    const struct definitions *definitions;
    int64_t start;
    struct activities *activities;
    struct regions *regions;
    struct thread *threads;
    struct numbering numbering;
    uint32_t *label_of; /* by value; 0 until it is used */
    struct error *error;
};

static inline uint32_t label_of(struct reader *reader, uint32_t value)
{
    if (UNLIKELY(!reader->label_of[value])) {
        reader->numbering.values[reader->overview->label_count - LABEL_FIRST_VALUE] = value;
        reader->label_of[value] = reader->overview->label_count++;
    }
    return reader->label_of[value];
}

static inline int begin_interval(struct reader *reader, struct series *series, uint32_t row,
                                 struct interval *open, int64_t time, uint32_t label)
{
    uint64_t ended = open->label;
    open->label = label;
    if (time - reader->start <= open->since)
        return 0;
    open->since = time - reader->start;
    return series_add(series, row, open->since, &ended, reader->error);
}

static inline int switch_running(struct reader *reader, struct thread *thread, int64_t time)
{
    struct thread *leader = &reader->threads[thread->leader];
    thread->runs = !thread->runs;
    leader->running_threads += thread->runs ? 1 : -1U;
    if (leader->running_threads != thread->runs)
        return 0;
    leader->has_run |= !thread->runs && time - reader->start > leader->running.since;
    if (leader->shared == NO_ROW) {
        leader->running.since = time - reader->start;
        return 0;
    }
    return begin_interval(reader, &reader->overview->running, leader->shared, &leader->running, time,
                          thread->runs ? ACTIVITY_RUNNING : LABEL_NONE);
}

/* Labels a thread from `time` on. A region that is `entered` again at once is a new interval. */
static inline int update_thread(struct reader *reader, uint32_t index, int64_t time, uint32_t entered)
{
    struct thread *thread = &reader->threads[index];
    struct doing doing = activities_current(reader->activities, thread->row, time);
    uint32_t region = regions_innermost(reader->regions, thread->row);
    bool runs = doing.activity == ACTIVITY_RUNNING;
    uint32_t labels[LAYER_COUNT] = {doing.activity, runs ? LABEL_OUTSIDE_REGIONS : LABEL_NONE};
    if (doing.activity == ACTIVITY_UNKNOWN && doing.value)
        labels[LAYER_STATE] = label_of(reader, doing.value);
    if (region && doing.activity != ACTIVITY_NOT_CREATED && doing.activity != ACTIVITY_UNTRACED)
        labels[LAYER_REGION] = label_of(reader, region);

    for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
        bool is_new = labels[layer] != thread->open[layer].label ||
                      (layer == LAYER_REGION && entered && entered == region);
        if (is_new && begin_interval(reader, &reader->overview->layers[layer], index, &thread->open[layer],
                                     time, labels[layer]))
            return -1;
    }
    return runs == thread->runs ? 0 : switch_running(reader, thread, time);
}

static inline int follow_life(struct reader *reader, uint32_t index, int64_t time)
{
    struct thread *thread = &reader->threads[index];
    while (UNLIKELY(thread->next_change <= time)) {
        int64_t change = thread->next_change;
        int64_t end = reader->rows->items[thread->row].end;
        thread->next_change = change < end ? end : INT64_MAX;
        if (update_thread(reader, index, change, 0))
            return -1;
    }
    return 0;
}

static int add_message(struct reader *reader, const struct event *event)
{
    const struct definitions *definitions = reader->definitions;
    const struct link *link = event_link(event);
    uint32_t sender = reader->rows->row_of[event->container];
    uint32_t receiver = reader->rows->row_of[link->peer];
    if (definitions->values[event->value].flags & VALUE_WIRING ||
        definitions->channels[event->channel].flags & CHANNEL_LAUNCHES || sender == NO_ROW ||
        receiver == NO_ROW)
        return 0;
    reader->numbering.communicates[sender] = reader->numbering.communicates[receiver] = true;
    const uint64_t words[MESSAGE_WORD_COUNT] = {sender, receiver, link->size > 0 ? (uint64_t)link->size : 0};
    /* One at the very end belongs to the last span. */
    int64_t time = event->time - reader->start;
    time -= time == reader->overview->duration;
    return series_add(&reader->overview->messages, 0, time, words, reader->error);
}

static inline int add_event(struct reader *reader, const struct event *event)
{
    if (event->kind > EVENT_POP)
        return event->kind == EVENT_MESSAGE ? add_message(reader, event) : 0;
    uint32_t row = reader->rows->row_of[event->container];
    uint32_t index = row == NO_ROW ? NO_ROW : reader->numbering.thread_of[row];
    if (index == NO_ROW)
        return 0;
    if (follow_life(reader, index, event->time))
        return -1;
    if (event->kind < EVENT_PUSH)
        return 0;
    uint32_t track = tracks_find(&reader->rows->survey->stacks, event->container, event->channel);
    if (activities_apply(reader->activities, event, reader->error))
        return -1;
    if (regions_follow(reader->regions, row, event, track))
        return fail_memory(reader->error);
    return update_thread(reader, index, event->time, event->kind == EVENT_PUSH ? event->value : 0);
}

static int add_batch(void *reader, const struct batch *batch, struct error *error)
{
    (void)error;
    FOR_EACH_EVENT(event, batch)
    {
        if (add_event(reader, event))
            return -1;
    }
    return 0;
}

/* The threads are those that have states, as in `travert stats`. Gives how many units have several. */
static uint32_t find_threads(struct reader *reader, uint32_t *unit_of)
{
    const struct rows *rows = reader->rows;
    uint32_t *thread_of = reader->numbering.thread_of;
    for (uint32_t row = 0; row < rows->count; row++)
        thread_of[row] = NO_ROW;
    for (uint32_t track = 1; track <= rows->survey->stacks.count; track++) {
        uint32_t row = rows->row_of[rows->survey->stacks.items[track].container];
        if (row != NO_ROW && rows->items[row].is_thread)
            thread_of[row] = 0;
    }

    uint32_t shared_count = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (thread_of[row] == NO_ROW)
            continue;
        /* A unit's first row may have no states; it then names the first that has. */
        uint32_t *first = &unit_of[unit_of[row]];
        if (thread_of[*first] == NO_ROW)
            *first = row;
        uint32_t index = thread_of[row] = reader->overview->thread_count++;
        struct thread *leader = &reader->threads[thread_of[*first]];
        reader->threads[index] = (struct thread){.open = {{0, LABEL_NONE}, {0, LABEL_NONE}},
                                                 .next_change = rows->items[row].begin,
                                                 .row = row,
                                                 .leader = thread_of[*first],
                                                 .shared = NO_ROW,
                                                 .running = {0, LABEL_NONE}};
        if (*first != row && leader->shared == NO_ROW)
            leader->shared = shared_count++;
    }
    return shared_count;
}

static int prepare(struct reader *reader, const struct run *run, struct error *error)
{
    struct overview *overview = reader->overview;
    const struct rows *rows = reader->rows;
    size_t row_room = (size_t)rows->count + 1;
    size_t value_room = (size_t)reader->definitions->value_count + 1;
    reader->threads = calloc(row_room, sizeof *reader->threads);
    reader->label_of = calloc(value_room, sizeof *reader->label_of);
    reader->regions = regions_create(rows, reader->definitions);
    reader->numbering.thread_of = calloc(row_room, sizeof *reader->numbering.thread_of);
    reader->numbering.unit_of = calloc(row_room, sizeof *reader->numbering.unit_of);
    reader->numbering.communicates = calloc(row_room, sizeof *reader->numbering.communicates);
    reader->numbering.values = calloc(value_room, sizeof *reader->numbering.values);
    overview->units = calloc(row_room, sizeof *overview->units);
    overview->groups = calloc(row_room, sizeof *overview->groups);
    uint32_t *unit_of = efficiency_units(rows, reader->definitions);
    bool has_room = reader->threads && reader->label_of && reader->regions && reader->numbering.thread_of &&
                    reader->numbering.unit_of && reader->numbering.communicates && reader->numbering.values &&
                    overview->units && overview->groups && unit_of;
    uint32_t shared_count = has_room ? find_threads(reader, unit_of) : 0;
    free(unit_of);
    if (!has_room)
        return fail_memory(error);

    reader->activities = activities_create(rows, reader->definitions, error);
    if (!reader->activities || series_init(&overview->running, shared_count, 1, run, error) ||
        series_init(&overview->messages, 1, MESSAGE_WORD_COUNT, run, error))
        return -1;
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
        if (series_init(&overview->layers[layer], overview->thread_count, 1, run, error))
            return -1;
    }
    for (uint32_t index = 0; index < overview->thread_count; index++) {
        if (follow_life(reader, index, reader->start))
            return -1;
    }
    return 0;
}

static int end_threads(struct reader *reader)
{
    struct overview *overview = reader->overview;
    int64_t end = reader->start + overview->duration;
    for (uint32_t index = 0; index < overview->thread_count; index++) {
        if (follow_life(reader, index, end))
            return -1;
        for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
            if (begin_interval(reader, &overview->layers[layer], index, &reader->threads[index].open[layer],
                               end, LABEL_NONE))
                return -1;
        }
    }
    return 0;
}

static void number_units(struct reader *reader)
{
    struct overview *overview = reader->overview;
    uint32_t *unit_of = reader->numbering.unit_of;
    for (uint32_t index = 0; index < overview->thread_count; index++) {
        const struct thread *thread = &reader->threads[index];
        if (thread->has_run) {
            unit_of[index] = overview->unit_count++;
            overview->units[unit_of[index]] = (struct unit){index, thread->shared};
        } else {
            unit_of[index] = thread->leader == index ? NO_ROW : unit_of[thread->leader];
        }
    }
}

/* Neighbours share a row of the matrix if there are too many, the same number in each. */
static void form_groups(struct reader *reader)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row < reader->rows->count; row++)
        count += reader->numbering.communicates[row];
    if (count == 0)
        return;
    uint32_t size = (count - 1) / GROUP_LIMIT + 1;
    for (uint32_t row = 0, place = 0; row < reader->rows->count; row++) {
        if (reader->numbering.communicates[row])
            reader->overview->groups[row] = (uint8_t)(place++ / size);
    }
    reader->overview->group_count = (count - 1) / size + 1;
}

static int read_all(struct reader *reader, struct source *source, struct error *error)
{
    const struct rows *rows = reader->rows;
    int64_t first = rows->survey->first;
    int64_t last = rows->survey->last;
    facts_widen_span(&source->definitions->facts, &first, &last);
    /* The layout's origin may lie a nanosecond early, for Paraver's sake. */
    reader->start = rows->origin + (first == rows->origin + 1);
    reader->definitions = source->definitions;
    reader->overview->duration = rows->origin + rows->duration - reader->start;
    reader->overview->label_count = LABEL_FIRST_VALUE;
    if (prepare(reader, source->run, error) || consume_events(source, add_batch, reader, error) ||
        end_threads(reader))
        return -1;
    number_units(reader);
    form_groups(reader);
    name_overview(reader->overview, &reader->numbering, rows, reader->definitions);
    return reader->overview->names.failed ? fail_memory(error) : 0;
}

struct overview *overview_read(struct source *source, const struct rows *rows, struct error *error)
{
    source = prefetch_events(match_events_keeping_receives(nest_events(source, error), error), error);
    if (!source)
        return NULL;
    struct reader reader = {.overview = calloc(1, sizeof *reader.overview), .rows = rows, .error = error};
    if (reader.overview ? read_all(&reader, source, error) : fail_memory(error)) {
        overview_destroy(reader.overview);
        reader.overview = NULL;
    }
    activities_destroy(reader.activities);
    regions_destroy(reader.regions);
    free(reader.threads);
    free(reader.label_of);
    free(reader.numbering.thread_of);
    free(reader.numbering.unit_of);
    free(reader.numbering.communicates);
    free(reader.numbering.values);
    source_destroy(source);
    return reader.overview;
}

void overview_destroy(struct overview *overview)
{
    if (!overview)
        return;
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        series_release(&overview->layers[layer]);
    series_release(&overview->running);
    series_release(&overview->messages);
    free(overview->units);
    free(overview->groups);
    buffer_release(&overview->names);
    free(overview);
}
