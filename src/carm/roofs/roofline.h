/* Where work lies on the cache-aware roofline. */
#ifndef CARM_ROOFS_ROOFLINE_H
#define CARM_ROOFS_ROOFLINE_H

#include "carm/counters/families.h"
#include "carm/roofs/roofs.h"

/* Whatever was not measured is 0. */
struct point {
    double gflops;
    double intensity; /* FLOPs per byte; INFINITY for FLOPs with no access */
    double bandwidth; /* GB/s */
    /* Loads among accesses, rounded to one decimal and then raised to 0.01, so that stores alone
     * differ from nothing. 0 without FLOPs. */
    double load_percent;
    bool no_flops;              /* FLOPs were counted, and there were none */
    enum arithmetic arithmetic; /* of a kernel, with the most FLOPs: its peak is the one that counts */
};

/* `measured` holds the flags of the plan that gave `work`. */
struct point point_of(const struct work *work, unsigned measured, double nanoseconds);

/* The codes are the CARM tool's. Those of its levels are 1 more than their `enum level`. */
enum roof_code {
    ROOF_NONE,
    ROOF_L1,
    ROOF_L2,
    ROOF_L3,
    ROOF_DRAM,
    ROOF_NO_FLOPS,
    ROOF_ABOVE,
    ROOF_SHARED,
    ROOF_CODE_COUNT
};
enum roof_bound { BOUND_NONE, BOUND_MEMORY, BOUND_MIXED, BOUND_COMPUTE, BOUND_COUNT };

struct legend_entry {
    const char *label;
    int32_t colour;
};

/* Its entries are indexed by code, from 1 to `count`. */
struct code_legend {
    struct legend_entry entries[ROOF_CODE_COUNT];
    unsigned count;
};

/* With the roof's names for its levels. `roof` may be NULL. */
struct code_legend roof_legend(const struct roof *roof);
extern const struct code_legend bound_legend;

/* A roof, made ready for placing many points. */
struct roofline {
    double bandwidth[LEVEL_COUNT];
    enum level slowest_first[LEVEL_COUNT];
    unsigned level_count;
    struct peak {
        double gflops;
        double memory_ridge, compute_ridge; /* of the innermost level and of the outermost */
    } peaks[ARITHMETIC_COUNT];
    struct code_legend legend;
};

/* Gives `roofline`, or NULL for a NULL roof. */
const struct roofline *roofline_init(struct roofline *roofline, const struct roof *roof);

struct placement {
    enum roof_code roof; /* the slowest level whose roof is above the point */
    enum roof_bound bound;
    double ceiling;                /* GFLOP/s of that roof at the point's intensity, or 0 */
    double proximity[LEVEL_COUNT]; /* the share of each level's roof that is reached, at most 1 */
};

/* With a NULL roofline, all of it is 0. */
struct placement roofline_place(const struct roofline *roofline, const struct point *point);

#endif
