/* The values that a burst has in Paraver: one for each window, and for each event type. */
#ifndef CARM_METRICS_H
#define CARM_METRICS_H

#include "carm/analysis.h"
#include "carm/roofline.h"

enum metric {
    METRIC_GFLOPS,
    METRIC_INTENSITY,
    METRIC_LOAD_PERCENT,
    METRIC_ROOF,
    METRIC_BOUND,
    METRIC_PROXIMITY, /* to L1; the other levels follow */
    METRIC_COUNT = METRIC_PROXIMITY + LEVEL_COUNT,
};

enum { ALL_METRICS = (1 << METRIC_COUNT) - 1, METRIC_DECIMALS = 6 };

struct range {
    double lowest, highest;
};

struct metric_info {
    const char *stem; /* of its files' names */
    const char *title;
    const struct legend_entry *legend; /* from 1 to `code_count`; NULL unless its values are codes */
    unsigned code_count;
};

extern const struct metric_info metric_infos[METRIC_COUNT];

/* A bit for each metric that a roof, or NULL, can give. */
unsigned metrics_available(const struct roof *roof);
/* `roofline` may be NULL. All are finite, and 0 for what is masked or was not measured. */
void metrics_of(const struct burst *burst, const struct roofline *roofline, bool mask,
                double values[METRIC_COUNT]);

/* A metric's value in millionths, rounded as printf rounds. Paraver holds these digits in 64 bits,
 * so anything above 9e12 is cut to that. */
int64_t metric_millionths(double value);

/* The range that a colour scale should span. */
struct range metric_range(const struct analysis *analysis, enum metric metric, bool mask);

#endif
