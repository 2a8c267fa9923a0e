/* What a device's roofs and counts are told apart by, and the names of the channels that hold them. */
#ifndef CARM_ROOFS_DEVICE_H
#define CARM_ROOFS_DEVICE_H

#include "base/text.h"

/* Shared memory is a device's scratchpad, beside its caches. */
enum level { LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_DRAM, LEVEL_SHARED, LEVEL_COUNT };

extern const char *const level_names[LEVEL_COUNT];   /* "L1", "L2", "L3", "DRAM", "Shared" */
extern const enum level levels_outward[LEVEL_COUNT]; /* from the cores to DRAM */

/* A unit of a device and a precision, which have a peak of their own. */
enum arithmetic {
    ARITHMETIC_UNKNOWN,
    ARITHMETIC_FP64,
    ARITHMETIC_FP32,
    ARITHMETIC_FP16,
    ARITHMETIC_MATRIX_FP64,
    ARITHMETIC_MATRIX_FP32, /* and TF32 */
    ARITHMETIC_MATRIX_FP16, /* and BF16 */
    ARITHMETIC_MATRIX_FP8,
    ARITHMETIC_MATRIX_FP4,
    ARITHMETIC_COUNT,
};

extern const char *const arithmetic_names[ARITHMETIC_COUNT]; /* "", "FP64", ... "Matrix FP4" */

/* From a roof's ISA and precision, in any tool's spelling. */
enum arithmetic arithmetic_from_names(const char *isa, const char *precision);
/* "vector" or "matrix"; and "dp", "sp", "hp", "fp8" or "fp4". */
const char *arithmetic_isa(enum arithmetic arithmetic);
const char *arithmetic_precision(enum arithmetic arithmetic);

/* A quantity is an arithmetic, or a level from here on. */
enum {
    NO_QUANTITY = 0,
    FIRST_LEVEL_QUANTITY = ARITHMETIC_COUNT,
    QUANTITY_COUNT = ARITHMETIC_COUNT + LEVEL_COUNT
};

/* What a channel of this name counts, as "Device FP64 FLOPs" and "Device L2 bytes" do. */
unsigned quantity_counted(const char *channel);
/* What it gives the roof of, as "Device FP64 peak" in FLOP/s and "Device L2 bandwidth" in B/s do. */
unsigned quantity_bounded(const char *channel);
bool names_device_model(const char *channel);
/* Whether it is any of those. */
bool is_device_channel(const char *channel);

#endif
