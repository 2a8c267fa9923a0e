/* The state that the parts of the filtering stage share. */
#ifndef EDIT_FILTER_STATE_H
#define EDIT_FILTER_STATE_H

#include "edit/filter.h"
#include "edit/partial_order.h"
#include "edit/whole_trace.h"
#include "model/latest_readings.h"
#include "model/lifetimes.h"
#include "model/open_states.h"
#include "spill/backlog.h"

/* The events of a container's latest instant that were removed since the last that was kept. */
struct gap {
    int64_t time;
    unsigned size;
};

struct filter {
    struct partial_order partial_order;
    struct whole_trace *whole;
    struct criterion *criterion;
    struct error *error;
    enum filter_mode mode;
    bool has_begun;

    struct open_states open_states; /* a state's mark is whether it is kept */
    struct latest_readings readings;
    struct gap *gaps;
    size_t gap_capacity;
    struct field *fields;
    size_t field_capacity;

    /* Where durations count, each entry waits in the backlog until its exit has come. */
    struct backlog backlog;
    struct open_states timed_states; /* a state's mark is its entry's address */
    struct lifetimes lifetimes;
    struct batch timed;
};

static inline const struct definitions *filter_definitions(const struct filter *filter)
{
    return filter->partial_order.stage.source.definitions;
}

/* evaluate.c. These give 1 to keep, 0 or -1. */
MUST_CHECK int evaluate_event(struct filter *filter, const struct event *event);
MUST_CHECK int evaluate_state(struct filter *filter, const struct event *entry, int64_t end);
MUST_CHECK int evaluate_field(struct filter *filter, const struct event *event, const struct field *field);

/* durations.c */
/* Takes the batch's events over into the backlog. */
MUST_CHECK int timing_add(struct filter *filter, struct batch *batch);
MUST_CHECK int timing_finish(struct filter *filter);

#endif
