#include "formats/paraver/tasks.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/split.h"
#include "stages/observe.h"

int task_list_parse(struct task_list *tasks, struct text text, struct error *error)
{
    while (text.length > 0) {
        if (ARRAY_RESERVE(tasks->ranges, tasks->capacity, tasks->count + 1))
            return fail_memory(error);
        struct text item = text_take_until(&text, ',');
        if (!range_parse(item, &tasks->ranges[tasks->count++]))
            return fail(error, "`%.*s` is not a number or a range such as 1-4", TEXT_ARGUMENTS(item));
    }
    return 0;
}

void task_list_release(struct task_list *tasks)
{
    free(tasks->ranges);
    free(tasks->is_kept);
}

/* An MPI rank keeps its number in a trace that lacks other ranks. 0 for what belongs to no task. */
static int64_t task_of(const struct definitions *definitions, const struct rows *rows, bool has_ranks,
                       uint32_t container)
{
    int64_t rank = process_rank(definitions, container);
    bool is_placed = definitions->containers[process_of(definitions, container)].flags & CONTAINER_PLACED;
    if ((has_ranks || is_placed) && rank != NO_NUMBER && rank < INT64_MAX)
        return rank + 1;
    uint32_t row = rows->row_of[container];
    return row != NO_ROW && rows->items[row].is_thread ? rows->items[row].task : 0;
}

static int choose_containers(struct task_list *tasks, const struct rows *rows, struct error *error)
{
    const struct definitions *definitions = tasks->definitions;
    tasks->is_kept = calloc(definitions->container_count + (size_t)1, sizeof *tasks->is_kept);
    if (!tasks->is_kept)
        return fail_memory(error);
    bool has_ranks = survey_has_mpi(rows->survey, definitions, 0);
    bool keeps_any = false;
    int64_t highest = 0;
    for (uint32_t id = 0; id <= definitions->container_count; id++) {
        int64_t task = task_of(definitions, rows, has_ranks, id);
        for (size_t i = 0; task && i < tasks->count; i++)
            tasks->is_kept[id] |= range_holds(tasks->ranges[i], task);
        keeps_any |= tasks->is_kept[id];
        tasks->is_kept[id] |= !task;
        highest = task > highest ? task : highest;
    }
    return keeps_any ? 0
                     : fail(error, "the trace has none of these tasks; its last is task %" PRId64, highest);
}

static int is_in_tasks(struct criterion *criterion, const struct subject *subject, struct error *error)
{
    (void)error;
    const struct task_list *tasks = (const struct task_list *)criterion;
    return tasks->is_kept[subject->container] && tasks->is_kept[subject->peer];
}

static int count_messages(void *context, const struct batch *batch, struct error *error)
{
    (void)error;
    const struct task_list *tasks = context;
    uint64_t count = 0;
    FOR_EACH_EVENT(event, batch)
    {
        count += event->kind == EVENT_MESSAGE &&
                 !(tasks->definitions->values[event->value].flags & VALUE_WIRING) &&
                 tasks->is_kept[event->container] != tasks->is_kept[event_link(event)->peer];
    }
    report_count(tasks->report, FINDING_LEFT_OUT, "messages to or from other tasks are left out", count,
                 NULL);
    return 0;
}

struct source *cut_tasks(struct source *input, const struct cut_options *options, struct task_list *tasks,
                         struct error *error)
{
    struct survey *survey = input ? survey_create(error) : NULL;
    if (!survey) {
        source_destroy(input);
        return NULL;
    }
    tasks->definitions = input->definitions;
    tasks->report = input->run->report;
    tasks->criterion = (struct criterion){.holds = is_in_tasks, .aspects = ASPECT_CONTAINER | ASPECT_LINK};
    struct rows *rows = NULL;
    struct source *source = cut_events(survey_events(input, survey, error), options, error);
    source = lay_out_surveyed(source, survey, METERS_ON_THREADS, &rows, error);
    if (source && choose_containers(tasks, rows, error)) {
        source_destroy(source);
        source = NULL;
    }
    rows_destroy(rows);
    return filter_events(observe_events(source, count_messages, tasks, error), &tasks->criterion,
                         FILTER_ORDERED, error);
}
