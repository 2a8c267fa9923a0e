#include "carm/roofs/roofline.h"

#include <math.h>

static const enum roof_code level_codes[LEVEL_COUNT] = {ROOF_L1, ROOF_L2, ROOF_L3, ROOF_DRAM, ROOF_SHARED};

struct code_legend roof_legend(const struct roof *roof)
{
    struct code_legend legend = {
        .entries =
            {
                [ROOF_NONE] = {"", 0x000000},
                [ROOF_L1].colour = 0x00ff00,
                [ROOF_L2].colour = 0x0000ff,
                [ROOF_L3].colour = 0xffa500,
                [ROOF_DRAM].colour = 0xff0000,
                [ROOF_NO_FLOPS] = {"No Floating Point Operations Found", 0x4b0082},
                [ROOF_ABOVE] = {roof && roof->is_device ? "Above all roofs" : "Above L1", 0xffc0cb},
                [ROOF_SHARED].colour = 0x00ced1,
            },
        .count = roof && roof->is_device ? ROOF_SHARED : ROOF_ABOVE,
    };
    for (enum level level = 0; level < LEVEL_COUNT; level++)
        legend.entries[level_codes[level]].label = roof_level_name(roof, level);
    return legend;
}

const struct code_legend bound_legend = {
    .entries =
        {
            [BOUND_NONE] = {"", 0x000000},
            [BOUND_MEMORY] = {"Memory Bound", 0x0000ff},
            [BOUND_MIXED] = {"Mixed", 0x800080},
            [BOUND_COMPUTE] = {"Compute Bound", 0xff0000},
        },
    .count = BOUND_COMPUTE,
};

static double smaller(double a, double b)
{
    return a < b ? a : b;
}

static double load_percent(const struct work *work)
{
    double accesses = work->loads + work->stores;
    if (accesses <= 0)
        return 0;
    double percent = rint(100 * (work->loads / accesses) * 10) / 10;
    return percent > 0 ? percent : 0.01;
}

struct point point_of(const struct work *work, unsigned measured, double nanoseconds)
{
    struct point point = {0};
    if (nanoseconds <= 0)
        return point;
    point.bandwidth = work->bytes / nanoseconds;
    if (!(measured & PLAN_FLOPS))
        return point;
    if (work->flops <= 0) {
        point.no_flops = true;
        return point;
    }

    point.gflops = work->flops / nanoseconds;
    if (measured & PLAN_ACCESSES)
        point.intensity = work->bytes > 0 ? work->flops / work->bytes : INFINITY;
    if (measured & PLAN_LOAD_SHARE)
        point.load_percent = load_percent(work);
    return point;
}

const struct roofline *roofline_init(struct roofline *roofline, const struct roof *roof)
{
    if (!roof)
        return NULL;
    *roofline = (struct roofline){.legend = roof_legend(roof)};
    double innermost = 0;
    double outermost = 0;
    for (size_t i = LEVEL_COUNT; i-- > 0;) {
        enum level level = levels_outward[i];
        if (roof->bandwidth[level] <= 0)
            continue;
        innermost = roofline->bandwidth[level] = roof->bandwidth[level];
        if (roofline->level_count == 0)
            outermost = innermost;
        /* Levels come from DRAM inwards, so on a tie the outer one stays first. */
        unsigned at = roofline->level_count++;
        for (; at > 0 && roofline->bandwidth[roofline->slowest_first[at - 1]] > roofline->bandwidth[level];
             at--)
            roofline->slowest_first[at] = roofline->slowest_first[at - 1];
        roofline->slowest_first[at] = level;
    }
    for (enum arithmetic arithmetic = 0; arithmetic < ARITHMETIC_COUNT; arithmetic++) {
        double peak = roof->peaks[arithmetic] > 0 ? roof->peaks[arithmetic] : roof->peak;
        roofline->peaks[arithmetic] = (struct peak){peak, peak / innermost, peak / outermost};
    }
    return roofline;
}

static enum roof_bound bound_at(const struct peak *peak, double intensity)
{
    if (intensity < peak->memory_ridge)
        return BOUND_MEMORY;
    return intensity > peak->compute_ridge ? BOUND_COMPUTE : BOUND_MIXED;
}

struct placement roofline_place(const struct roofline *roofline, const struct point *point)
{
    struct placement placement = {.roof = roofline && point->no_flops ? ROOF_NO_FLOPS : ROOF_NONE};
    if (!roofline || point->gflops <= 0 || point->intensity <= 0)
        return placement;

    const struct peak *peak = &roofline->peaks[point->arithmetic];
    placement.roof = ROOF_ABOVE;
    placement.bound = bound_at(peak, point->intensity);
    /* From the fastest down, so that the slowest roof above the point is the one that counts. */
    for (unsigned i = roofline->level_count; i-- > 0;) {
        enum level level = roofline->slowest_first[i];
        double ceiling = smaller(roofline->bandwidth[level] * point->intensity, peak->gflops);
        placement.proximity[level] = smaller(point->gflops / ceiling, 1);
        if (point->gflops < ceiling) {
            placement.roof = level_codes[level];
            placement.ceiling = ceiling;
        }
    }
    return placement;
}
