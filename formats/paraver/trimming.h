/* The XML files that hold the options of Paraver's own cutter and filter. */
#ifndef FORMATS_PARAVER_TRIMMING_H
#define FORMATS_PARAVER_TRIMMING_H

#include "formats/paraver/tasks.h"

/* Reads <cutter>, and adds the tasks that it lists to `tasks`. */
MUST_CHECK int trimming_read_cutter(const char *path, struct cut_options *options, struct task_list *tasks,
                                    struct run *run, struct error *error);

/* Reads <filter>. */
struct criterion *trimming_read_filter(const char *path, struct error *error);

#endif
