#include "layout/rows.h"

#include <stdlib.h>

#include "base/names.h"
#include "layout/nodes.h"
#include "stages/order.h"

/* A row's place in the order. Where it has no such container, a pointer is to the blank one. */
struct seat {
    const struct container *application, *task, *node, *container;
    bool is_thread;
};

static int rank_in_task(const struct seat *seat)
{
    if (seat->container == seat->task)
        return 0;
    return seat->container->role == ROLE_STREAM ? 2 : 1;
}

static int compare_applications(const struct seat *a, const struct seat *b)
{
    if (a->is_thread != b->is_thread)
        return a->is_thread ? -1 : 1;
    return container_compare(a->application, b->application);
}

static int compare_tasks(const struct seat *a, const struct seat *b)
{
    int order = compare_applications(a, b);
    order = order ? order : container_compare(a->task, b->task);
    return order ? order : container_compare(a->node, b->node);
}

static int compare_seats(const void *left, const void *right)
{
    const struct seat *a = left;
    const struct seat *b = right;
    int order = compare_tasks(a, b);
    order = order ? order : rank_in_task(a) - rank_in_task(b);
    return order ? order : container_compare(a->container, b->container);
}

/* What is no thread goes to one last application, with a task for each node. */
static struct seat seat_of(const struct container *containers, const struct lineage *lineages, uint32_t id)
{
    const struct lineage *lineage = &lineages[id];
    struct seat seat = {containers, containers, &containers[lineage->node], &containers[id], false};
    if (!lineage->is_thread)
        return seat;
    seat.is_thread = true;
    seat.application = &containers[lineages[lineage->shares_by_parent ? id : lineage->task].application];
    seat.task = &containers[lineage->task];
    if (!lineage->shares_by_parent)
        seat.node = containers;
    return seat;
}

static void number_row(struct row *row, const struct seat *seat, bool is_first)
{
    row->application = row->task = row->thread = 1;
    if (is_first)
        return;
    const struct row *before = row - 1;
    if (compare_applications(seat - 1, seat)) {
        row->application = before->application + 1;
        return;
    }
    row->application = before->application;
    if (compare_tasks(seat - 1, seat)) {
        row->task = before->task + 1;
        return;
    }
    row->task = before->task;
    row->thread = before->thread + 1;
    row->node = before->node;
}

static struct row row_of_seat(const struct seat *seat, const struct container *containers,
                              const struct lineage *lineages)
{
    uint32_t id = (uint32_t)(seat->container - containers);
    uint32_t task = lineages[id].shares_by_parent ? 0 : (uint32_t)(seat->task - containers);
    return (struct row){
        .container = id,
        .node = lineages[task].node ? lineages[task].node : lineages[id].node,
        .task_container = task,
        .application_container = (uint32_t)(seat->application - containers),
        .name = seat->container->name,
        .is_thread = seat->is_thread,
        .is_placed = seat->is_thread && seat->container->flags & CONTAINER_PLACED,
    };
}

/* Takes the seats of meters away where they go to a thread, or nowhere. Threads come first in `seats`. */
static int unseat_meters(struct rows *rows, struct seat *seats, const struct definitions *definitions,
                         struct lineage *lineages, enum meters meters)
{
    uint32_t *first_threads = calloc(definitions->container_count + 1, sizeof *first_threads);
    if (!first_threads)
        return -1;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        uint32_t id = (uint32_t)(seats[i].container - definitions->containers);
        struct lineage *lineage = &lineages[id];
        uint32_t owners[] = {lineage->process, lineage->node};
        uint32_t thread = 0;
        for (size_t k = 0; k < COUNT_OF(owners); k++) {
            if (seats[i].is_thread && owners[k] && !first_threads[owners[k]])
                first_threads[owners[k]] = id;
            thread = thread ? thread : first_threads[owners[k]];
        }
        rows->is_meter[id] = !seats[i].is_thread && (thread || meters == METERS_NOWHERE);
        if (rows->is_meter[id])
            lineage->shown_on = meters == METERS_NOWHERE ? 0 : thread;
        else
            seats[kept++] = seats[i];
    }
    rows->count = kept;
    free(first_threads);
    return 0;
}

static int seat_rows(struct rows *rows, const struct definitions *definitions, struct lineage *lineages,
                     enum meters meters)
{
    struct seat *seats = calloc(definitions->container_count + 1, sizeof *seats);
    if (!seats)
        return -1;
    for (uint32_t id = 1; id <= definitions->container_count; id++) {
        if (lineages[id].has_row)
            seats[rows->count++] = seat_of(definitions->containers, lineages, id);
    }
    qsort(seats, rows->count, sizeof *seats, compare_seats);

    if (meters == METERS_AS_NEEDED)
        meters = survey_has_mpi(rows->survey, definitions, 0) ? METERS_ON_THREADS : METERS_APART;
    rows->is_meter = arena_allocate(&rows->arena, (definitions->container_count + 1) * sizeof(bool));
    if (rows->is_meter &&
        (meters == METERS_APART || !unseat_meters(rows, seats, definitions, lineages, meters)))
        rows->items = arena_allocate(&rows->arena, (rows->count + 1) * sizeof *rows->items);
    for (uint32_t i = 0; rows->items && i < rows->count; i++) {
        rows->items[i] = row_of_seat(&seats[i], definitions->containers, lineages);
        number_row(&rows->items[i], &seats[i], i == 0);
    }
    free(seats);
    return rows->items ? 0 : -1;
}

static int index_rows(struct rows *rows, uint32_t container_count, const struct lineage *lineages)
{
    size_t size = ((size_t)container_count + 1) * sizeof(uint32_t);
    rows->row_of = arena_allocate(&rows->arena, size);
    rows->cpu_of = arena_allocate(&rows->arena, size);
    if (!rows->row_of || !rows->cpu_of)
        return -1;
    for (uint32_t id = 0; id <= container_count; id++)
        rows->row_of[id] = NO_ROW;
    for (uint32_t i = 0; i < rows->count; i++)
        rows->row_of[rows->items[i].container] = i;
    /* A container may be shown on a meter that is shown on a thread. */
    for (uint32_t id = 1; id <= container_count; id++) {
        rows->is_meter[id] |= rows->is_meter[lineages[id].shown_on];
        rows->row_of[id] = rows->row_of[lineages[lineages[id].shown_on].shown_on];
    }
    return 0;
}

static int name_row(struct rows *rows, struct row *row, const struct container *containers, bool repeats)
{
    const char *parent = containers[containers[row->container].parent].name;
    bool is_blank = text_trim(text_of(row->name)).length == 0;
    if (is_blank && (row->is_placed || !*parent))
        row->name = arena_printf(&rows->arena, "THREAD %u.%u.%u", (unsigned)row->application,
                                 (unsigned)row->task, (unsigned)row->thread);
    else if (is_blank)
        row->name = arena_printf(&rows->arena, "%s/%u", parent, (unsigned)row->thread);
    else if (repeats && !row->is_placed && *parent)
        row->name = arena_printf(&rows->arena, "%s/%s", parent, row->name);
    return row->name ? 0 : -1;
}

static int name_rows(struct rows *rows, const struct container *containers)
{
    enum { SEEN, SEEN_AGAIN };
    struct names names = {0};
    bool failed = false;
    for (uint32_t i = 0; !failed && i < rows->count; i++) {
        struct text name = text_of(rows->items[i].name);
        failed = !names_add(&names, names_find(&names, SEEN, name) ? SEEN_AGAIN : SEEN, name);
    }
    for (uint32_t i = 0; !failed && i < rows->count; i++) {
        struct row *row = &rows->items[i];
        failed = name_row(rows, row, containers, names_find(&names, SEEN_AGAIN, text_of(row->name)));
    }
    names_release(&names);
    return failed ? -1 : 0;
}

static int set_clock(struct rows *rows, const struct definitions *definitions, const struct lineage *lineages,
                     struct error *error)
{
    const struct survey *survey = rows->survey;
    const struct trace_facts *facts = &definitions->facts;
    int64_t start = survey->first;
    int64_t end = survey->last;
    facts_widen_span(facts, &start, &end);
    if (survey->first > survey->last && !(facts->flags & TRACE_HAS_START))
        start = end < 0 && facts->flags & TRACE_HAS_END ? end : 0;
    end = end > start ? end : start;
    if (start == INT64_MIN || end == INT64_MAX || (uint64_t)end - (uint64_t)start >= INT64_MAX - 1)
        return fail(error, "the trace spans more than 292 years; is its time unit right?");
    end += end == start;
    rows->origin = start - survey_nests_at(rows->survey, definitions, start);
    rows->duration = end - rows->origin;

    for (uint32_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];
        const struct lineage *lineage = &lineages[row->container];
        row->end = lineage->end < end ? lineage->end : end;
        row->begin = lineage->uses & USE_CREATED ? lineage->first : start;
        row->begin = row->begin < row->end ? row->begin : row->end;
    }
    return 0;
}

static int lay_out(struct rows *rows, const struct definitions *definitions, enum meters meters,
                   struct error *error)
{
    struct lineage *lineages = lineages_create(definitions, rows->survey);
    bool failed = !lineages || seat_rows(rows, definitions, lineages, meters) ||
                  index_rows(rows, definitions->container_count, lineages) ||
                  name_rows(rows, definitions->containers) || machine_lay_out(rows, definitions, lineages);
    int status = failed ? fail_memory(error) : set_clock(rows, definitions, lineages, error);
    free(lineages);
    return status;
}

void rows_destroy(struct rows *rows)
{
    if (!rows)
        return;
    survey_destroy(rows->survey);
    arena_release(&rows->arena);
    free(rows);
}

struct source *lay_out_surveyed(struct source *input, struct survey *survey, enum meters meters,
                                struct rows **rows, struct error *error)
{
    struct source *source = order_events_now(input, error);
    *rows = source ? calloc(1, sizeof **rows) : NULL;
    if (*rows) {
        (*rows)->survey = survey;
        if (lay_out(*rows, source->definitions, meters, error) == 0)
            return source;
        rows_destroy(*rows);
        *rows = NULL;
    } else {
        survey_destroy(survey);
        if (source)
            fail_memory(error);
    }
    source_destroy(source);
    return NULL;
}

struct source *lay_out_with_meters(struct source *input, enum meters meters, struct rows **rows,
                                   struct error *error)
{
    *rows = NULL;
    struct survey *survey = input ? survey_create(error) : NULL;
    if (!survey) {
        source_destroy(input);
        return NULL;
    }
    return lay_out_surveyed(survey_events(input, survey, error), survey, meters, rows, error);
}

struct source *lay_out_events(struct source *input, struct rows **rows, struct error *error)
{
    return lay_out_with_meters(input, METERS_APART, rows, error);
}
