/* The state that the parts of the filtering stage share. */
#ifndef STAGES_FILTER_SIEVE_H
#define STAGES_FILTER_SIEVE_H

#include "stages/backlog.h"
#include "stages/detour.h"
#include "stages/filter.h"
#include "stages/intake.h"
#include "stages/lives.h"
#include "stages/meters.h"
#include "stages/piles.h"

/* On a push or a set whose duration has been found: it meets the criterion. */
enum { EVENT_APPROVED = EVENT_PAIRED };

/* The events of a container's latest instant that were removed since the last that was kept. */
struct gap {
    int64_t time;
    unsigned size;
};

struct sieve {
    struct detour detour;
    struct intake *intake;
    struct criterion *criterion;
    struct error *error;
    enum filter_haste haste;
    bool has_begun;

    struct piles piles; /* a state's mark is whether it is kept */
    struct meters meters;
    struct gap *gaps;
    size_t gap_capacity;
    struct field *fields;
    size_t field_capacity;

    /* Where durations count, each entry waits in the backlog until its exit has come. */
    struct backlog backlog;
    struct piles timed_piles; /* a state's mark is its entry's address */
    struct lives lives;
    struct batch timed;
};

static inline const struct definitions *sieve_definitions(const struct sieve *sieve)
{
    return sieve->detour.stage.source.definitions;
}

/* judge.c. These give 1 to keep, 0 or -1. */
MUST_CHECK int judge_event(struct sieve *sieve, const struct event *event);
MUST_CHECK int judge_state(struct sieve *sieve, const struct event *entry, int64_t end);
MUST_CHECK int judge_field(struct sieve *sieve, const struct event *event, const struct field *field);

/* timing.c */
/* Takes the batch's events over into the backlog. */
MUST_CHECK int timing_add(struct sieve *sieve, struct batch *batch);
MUST_CHECK int timing_finish(struct sieve *sieve);

#endif
