/* What is wrong with a trace's counters: tallied as bursts are found, and then reported. */
#ifndef CARM_BURSTS_DIAGNOSIS_H
#define CARM_BURSTS_DIAGNOSIS_H

#include "carm/bursts/analysis.h"
#include "model/definitions.h"

/* How often something happened, and where first. */
struct tally {
    uint64_t count;
    uint32_t row;
    int64_t time;
    const char *name; /* of the counter or the region, or NULL */
};

struct diagnosis {
    uint64_t slots;       /* the counters that were measured */
    uint64_t sampled;     /* those of them that are sampling periods */
    bool counts_both;     /* some burst has FLOPs and accesses together */
    struct work unplaced; /* counted where no time had passed */
    struct tally garbage; /* readings */
    struct tally baselines;
    struct tally blank_edges;  /* first and last readings that are all zeros */
    struct tally edge_zeros;   /* those of them that would pass for measurements */
    struct tally straddlers;   /* bursts within which the region changes */
    struct tally hidden_waits; /* Running bursts within which the thread waits */
    struct tally region_waits; /* waiting bursts inside a region */
};

static inline void tally_add(struct tally *tally, const struct burst *burst, const char *name)
{
    if (tally->count++ == 0)
        *tally = (struct tally){1, burst->row, burst->start, name};
}

/* Fails, with what to add, unless the analysis's plan counts both FLOPs and accesses. */
MUST_CHECK int diagnosis_require_counters(const struct analysis *analysis,
                                          const struct definitions *definitions, struct error *error);
void diagnosis_report(const struct diagnosis *diagnosis, const struct analysis *analysis);

#endif
