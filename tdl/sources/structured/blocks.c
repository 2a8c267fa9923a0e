#include "tdl/sources/structured/blocks.h"

#include <stdlib.h>

#include "base/array.h"

size_t packed_run_size(struct text records, size_t wanted)
{
    size_t size = records.length <= wanted ? records.length : 0;
    for (struct packed_head head; size < records.length && size < wanted; size += head.size)
        memcpy(&head, records.bytes + size, sizeof head);
    return size;
}

bool block_peek(const struct packed_block *block, struct packed_head *head)
{
    if (block->unpacked == block->bytes.length)
        return false;
    memcpy(head, block->bytes.bytes + block->unpacked, sizeof *head);
    return true;
}

void block_clear_cells(struct packed_block *block)
{
    block->cell_count = 0;
    scratch_rewind(&block->lists, 0);
}

bool block_unpack(struct packed_block *block, const struct packed_head *head)
{
    const struct record_plan *record = &block->records[head->record];
    if (ARRAY_RESERVE(block->cells, block->cell_capacity, block->cell_count + 1 + record->cell_count))
        return false;
    struct cell *cells = &block->cells[block->cell_count];
    *cells = (struct cell){.integer = head->position, .length = head->record};
    const char *end =
        unpack_fields(record, block->bytes.bytes + block->unpacked + sizeof *head, cells + 1, &block->lists);
    if (!end)
        return false;
    block->unpacked = (size_t)(end - block->bytes.bytes);
    block->cell_count += 1 + record->cell_count;
    return true;
}

void block_run_ahead(struct job *job)
{
    enum { CELL_LIMIT = 64 << 10 };
    struct packed_block *block = (struct packed_block *)job;
    struct packed_head head;
    block->unpacked = 0;
    block_clear_cells(block);
    while (block->cell_count < CELL_LIMIT && block_peek(block, &head) && head.kind == PACKED_RECORD &&
           block_unpack(block, &head))
        continue;
    head_start_run(&block->head_start, block->cells, block->cell_count);
}

void block_release(struct job *job)
{
    struct packed_block *block = (struct packed_block *)job;
    buffer_release(&block->bytes);
    free(block->cells);
    scratch_release(&block->lists);
    head_start_release(&block->head_start);
}
