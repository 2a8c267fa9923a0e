/* Time by label, and the equal parts of a span. */
#ifndef VIEW_OVERVIEW_SUMS_H
#define VIEW_OVERVIEW_SUMS_H

#include "view/overview/overview.h"

/* Doubles, since a long run on many threads overflows 64 bits of nanoseconds. */
struct sums {
    double *times;    /* by label */
    uint32_t *labels; /* those that have any */
    uint32_t count;
};

/* Release it even after a failure. */
MUST_CHECK int sums_init(struct sums *sums, const struct overview *overview, struct error *error);
void sums_release(struct sums *sums);
void sums_clear(struct sums *sums);
/* The label with the most time; of equals, the lowest. */
uint32_t sums_greatest(const struct sums *sums);

/* `time` is above 0. */
static inline void sums_add(struct sums *sums, uint64_t label, double time)
{
    sums->labels[sums->count] = (uint32_t)label;
    sums->count += sums->times[label] == 0;
    sums->times[label] += time;
}

/* Adds a row's intervals from `begin`, where its place is, to `end`, and leaves the place there. */
static inline void sums_add_span(struct sums *sums, struct series_reader *reader, struct place *place,
                                 int64_t begin, int64_t end)
{
    for (; place->time <= end; series_next(reader, place, 1)) {
        sums_add(sums, place->words[0], (double)(place->time - begin));
        begin = place->time;
    }
    if (begin < end)
        sums_add(sums, place->time == INT64_MAX ? LABEL_NONE : place->words[0], (double)(end - begin));
}

/* Where part `index` begins, of `count` parts of `length`. web/overview/data.js does the same. */
static inline int64_t part_start(int64_t length, int64_t count, int64_t index)
{
    return length / count * index + length % count * index / count;
}

#endif
