/* Keeps some tasks of a trace, by the numbers that Paraver gives them. */
#ifndef FORMATS_PARAVER_TASKS_H
#define FORMATS_PARAVER_TASKS_H

#include "edit/cut.h"
#include "formats/paraver/selection.h"
#include "layout/rows.h"

/* A zeroed one is empty. */
struct task_list {
    struct criterion criterion;
    struct range *ranges;
    size_t count, capacity;

    const struct definitions *definitions;
    struct report *report;
    bool *is_kept; /* by container */
};

/* Adds those of "1-4,7". */
MUST_CHECK int task_list_parse(struct task_list *tasks, struct text text, struct error *error);
void task_list_release(struct task_list *tasks);

/* As cut_events, for the listed tasks and the messages among them. It reads all of `input`, since only the
 * whole trace shows which tasks there are, and gives events in order. It borrows `tasks`. */
struct source *cut_tasks(struct source *input, const struct cut_options *options, struct task_list *tasks,
                         struct error *error);

#endif
