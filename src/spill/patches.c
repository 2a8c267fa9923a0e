/* For the sorter, a patch is a sample whose time is its address, and whose one field holds its bytes. */
#include "spill/patches.h"

int patches_start(struct patches *patches, const struct run *run, size_t memory, struct error *error)
{
    patches->sorter = sorter_create(run, memory, error);
    return patches->sorter ? 0 : -1;
}

int patches_add(struct patches *patches, uint64_t address, struct text bytes, struct error *error)
{
    struct field field = {.text = {0, (uint32_t)bytes.length}, .type = FIELD_TEXT};
    struct event *patch = batch_add(&patches->batch, EVENT_SAMPLE, (int64_t)address, 0);
    if (!patch || !batch_attach(&patches->batch, patch, &field, 1, bytes))
        return fail_memory(error);
    return batch_is_full(&patches->batch) ? sorter_add(patches->sorter, &patches->batch, error) : 0;
}

int patches_finish(struct patches *patches, struct error *error)
{
    return sorter_add(patches->sorter, &patches->batch, error) ? -1 : sorter_finish(patches->sorter, error);
}

int patches_apply(struct patches *patches, uint64_t address, struct batch *batch, struct error *error)
{
    for (;;) {
        const struct event *patch = NULL;
        if (sorter_peek(patches->sorter, &patches->batch, &patches->offset, &patch, error))
            return -1;
        if (!patch || (uint64_t)patch->time - address >= batch->length)
            return 0;
        struct text bytes = field_text(patch, event_fields(patch));
        memcpy(batch->bytes + ((uint64_t)patch->time - address), bytes.bytes, bytes.length);
        patches->offset += patch->size;
    }
}

void patches_release(struct patches *patches)
{
    sorter_destroy(patches->sorter);
    batch_release(&patches->batch);
    *patches = (struct patches){0};
}
