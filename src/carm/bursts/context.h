/* What a row is in the middle of: its state, its region and the window's value. */
#ifndef CARM_BURSTS_CONTEXT_H
#define CARM_BURSTS_CONTEXT_H

#include "carm/bursts/channel_values.h"
#include "carm/bursts/semantic.h"

/* A row's context at one instant. */
struct context {
    struct doing doing;
    struct shown region, window;
};

/* What an event is to the context. */
enum context_change { CHANGES_REGION = 1, STARTS_WAITING = 2 };

/* An interval that nesting has left as it is. */
struct flat_state {
    uint32_t value;
    int64_t end;
};

struct contexts {
    struct analysis *analysis;
    const struct definitions *definitions;
    struct activities *activities;
    struct follower regions, window;
    struct semantic semantic;
    bool has_semantic;
    bool window_gives_regions;

    struct flat_state *flat_states; /* by row */
    uint8_t *meanings;              /* by value: its activity, if its channel has a priority */
    uint32_t *state_of_value;       /* by value: its label among the states, once it has one */
    uint32_t state_of_activity[ACTIVITY_COUNT];
};

/* Also loads the window, and records it and the regions in the analysis. */
MUST_CHECK int contexts_init(struct contexts *contexts, struct analysis *analysis, const struct rows *rows,
                             const struct definitions *definitions, const struct analysis_options *options,
                             struct error *error);
void contexts_release(struct contexts *contexts);

/* Takes note of a nested event. Gives its `context_change` flags, or -1. */
MUST_CHECK int contexts_apply(struct contexts *contexts, uint32_t row, const struct event *event,
                              struct error *error);
/* By the events so far. `time` is on the events' clock. */
void contexts_current(const struct contexts *contexts, uint32_t row, int64_t time, struct context *context);

/* Labels a burst that starts in `context`. Its `region` gets the path, as store_add wants it. */
MUST_CHECK int contexts_label(struct contexts *contexts, const struct context *context, struct burst *burst,
                              struct error *error);
/* The name of the region that a labelled burst is in, unless that is the waiting itself; or NULL. */
const char *contexts_enclosing_region(const struct contexts *contexts, const struct context *context,
                                      const struct burst *burst);

/* A thread that is idle, or does not exist, reads nothing worth the name. */
static inline bool activity_is_absent(enum activity activity)
{
    return activity == ACTIVITY_IDLE || activity == ACTIVITY_NOT_CREATED;
}

#endif
