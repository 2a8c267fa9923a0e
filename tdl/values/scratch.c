#include "tdl/values/scratch.h"

#include <stdint.h>
#include <stdlib.h>

enum { BLOCK_SIZE = 256 << 10 };

struct scratch_block {
    struct scratch_block *next;
    size_t size;
    uint64_t bytes[];
};

static void free_blocks(struct scratch_block *block)
{
    while (block) {
        struct scratch_block *next = block->next;
        free(block);
        block = next;
    }
}

static void enter_block(struct scratch *scratch, struct scratch_block *block, size_t before, size_t used)
{
    scratch->current = block;
    scratch->before = before;
    scratch->next = (char *)block->bytes + used;
    scratch->room = block->size - used;
}

void *scratch_next_block(struct scratch *scratch, size_t size)
{
    struct scratch_block **link = scratch->current ? &scratch->current->next : &scratch->first;
    size_t before = scratch->current ? scratch->before + scratch->current->size : 0;
    if (size > SCRATCH_LIMIT || before + size > SCRATCH_LIMIT)
        return NULL;
    if (!*link || (*link)->size <= size) {
        size_t rounded = (size / BLOCK_SIZE + 1) * BLOCK_SIZE;
        struct scratch_block *block = malloc(sizeof *block + rounded);
        if (!block)
            return NULL;
        free_blocks(*link);
        block->next = NULL;
        block->size = rounded;
        *link = block;
    }
    enter_block(scratch, *link, before, 0);
    return scratch->next;
}

size_t scratch_mark(const struct scratch *scratch)
{
    return scratch->current ? scratch->before + scratch->current->size - scratch->room : 0;
}

void scratch_rewind(struct scratch *scratch, size_t mark)
{
    size_t before = 0;
    for (struct scratch_block *block = scratch->first; block; block = block->next) {
        if (mark <= before + block->size) {
            enter_block(scratch, block, before, mark - before);
            return;
        }
        before += block->size;
    }
}

void scratch_release(struct scratch *scratch)
{
    free_blocks(scratch->first);
    *scratch = (struct scratch){0};
}
