/* The work of a device's kernels. Their counters give FLOPs and bytes outright, and each has its quantity
 * for a slot. */
#ifndef CARM_DEVICE_COUNTS_H
#define CARM_DEVICE_COUNTS_H

#include "carm/counters/families.h"
#include "carm/roofs/stated.h"
#include "layout/rows.h"

#define FLOP_SLOTS ((UINT64_C(1) << ARITHMETIC_COUNT) - 2)
#define LEVEL_SLOT(level) (UINT64_C(1) << (FIRST_LEVEL_QUANTITY + (level)))

struct device {
    uint64_t slots;         /* that any kernel counts */
    enum level level;       /* the nearest to the cores that is counted, which intensity is over; else L1 */
    enum paradigm paradigm; /* of its kernels: CUDA, HIP or none */
    const char *kernels;    /* the name of their channel, or NULL */
    struct stated_roofs stated;
};

/* Fills `device`. Gives whether the trace is a device's: it has such counters, or nothing but streams. */
bool device_find(struct device *device, const struct definitions *definitions, const struct rows *rows);
/* For a channel that is no counter of a device, NO_QUANTITY. */
unsigned device_slot(const struct channel *channel);
/* A Paraver trace tells its kernels only by their type's label. PARADIGM_NONE for any other channel. */
enum paradigm paradigm_of_kernel_type(const struct channel *channel);

/* Beside a `struct work`. */
struct kernel_work {
    double counts[QUANTITY_COUNT]; /* by slot; 0 where not in `slots` */
    uint64_t slots;
};

/* As plan_make and plan_apply. The plan has no terms. */
void device_plan(const struct device *device, struct plan *plan, uint64_t slots);
void device_apply(const struct device *device, const struct plan *plan, const double *counts,
                  struct work *work, struct kernel_work *kernel);

void kernel_work_add(struct kernel_work *sum, const struct kernel_work *kernel);
/* The one with the most FLOPs. */
enum arithmetic kernel_arithmetic(const struct kernel_work *kernel);

#endif
