#include "spill/backlog.h"

#include <stdlib.h>

enum { FIRST_RING_SIZE = 16 };

/* Its bytes follow it. */
struct patch {
    uint32_t offset, size;
};

static struct held *held_at(const struct backlog *backlog, uint32_t number)
{
    return &backlog->ring[number & (backlog->ring_size - 1)];
}

static int grow_ring(struct backlog *backlog)
{
    size_t size = backlog->ring_size ? 2 * backlog->ring_size : FIRST_RING_SIZE;
    struct held *ring = calloc(size, sizeof *ring);
    if (!ring)
        return -1;
    for (uint32_t number = backlog->first; number != backlog->end; number++)
        ring[number & (size - 1)] = *held_at(backlog, number);
    free(backlog->ring);
    backlog->ring = ring;
    backlog->ring_size = size;
    return 0;
}

static void recycle_batch(struct backlog *backlog, struct batch batch)
{
    batch.length = 0;
    if (batch.bytes && backlog->spare_count < SPARE_BATCH_LIMIT)
        backlog->spares[backlog->spare_count++] = batch;
    else
        batch_release(&batch);
}

/* Gives the bytes of the patch at `*at`, and moves past it. */
static const char *next_patch(const struct held *held, size_t *at, struct patch *patch)
{
    memcpy(patch, held->patches.bytes + *at, sizeof *patch);
    *at += sizeof *patch + patch->size;
    return held->patches.bytes + *at - patch->size;
}

static void forget_patches(struct backlog *backlog, struct held *held)
{
    backlog->patch_size -= held->patches.capacity;
    buffer_release(&held->patches);
}

static int read_patched(struct backlog *backlog, struct held *held, struct batch *batch, struct error *error)
{
    batch->length = 0;
    if (!batch_extend(batch, held->batch.length))
        return fail_memory(error);
    if (spool_read(backlog->spool, held->offset, batch->bytes, batch->length, error))
        return -1;
    for (size_t at = 0; at < held->patches.length;) {
        struct patch patch;
        const char *bytes = next_patch(held, &at, &patch);
        memcpy(batch->bytes + patch.offset, bytes, patch.size);
    }
    forget_patches(backlog, held);
    if (!backlog->sorted.sorter)
        return 0;
    int status = patches_apply(&backlog->sorted, (uint64_t)backlog->first << ADDRESS_SHIFT, batch, error);
    if (backlog->first + 1 == backlog->sorted_end)
        patches_release(&backlog->sorted);
    return status;
}

static size_t patch_memory(const struct backlog *backlog)
{
    return backlog->memory / 4;
}

static int start_sorting(struct backlog *backlog, struct error *error)
{
    if (patches_start(&backlog->sorting, backlog->run, patch_memory(backlog), error))
        return -1;
    uint32_t first = backlog->sorted.sorter ? backlog->sorted_end : backlog->first;
    for (uint32_t number = first; number != backlog->first_resident; number++) {
        struct held *held = held_at(backlog, number);
        for (size_t at = 0; at < held->patches.length;) {
            struct patch patch;
            const char *bytes = next_patch(held, &at, &patch);
            if (patches_add(&backlog->sorting, (uint64_t)number << ADDRESS_SHIFT | patch.offset,
                            (struct text){bytes, patch.size}, error))
                return -1;
        }
        forget_patches(backlog, held);
    }
    return 0;
}

int backlog_patch(struct backlog *backlog, uint64_t address, const void *bytes, size_t size,
                  struct error *error)
{
    backlog->spooled_holes--;
    if (backlog->sorting.sorter)
        return patches_add(&backlog->sorting, address, (struct text){bytes, size}, error);
    struct buffer *patches = &backlog_holder(backlog, address)->patches;
    struct patch patch = {(uint32_t)address, (uint32_t)size};
    backlog->patch_size -= patches->capacity;
    buffer_append(patches, &patch, sizeof patch);
    buffer_append(patches, bytes, size);
    backlog->patch_size += patches->capacity;
    if (patches->failed)
        return fail_memory(error);
    return backlog->patch_size > patch_memory(backlog) ? start_sorting(backlog, error) : 0;
}

/* The oldest goes, since most holes are filled soon after they open. */
static int spill_oldest(struct backlog *backlog, struct error *error)
{
    if (!backlog->spool) {
        backlog->spool = spool_create(backlog->run, error);
        if (!backlog->spool)
            return -1;
    }
    if (backlog->first == backlog->first_resident)
        backlog->spool_end = 0;

    struct held *held = held_at(backlog, backlog->first_resident);
    size_t length = held->batch.length;
    if (spool_write(backlog->spool, backlog->spool_end, held->batch.bytes, length, error))
        return -1;
    held->offset = backlog->spool_end;
    backlog->spool_end += length;
    backlog->spooled_holes += held->holes;
    backlog->first_resident++;
    backlog->resident -= held->batch.capacity;
    recycle_batch(backlog, held->batch);
    held->batch = (struct batch){.length = length};
    return 0;
}

int backlog_push(struct backlog *backlog, struct error *error)
{
    if (backlog->open.batch.length == 0)
        return 0;
    if (backlog->end - backlog->first == backlog->ring_size && grow_ring(backlog))
        return fail_memory(error);
    while (backlog->first_resident != backlog->end &&
           backlog->resident + backlog->open.batch.capacity > backlog->memory - patch_memory(backlog)) {
        if (spill_oldest(backlog, error))
            return -1;
    }
    backlog->resident += backlog->open.batch.capacity;
    *held_at(backlog, backlog->end++) = backlog->open;
    backlog->open = (struct held){0};
    if (backlog->spare_count)
        backlog->open.batch = backlog->spares[--backlog->spare_count];
    return 0;
}

int backlog_take(struct backlog *backlog, struct batch *batch, struct error *error)
{
    if (backlog->first == backlog->end)
        return 0;
    struct held *held = held_at(backlog, backlog->first);
    bool needs_sorting = backlog->sorting.sorter && !backlog->sorted.sorter;
    if ((held->holes || (needs_sorting && backlog->spooled_holes)) && !backlog->sealed)
        return 0;
    if (needs_sorting) {
        backlog->sorted = backlog->sorting;
        backlog->sorting = (struct patches){0};
        backlog->sorted_end = backlog->first_resident;
        if (patches_finish(&backlog->sorted, error))
            return -1;
    }

    if (held->batch.bytes) {
        backlog->resident -= held->batch.capacity;
        backlog->first_resident++;
        recycle_batch(backlog, *batch);
        *batch = held->batch;
    } else if (read_patched(backlog, held, batch, error)) {
        return -1;
    }
    backlog->first++;
    return 1;
}

void backlog_release(struct backlog *backlog)
{
    for (uint32_t number = backlog->first; number != backlog->end; number++) {
        batch_release(&held_at(backlog, number)->batch);
        buffer_release(&held_at(backlog, number)->patches);
    }
    patches_release(&backlog->sorting);
    patches_release(&backlog->sorted);
    for (size_t i = 0; i < backlog->spare_count; i++)
        batch_release(&backlog->spares[i]);
    batch_release(&backlog->open.batch);
    free(backlog->ring);
    spool_destroy(backlog->spool);
}
