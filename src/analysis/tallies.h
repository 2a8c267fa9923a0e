/* The sums behind `travert stats`. */
#ifndef ANALYSIS_TALLIES_H
#define ANALYSIS_TALLIES_H

#include "base/number.h"
#include "layout/rows.h"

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
    TALLY_KIND_COUNT,
};

struct tally_key {
    enum tally_kind kind;
    uint32_t channel;
    uint32_t subject;         /* a state's value, or an activity */
    uint32_t container, peer; /* 0 in sums over all containers */
};

/* The sums are decimals since a long run on many threads overflows 64 bits of nanoseconds. */
struct tally {
    struct tally_key key;
    uint64_t count;
    struct decimal inclusive, exclusive; /* for messages, `inclusive` is their time in flight */
    struct decimal amount;               /* bytes, a counter's counts, or the sum of a gauge's readings */
    struct decimal integral;             /* of a gauge's level, over the time in `inclusive` */
};

/* Reads settled events, laid out in `rows`. Gives tallies for the caller to free, even on failure. */
MUST_CHECK int tally_events(struct source *source, const struct rows *rows, bool per_container,
                            struct tally **tallies, size_t *count, struct error *error);

#endif
