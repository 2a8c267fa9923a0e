/* The bursts as the page reads them, in blocks of columns. Only the page of the same build reads these.
 *
 * A block is little-endian, and each of its parts is padded to 8 bytes:
 *
 *     its size in bytes and its number of bursts, 32 bits each
 *     one byte for each column, an `enum form`
 *     each column's values, in the narrowest form that holds them all exactly */
#ifndef VIEW_COLUMNS_H
#define VIEW_COLUMNS_H

#include "carm/bursts/analysis.h"

/* web/trace.js lists them in the same order. */
enum column {
    COLUMN_START,
    COLUMN_DURATION,
    COLUMN_FLOPS,
    COLUMN_BYTES,
    COLUMN_LOADS,
    COLUMN_STORES,
    COLUMN_VALUE,
    COLUMN_THREAD,
    COLUMN_STATE,
    COLUMN_LABEL,
    COLUMN_REGION,
    COLUMN_FLAGS,
    COLUMN_PARTS,
    COLUMN_LIMIT = COLUMN_PARTS + QUANTITY_COUNT,
};

/* The last columns: FLOPs by ISA; or for a device, FLOPs by arithmetic and then bytes by level. */
struct parts {
    const double *values;
    size_t count;
};

struct parts parts_of(const struct analysis *analysis, const struct work *work,
                      const struct kernel_work *kernel);

/* Unsigned integers of 1, 2 or 4 bytes, doubles, or one double for all. */
enum form { FORM_8, FORM_16, FORM_32, FORM_DOUBLE, FORM_CONSTANT };

/* The bits of web/points.js that say what a plan with these flags counts. */
unsigned counted_flags(unsigned measured);
/* A region's time spent waiting is shown apart from the rest. */
uint64_t region_key(uint32_t region, bool waiting);

typedef int block_sink(void *context, struct text block, struct error *error);

MUST_CHECK int encode_bursts(const struct analysis *analysis, block_sink *sink, void *context,
                             struct error *error);
/* Appends one block. Column c is the `count` values from values[c * stride]. */
void encode_block(struct buffer *out, const double *values, size_t columns, size_t stride, size_t count);

#endif
