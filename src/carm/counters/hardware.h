/* Which counters a processor can record together. */
#ifndef CARM_COUNTERS_HARDWARE_H
#define CARM_COUNTERS_HARDWARE_H

#include "carm/counters/counter_table.h"

/* The most names that Extrae reads of a set. */
enum { COUNTER_SET_LIMIT = 8 };

/* What a set has taken of a processor's hardware counters. A zeroed one is empty. */
struct hardware_use {
    unsigned names, taken;
    uint32_t reserved; /* those that an event needs by number */
};

/* Adds the counter if it fits a processor with `holds` hardware counters, where 0 is unknown. */
static inline bool hardware_take(struct hardware_use *use, const struct counter *counter, unsigned holds)
{
    uint32_t needed = counter->only_on ? UINT32_C(1) << counter->only_on : 0;
    if (use->names == COUNTER_SET_LIMIT || (holds && use->taken + counter->takes > holds) ||
        (use->reserved & needed))
        return false;
    use->names++;
    use->taken += counter->takes;
    use->reserved |= needed;
    return true;
}

#endif
