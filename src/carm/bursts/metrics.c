#include "carm/bursts/metrics.h"

#include <math.h>

#include "carm/bursts/store.h"

const struct metric_info metric_infos[METRIC_COUNT] = {
    [METRIC_GFLOPS] = {"carm_gflops", "Performance (GFLOP/s)"},
    [METRIC_INTENSITY] = {"carm_ai", "Arithmetic intensity (FLOP/byte)"},
    [METRIC_LOAD_PERCENT] = {"carm_ldst_percent", "Load percentage"},
    [METRIC_ROOF] = {"carm_roofs", "Roof label", true},
    [METRIC_BOUND] = {"carm_roofline_region", "Roofline region", true},
    [METRIC_PROXIMITY + LEVEL_L1] = {"carm_rel_l1", "Proximity to the L1 roof"},
    [METRIC_PROXIMITY + LEVEL_L2] = {"carm_rel_l2", "Proximity to the L2 roof"},
    [METRIC_PROXIMITY + LEVEL_L3] = {"carm_rel_l3", "Proximity to the L3 roof"},
    [METRIC_PROXIMITY + LEVEL_DRAM] = {"carm_rel_dram", "Proximity to the DRAM roof"},
    [METRIC_PROXIMITY + LEVEL_SHARED] = {"carm_rel_shared", "Proximity to the shared memory roof"},
};

struct code_legend metric_legend(enum metric metric, const struct roof *roof)
{
    if (metric == METRIC_ROOF)
        return roof_legend(roof);
    return metric == METRIC_BOUND ? bound_legend : (struct code_legend){0};
}

unsigned metrics_available(const struct roof *roof)
{
    unsigned metrics = 1U << METRIC_GFLOPS | 1U << METRIC_INTENSITY | 1U << METRIC_LOAD_PERCENT;
    if (!roof)
        return metrics;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        if (roof->bandwidth[level] > 0)
            metrics |= 1U << (METRIC_PROXIMITY + level);
    }
    return metrics | 1U << METRIC_ROOF | 1U << METRIC_BOUND;
}

void metrics_of(const struct burst *burst, const struct roofline *roofline, bool mask,
                double values[METRIC_COUNT])
{
    bool hidden = mask && (burst->flags & BURST_MASKED);
    struct point point = point_of_burst(burst, hidden ? 0 : burst->measured);
    struct placement placement = roofline_place(roofline, &point);

    metrics_of_point(&point, values);
    values[METRIC_ROOF] = placement.roof;
    values[METRIC_BOUND] = placement.bound;
    for (int level = 0; level < LEVEL_COUNT; level++)
        values[METRIC_PROXIMITY + level] = placement.proximity[level];
}

int64_t metric_millionths_slowly(double value)
{
    double bounded = fmin(value, 9e12);
    double units = floor(bounded);
    double fraction = bounded - units;
    double scaled = fraction * 1e6;
    int64_t down = (int64_t)units * 1000000 + (int64_t)scaled;

    /* On a half, what the product lost to rounding decides, and then the even neighbour. */
    double excess = scaled - floor(scaled) - 0.5;
    if (excess == 0)
        excess = fma(fraction, 1e6, -scaled);
    return down + (excess > 0 || (excess == 0 && down % 2 != 0));
}

struct range metric_range(const struct analysis *analysis, enum metric metric, const struct roof *roof,
                          bool mask)
{
    if (metric_infos[metric].has_codes)
        return (struct range){1, metric_legend(metric, roof).count};
    if (metric >= METRIC_PROXIMITY)
        return (struct range){0, 1};
    return store_range(analysis->store, metric, mask);
}
