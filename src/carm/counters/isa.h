/* The widths and precisions by which both counters and roofs are told apart. */
#ifndef CARM_COUNTERS_ISA_H
#define CARM_COUNTERS_ISA_H

#include "base/text.h"

/* Named after x86, but standing for any vectors of that width: NEON is ISA_SSE. */
enum isa { ISA_SCALAR, ISA_SSE, ISA_AVX2, ISA_AVX512, ISA_COUNT, ISA_UNKNOWN = ISA_COUNT };

enum precision {
    PRECISION_DOUBLE,
    PRECISION_SINGLE,
    PRECISION_HALF,
    PRECISION_COUNT,
    PRECISION_UNKNOWN = PRECISION_COUNT,
};

extern const char *const isa_names[ISA_COUNT];             /* "scalar", "sse", "avx2", "avx512" */
extern const char *const isa_labels[ISA_COUNT];            /* "Scalar", "SSE", "AVX2", "AVX512" */
extern const char *const precision_names[PRECISION_COUNT]; /* "dp", "sp", "hp" */

/* These take the CARM tool's spellings too ("x86_avx2", "f64"), in any letter case. */
enum isa isa_from_name(struct text name);
enum precision precision_from_name(struct text name);

/* Bytes in one operand. An unknown precision counts as double. */
unsigned operand_bytes(enum isa isa, enum precision precision);

#endif
