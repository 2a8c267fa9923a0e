/* Packed records, as the machine's cells. */
#ifndef TDL_SOURCES_STRUCTURED_BLOCKS_H
#define TDL_SOURCES_STRUCTURED_BLOCKS_H

#include "tdl/machine/speculation.h"
#include "tdl/sources/structured/extractor.h"

/* It starts out zeroed but for `records`, and serves again and again. */
struct packed_block {
    struct job job;
    const struct record_plan *records;
    struct buffer bytes;
    size_t unpacked; /* of the bytes */
    struct cell *cells;
    size_t cell_count, cell_capacity;
    struct scratch lists;
    struct head_start head_start;
};

/* Of the fewest of these records that have `wanted` bytes, or else of all. */
size_t packed_run_size(struct text records, size_t wanted);

/* False at the end. */
bool block_peek(const struct packed_block *block, struct packed_head *head);
void block_clear_cells(struct packed_block *block);
/* Adds the next record, whose head this is, to the cells. False when memory runs out. */
bool block_unpack(struct packed_block *block, const struct packed_head *head);

/* A job: unpacks the records up to the first value that is none, and gives their rules a head start. */
void block_run_ahead(struct job *job);
void block_release(struct job *job);

#endif
