/* Adds a channel "Activity", whose states say what each thread is doing, as Paraver's states do. */
#ifndef LIBRARY_ACTIVITIES_H
#define LIBRARY_ACTIVITIES_H

#include "layout/rows.h"

/* The input is laid out as `rows`, which is borrowed, and nested. The output is in order of time. */
struct source *add_activities(struct source *input, const struct rows *rows, struct error *error);

#endif
