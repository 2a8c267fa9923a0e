/* The unit in which a trace counts time. */
#ifndef TDL_VALUES_CLOCK_H
#define TDL_VALUES_CLOCK_H

#include "tdl/values/cell.h"

/* A tick lasts 10^scale * multiplier / divisor nanoseconds. */
struct clock {
    int scale;
    uint64_t multiplier, divisor;
    const char *unit; /* "seconds", or "ticks" */
};

extern const char *const clock_unit_names[];

/* Takes a unit's name or its symbol: "milliseconds" or "ms". */
bool clock_of_unit(const char *unit, struct clock *clock);
/* False unless the rate is a positive number. */
bool clock_of_rate(const struct cell *per_second, struct clock *clock);

static inline bool clock_is_decimal(const struct clock *clock)
{
    return clock->multiplier == 1 && clock->divisor == 1;
}

/* A time as it is, or a number of ticks. False for other kinds and on overflow. */
bool clock_convert(const struct clock *clock, const struct cell *cell, int64_t *nanoseconds);
bool clock_parse(const struct clock *clock, struct text number, int64_t *nanoseconds);

#endif
