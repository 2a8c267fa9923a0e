/* Follows what each row is doing, as nested events go by. */
#ifndef STAGES_ACTIVITY_H
#define STAGES_ACTIVITY_H

#include "stages/rows.h"

struct doing {
    enum activity activity; /* never ACTIVITY_INHERITED */
    uint32_t value;         /* the state that says so, or 0; it names an ACTIVITY_UNKNOWN */
};

struct activities;

/* Borrows both arguments, which come from lay_out_events. */
struct activities *activities_create(const struct rows *rows, const struct definitions *definitions,
                                     struct error *error);
void activities_destroy(struct activities *activities);

/* Takes note of a push or a pop, and ignores other events. */
MUST_CHECK int activities_apply(struct activities *activities, const struct event *event,
                                struct error *error);

/* By the events so far. `time` only tells whether the row is not created yet, or over and idle. */
struct doing activities_current(const struct activities *activities, uint32_t row, int64_t time);
/* The innermost open value of a state channel in a container, or 0. */
uint32_t activities_top(const struct activities *activities, uint32_t container, uint32_t channel);
/* False for a row none of whose channels ever says what it does. */
bool activities_known(const struct activities *activities, uint32_t row);

#endif
