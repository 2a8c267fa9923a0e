#include "tdl/machine/deferred.h"

#include <stdlib.h>

#include "tdl/sources/structured/object.h"
#include "tdl/sources/structured/queue.h"

/* Packed before each record's cells. */
struct deferred_head {
    const struct record_plan *plan;
    const char *path;
    struct position position;
};

struct deferred {
    struct record_queue queue; /* its first place is held until the replay */
    const char *file;          /* a lasting copy of the latest record's */
    struct buffer block;
    size_t unpacked; /* of the block */
    struct scratch cells;
};

static struct deferred *create_deferred(const struct run *run)
{
    struct deferred *deferred = malloc(sizeof *deferred);
    if (deferred) {
        *deferred = (struct deferred){.queue.run = run, .file = ""};
        record_queue_hold(&deferred->queue);
    }
    return deferred;
}

int deferred_add(struct machine *machine)
{
    if (!machine->deferred)
        machine->deferred = create_deferred(machine->run);
    struct deferred *deferred = machine->deferred;
    if (deferred && strcmp(deferred->file, machine->position.file) != 0)
        deferred->file = arena_copy(&machine->arena, text_of(machine->position.file));
    if (!deferred || !deferred->file)
        return fail_memory(machine->error);

    struct buffer *tail = &deferred->queue.tail;
    struct deferred_head head;
    memset(&head, 0, sizeof head);
    head.plan = &machine->plans[machine->record->length];
    head.path = machine->path ? deferred->file : NULL;
    head.position = machine->position;
    head.position.file = deferred->file;
    buffer_append(tail, &head, sizeof head);
    for (uint32_t i = 0; i < head.plan->cell_count; i++) {
        const struct cell *cell = &machine->record[1 + i];
        pack_cell(tail, cell);
        for (size_t j = 0; cell->kind == CELL_LIST && j < cell->length * head.plan->list_widths[i]; j++)
            pack_cell(tail, &cell->items[j]);
    }
    /* Nothing can be taken yet, but the attempt stores the tail. */
    return tail->length < RECORD_BLOCK_SIZE
               ? 0
               : record_queue_take(&deferred->queue, &deferred->block, machine->error);
}

int deferred_replay(struct machine *machine, struct error *error)
{
    struct deferred *deferred = machine->deferred;
    if (!deferred)
        return 0;
    if (!machine->replaying)
        record_queue_fill(&deferred->queue, text_of(""));
    while (deferred->unpacked == deferred->block.length) {
        int status = record_queue_take(&deferred->queue, &deferred->block, error);
        if (status <= 0)
            return status;
        deferred->unpacked = 0;
    }
    struct deferred_head head;
    const char *at = deferred->block.bytes + deferred->unpacked;
    memcpy(&head, at, sizeof head);
    scratch_rewind(&deferred->cells, 0);
    struct cell *cells = scratch_take(&deferred->cells, (1 + head.plan->cell_count) * sizeof *cells);
    at = cells ? unpack_fields(head.plan, at + sizeof head, cells + 1, &deferred->cells) : NULL;
    if (!at)
        return fail_memory(error);
    deferred->unpacked = (size_t)(at - deferred->block.bytes);
    cells[0] = (struct cell){0};
    machine->position = head.position;
    machine->position_base = head.position.number;
    machine->path = head.path;
    machine_feed(machine, head.plan, cells, 1 + head.plan->cell_count);
    return 1;
}

void deferred_destroy(struct deferred *deferred)
{
    if (!deferred)
        return;
    record_queue_release(&deferred->queue);
    buffer_release(&deferred->block);
    scratch_release(&deferred->cells);
    free(deferred);
}
