#include "carm/roofs/roofline.h"

#include <math.h>

const struct legend_entry roof_legend[ROOF_CODE_COUNT] = {
    [ROOF_NONE] = {"", 0x000000},          [ROOF_L1] = {"L1", 0x00ff00},
    [ROOF_L2] = {"L2", 0x0000ff},          [ROOF_L3] = {"L3", 0xffa500},
    [ROOF_DRAM] = {"DRAM", 0xff0000},      [ROOF_NO_FLOPS] = {"No Floating Point Operations Found", 0x4b0082},
    [ROOF_ABOVE] = {"Above L1", 0xffc0cb},
};

const struct legend_entry bound_legend[BOUND_COUNT] = {
    [BOUND_NONE] = {"", 0x000000},
    [BOUND_MEMORY] = {"Memory Bound", 0x0000ff},
    [BOUND_MIXED] = {"Mixed", 0x800080},
    [BOUND_COMPUTE] = {"Compute Bound", 0xff0000},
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
    *roofline = (struct roofline){.peak = roof->peak};
    for (int level = LEVEL_DRAM; level >= LEVEL_L1; level--) {
        if (roof->bandwidth[level] <= 0)
            continue;
        roofline->bandwidth[level] = roof->bandwidth[level];
        roofline->memory_ridge = roof->peak / roof->bandwidth[level];
        if (roofline->level_count == 0)
            roofline->compute_ridge = roofline->memory_ridge;
        /* Levels come from DRAM inwards, so on a tie the outer one stays first. */
        unsigned at = roofline->level_count++;
        for (; at > 0 && roofline->bandwidth[roofline->slowest_first[at - 1]] > roofline->bandwidth[level];
             at--)
            roofline->slowest_first[at] = roofline->slowest_first[at - 1];
        roofline->slowest_first[at] = (enum level)level;
    }
    return roofline;
}

static enum bound bound_at(const struct roofline *roofline, double intensity)
{
    if (intensity < roofline->memory_ridge)
        return BOUND_MEMORY;
    return intensity > roofline->compute_ridge ? BOUND_COMPUTE : BOUND_MIXED;
}

struct placement roofline_place(const struct roofline *roofline, const struct point *point)
{
    struct placement placement = {.roof = roofline && point->no_flops ? ROOF_NO_FLOPS : ROOF_NONE};
    if (!roofline || point->gflops <= 0 || point->intensity <= 0)
        return placement;

    placement.roof = ROOF_ABOVE;
    placement.bound = bound_at(roofline, point->intensity);
    /* From the fastest down, so that the slowest roof above the point is the one that counts. */
    for (unsigned i = roofline->level_count; i-- > 0;) {
        enum level level = roofline->slowest_first[i];
        double ceiling = smaller(roofline->bandwidth[level] * point->intensity, roofline->peak);
        placement.proximity[level] = smaller(point->gflops / ceiling, 1);
        if (point->gflops < ceiling) {
            placement.roof = (enum roof_code)(ROOF_L1 + level);
            placement.ceiling = ceiling;
        }
    }
    return placement;
}
