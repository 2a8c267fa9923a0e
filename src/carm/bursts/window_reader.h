/* Reads a timeline that Paraver has exported as CSV, with its legend. */
#ifndef CARM_BURSTS_WINDOW_READER_H
#define CARM_BURSTS_WINDOW_READER_H

#include "carm/bursts/analysis.h"
#include "spill/buckets.h"

enum { NO_UNIT = -1 };

/* The power of 1000 that turns times in one of Paraver's units into nanoseconds, or NO_UNIT. */
int find_window_unit(struct text name);

/* Adds a `struct span` for each line to its row's bucket. */
MUST_CHECK int read_window(const char *path, struct analysis *analysis, struct buckets *spans,
                           struct error *error);

#endif
