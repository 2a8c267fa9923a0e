/* Finds the time that calls spend before their partner has even come: the sender of a message, or another
 * member of a collective. A call with several partners waits once, for the latest. */
#ifndef ANALYSIS_STATS_WAITS_H
#define ANALYSIS_STATS_WAITS_H

#include "analysis/stats/regions.h"
#include "analysis/stats/tallies.h"

struct waits;

/* Borrows all four, and adds its results to `tallier`. NULL when memory runs out, which is also the only way
 * in which the others fail. */
struct waits *waits_create(const struct rows *rows, const struct definitions *definitions,
                           const struct regions *regions, struct tallier *tallier);
void waits_destroy(struct waits *waits);

/* Before the first event of each instant. */
MUST_CHECK int waits_advance(struct waits *waits, int64_t time);
/* A push or a pop on a thread's `row`, before the regions have it. */
MUST_CHECK int waits_follow_state(struct waits *waits, uint32_t row, const struct event *event);
/* Any other settled event. */
MUST_CHECK int waits_follow_event(struct waits *waits, uint32_t row, const struct event *event);
MUST_CHECK int waits_finish(struct waits *waits, struct report *report);

/* Whether any wait is at a collective that names no communicator, and is taken to be of all tasks. */
bool waits_assume_world(const struct waits *waits);

#endif
