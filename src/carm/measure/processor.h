/* What the system reports about the cpus that this process may use. */
#ifndef CARM_MEASURE_PROCESSOR_H
#define CARM_MEASURE_PROCESSOR_H

#include "carm/roofs/roofs.h"

struct processor {
    unsigned cpu_count;
    size_t cache_bytes[LEVEL_DRAM];  /* of one cache; 0 if there is no such level */
    unsigned cache_cpus[LEVEL_DRAM]; /* that share it */
    bool caches_assumed;             /* the system does not report them */
};

void processor_inspect(struct processor *processor);

#endif
