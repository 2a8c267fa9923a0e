/* The values that a burst has in Paraver: one for each window, and for each event type. */
#ifndef CARM_BURSTS_METRICS_H
#define CARM_BURSTS_METRICS_H

#include <math.h>

#include "carm/bursts/analysis.h"
#include "carm/roofs/roofline.h"

enum metric {
    METRIC_GFLOPS,
    METRIC_INTENSITY,
    METRIC_LOAD_PERCENT,
    METRIC_ROOF,
    METRIC_BOUND,
    METRIC_PROXIMITY, /* to L1; the other levels follow */
    METRIC_COUNT = METRIC_PROXIMITY + LEVEL_COUNT,
};

enum {
    ALL_METRICS = (1 << METRIC_COUNT) - 1,
    RANGED_METRICS =
        METRIC_LOAD_PERCENT + 1, /* the first ones need no roof, and the data decides their range */
    METRIC_DECIMALS = 6,
};

struct range {
    double lowest, highest;
};

struct metric_info {
    const char *stem; /* of its files' names */
    const char *title;
    bool has_codes;
};

extern const struct metric_info metric_infos[METRIC_COUNT];

/* Of no codes unless the metric has them. `roof` may be NULL. */
struct code_legend metric_legend(enum metric metric, const struct roof *roof);
/* A bit for each metric that a roof, or NULL, can give. */
unsigned metrics_available(const struct roof *roof);
static inline void metrics_of_point(const struct point *point, double values[RANGED_METRICS])
{
    values[METRIC_GFLOPS] = point->gflops;
    values[METRIC_INTENSITY] = isinf(point->intensity) ? 0 : point->intensity;
    values[METRIC_LOAD_PERCENT] = point->load_percent;
}

static inline struct point point_of_burst(const struct burst *burst, unsigned measured)
{
    struct point point = point_of(&burst->work, measured, (double)burst->duration);
    point.arithmetic = burst->arithmetic;
    return point;
}

/* `roofline` may be NULL. All are finite, and 0 for what is masked or was not measured. */
void metrics_of(const struct burst *burst, const struct roofline *roofline, bool mask,
                double values[METRIC_COUNT]);

/* What metric_millionths does for a value that is large or may lie on a half. */
int64_t metric_millionths_slowly(double value);

/* A metric's value in millionths, rounded as printf rounds. Paraver holds these digits in 64 bits,
 * so anything above 9e12 is cut to that. */
static inline int64_t metric_millionths(double value)
{
    /* Rounding the product cannot take it across a half, though it can put it on one. */
    double halves = value * 2e6;
    if (UNLIKELY(value >= 1e9))
        return metric_millionths_slowly(value);
    int64_t whole = (int64_t)halves;
    return UNLIKELY((whole & 1) & ((double)whole == halves)) ? metric_millionths_slowly(value)
                                                             : (whole + 1) >> 1;
}

/* The range that a colour scale should span. */
struct range metric_range(const struct analysis *analysis, enum metric metric, const struct roof *roof,
                          bool mask);

#endif
