/* Notes what a trace's events use and when, so that it can be laid out. Any order will do. */
#ifndef LAYOUT_SURVEY_H
#define LAYOUT_SURVEY_H

#include "model/source.h"
#include "model/tracks.h"

enum use_flag {
    USE_STATES = 1,
    USE_GAUGES = 2,
    USE_OTHER_DATA = 4,
    USE_LINKS = 8, /* as either end of one that is not wiring */
    USE_CREATED = 16,
    USE_DESTROYED = 32,
};

struct container_use {
    unsigned flags;
    int64_t first;     /* its earliest event, or INT64_MAX */
    int64_t destroyed; /* if it is */
};

struct channel_use {
    bool used;
    bool is_read_by_threads; /* it is in the fields of a container whose role is thread */
    bool is_flat;            /* its states are set, not pushed */
    /* The numbers in its points and fields. */
    uint64_t integer_bits; /* of all the magnitudes with exponent 0 */
    int32_t decimals;      /* the most that any other number needs */
    int32_t digits;        /* the most that any other number has before its point */
    double swing;          /* changes take no level further than this from where it was last set */
};

/* The entries of one stack at the earliest time seen. */
struct opening {
    int64_t time;
    uint32_t channel, depth, intervals;
    bool has_empty_interval, nests;
    bool is_reopened; /* by a cut */
};

/* The running sum of one gauge's changes in one container. */
struct gauge_sum {
    int64_t time;
    double sum, lowest, highest, travel;
    bool is_shuffled;
};

struct survey {
    int64_t first, last; /* first > last if there is no event */

    /* Indexed by id. */
    struct container_use *containers;
    struct channel_use *channels;
    bool *values_used;
    size_t container_capacity, channel_capacity, value_capacity;

    struct tracks stacks;     /* the state channels that each container uses */
    struct opening *openings; /* one for each, from 1, in no order */
    size_t opening_capacity;

    struct tracks readings; /* the counters and gauges of each container whose role is not thread */
    struct tracks changed_gauges;
    struct gauge_sum *gauge_sums;
    size_t gauge_sum_capacity;
};

struct survey *survey_create(struct error *error);
void survey_destroy(struct survey *survey);

/* Passes events on unchanged. `survey` is borrowed, and complete once the last has passed. */
struct source *survey_events(struct source *input, struct survey *survey, struct error *error);

/* Whether an MPI call occurs, on a channel that has none of `ignored_flags`. */
bool survey_has_mpi(const struct survey *survey, const struct definitions *definitions,
                    unsigned ignored_flags);

/* Whether entries nest at `time`, which no event precedes. Those that a coded channel had from
 * its source do not count. */
bool survey_nests_at(const struct survey *survey, const struct definitions *definitions, int64_t time);

#endif
