/* The XML files that hold the options of Paraver's own cutter and filter. */
#ifndef FORMATS_PARAVER_TRIMMING_H
#define FORMATS_PARAVER_TRIMMING_H

#include "edit/cut.h"
#include "edit/filter.h"

/* Reads <cutter>. If it lists tasks, `*tasks` becomes a criterion for the caller to destroy. */
MUST_CHECK int trimming_read_cutter(const char *path, struct cut_options *options, struct criterion **tasks,
                                    struct run *run, struct error *error);

/* Reads <filter>. */
struct criterion *trimming_read_filter(const char *path, struct error *error);

#endif
