/* The marks of an index divide a trace's time. An event is carried over a mark if a cut on one side of the
 * mark needs it although it lies on the other. It is stored once, under the roundest of the marks that it is
 * carried over, so that a reader finds all those of one mark under at most ten. */
#ifndef FORMATS_STREAM_INDEX_MARKS_H
#define FORMATS_STREAM_INDEX_MARKS_H

#include "base/bits.h"
#include "model/event.h"

enum { MARK_LIMIT = 1023 };

/* Numbered from 1, in order of time. */
struct marks {
    int64_t times[MARK_LIMIT + 1];
    uint32_t count;
};

/* The number of the last one that is not after `time`, or 0. */
static inline uint32_t marks_up_to(const struct marks *marks, int64_t time)
{
    uint32_t found = 0;
    for (uint32_t step = (MARK_LIMIT + 1) / 2; step; step /= 2)
        found += found + step <= marks->count && marks->times[found + step] <= time ? step : 0;
    return found;
}

/* The number from `first` to `last` that ends in the most zero bits. */
static inline uint32_t roundest_mark(uint32_t first, uint32_t last)
{
    unsigned shift = bit_width((first - 1) ^ last) - 1;
    return last >> shift << shift;
}

/* Whether the events stored under `home` may be carried over `mark`. */
static inline bool mark_is_under(uint32_t mark, uint32_t home)
{
    uint32_t reach = home & (0 - home);
    return mark > home - reach && mark < home + reach;
}

/* The first fields of a carried event. Its serial number orders it within its instant. */
enum { CARRIED_FIRST_MARK, CARRIED_LAST_MARK, CARRIED_SERIAL, CARRIED_FIELDS };

#endif
