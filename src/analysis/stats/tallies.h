/* Counts and sums by kind, channel and container: the rows of the full tables. */
#ifndef ANALYSIS_STATS_TALLIES_H
#define ANALYSIS_STATS_TALLIES_H

#include "base/number.h"
#include "layout/activity.h"

enum tally_kind {
    TALLY_STATE,
    TALLY_ACTIVITY,
    TALLY_MESSAGE,
    TALLY_WIRING,
    TALLY_LONE_SEND,
    TALLY_LONE_RECEIVE,
    TALLY_EVENT,
    TALLY_COUNTER,
    TALLY_GAUGE,
    TALLY_LATE_SENDER,
    TALLY_COLLECTIVE_WAIT,
    TALLY_KIND_COUNT,
};

static inline bool kind_is_wait(enum tally_kind kind)
{
    return kind >= TALLY_LATE_SENDER;
}

struct tally_key {
    enum tally_kind kind;
    union {
        uint32_t channel;
        uint32_t call; /* of a wait: a value */
    };
    uint32_t subject;         /* a state's value, an activity, or the region around a wait */
    uint32_t container, peer; /* 0 in sums over all containers, except for the peer that causes a wait */
};

/* The sums are decimals since a long run on many threads overflows 64 bits of nanoseconds. */
struct tally {
    struct tally_key key;
    uint32_t row, peer_row; /* of the key's containers */
    uint64_t count;
    struct decimal inclusive, exclusive; /* for messages, `inclusive` is their time in flight */
    struct decimal amount;               /* bytes, a counter's counts, or the sum of a gauge's readings */
    struct decimal integral;             /* of a gauge's level, over the time in `inclusive` */
};

static inline const char *activity_name(enum activity activity)
{
    return activity == ACTIVITY_UNKNOWN ? "unclassified" : activity_names[activity];
}

static inline const char *counter_name(const struct channel *channel)
{
    return *channel->identity ? channel->identity : channel->name;
}

void tally_merge(struct tally *sum, const struct tally *term);

/* Weighted by time, if the levels lasted any. */
struct decimal gauge_mean(const struct tally *gauge);
/* False unless the gauge is a power in a known unit. */
bool gauge_energy(const struct tally *gauge, const struct channel *channel, struct decimal *joules);

struct tallier;

/* Borrows both pointers. NULL when memory runs out, which is also the only way in which the others fail. */
struct tallier *tallier_create(const struct definitions *definitions, const struct activities *activities,
                               bool per_container);
void tallier_destroy(struct tallier *tallier);

/* Events are settled. A push or a pop on `track` of the survey comes before the activities have it. */
MUST_CHECK int tally_state(struct tallier *tallier, const struct event *event, uint32_t track);
/* All else that an event of any kind holds. */
MUST_CHECK int tally_event(struct tallier *tallier, const struct event *event);
/* Adds to the count and to the exclusive time. */
MUST_CHECK int tally_add(struct tallier *tallier, struct tally_key key, uint64_t count, int64_t time);

/* Gives the tallies in the order of the tables. They last as long as the tallier. */
MUST_CHECK int tallier_finish(struct tallier *tallier, struct report *report, const struct tally **tallies,
                              size_t *count);

#endif
