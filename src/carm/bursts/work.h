/* Sums of what bursts did. */
#ifndef CARM_BURSTS_WORK_H
#define CARM_BURSTS_WORK_H

#include "carm/counters/families.h"

static inline void work_add(struct work *sum, const struct work *work)
{
    sum->flops += work->flops;
    sum->bytes += work->bytes;
    sum->accesses += work->accesses;
    sum->loads += work->loads;
    sum->stores += work->stores;
    for (int isa = 0; isa < ISA_COUNT; isa++)
        sum->isa_flops[isa] += work->isa_flops[isa];
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        sum->precision_flops[precision] += work->precision_flops[precision];
}

#endif
