/* Reads a timeline that Paraver has exported as CSV, with its legend. */
#ifndef CARM_WINDOW_READER_H
#define CARM_WINDOW_READER_H

#include "carm/analysis.h"
#include "carm/buckets.h"

/* Adds a `struct span` for each line to its row's bucket. */
MUST_CHECK int read_window(const char *path, struct analysis *analysis, struct buckets *spans,
                           struct error *error);

#endif
