/* The loops that measure a processor's roofs. */
#ifndef CARM_MEASURE_KERNELS_H
#define CARM_MEASURE_KERNELS_H

#include "carm/counters/isa.h"

/* The length of every stream is a multiple of this. */
enum { KERNEL_BLOCK = 1024, KERNEL_STREAM_LIMIT = 3 };

/* Goes `passes` times through as many streams as it has loads and stores. */
typedef void memory_kernel(char *const *streams, size_t length, size_t passes);
/* Runs `passes` * KERNEL_CHAINS instructions. */
typedef void arithmetic_kernel(size_t passes);

/* Enough independent results to hide an instruction's latency, and few enough for 16 registers. */
enum { KERNEL_CHAINS = 12 };

struct kernel_ratio {
    unsigned loads, stores;
};

enum { KERNEL_RATIO_COUNT = 3 };
extern const struct kernel_ratio kernel_ratios[KERNEL_RATIO_COUNT];

struct kernels {
    memory_kernel *memory[KERNEL_RATIO_COUNT];
    arithmetic_kernel *add;
    arithmetic_kernel *multiply_add; /* two FLOPs on each element */
    const char *isa_name;
    unsigned elements; /* in an operand */
};

/* False if this processor lacks the ISA. Scalar code is always there. ISA_UNKNOWN stands for SVE,
 * whose name does not give its width. */
bool kernels_find(enum isa isa, enum precision precision, struct kernels *kernels);

#endif
