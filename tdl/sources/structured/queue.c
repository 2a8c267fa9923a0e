#include "tdl/sources/structured/queue.h"

#include <stdlib.h>

#include "base/array.h"

enum { PAUSED_MEMORY = 512 << 10 };

struct queue_block {
    struct queue_block *next;
    struct buffer bytes;
    bool is_held;
    uint64_t offset; /* in the spool, if `spilled` is not 0 */
    size_t spilled;
};

/* An offset in the tail, until that is cut into blocks. */
struct held_place {
    size_t offset;
    struct queue_block *block;
};

void record_queue_hold(struct record_queue *queue)
{
    if (queue->tail.failed || ARRAY_RESERVE(queue->places, queue->place_capacity, queue->place_count + 1))
        queue->tail.failed = true;
    else
        queue->places[queue->place_count++] = (struct held_place){queue->tail.length, NULL};
}

void record_queue_fill(struct record_queue *queue, struct text records)
{
    struct buffer *tail = &queue->tail;
    if (tail->failed)
        return;
    struct held_place place = queue->places[--queue->place_count];
    if (place.block) {
        buffer_append(&place.block->bytes, records.bytes, records.length);
        place.block->is_held = false;
        queue->memory += records.length;
        tail->failed = place.block->bytes.failed;
    } else if (buffer_room(tail, records.length)) {
        char *start = tail->bytes + place.offset;
        memmove(start + records.length, start, tail->length - place.offset);
        memcpy(start, records.bytes, records.length);
        tail->length += records.length;
    }
}

static struct queue_block *add_block(struct record_queue *queue, struct error *error)
{
    struct queue_block *block = calloc(1, sizeof *block);
    if (!block) {
        fail_memory(error);
        return NULL;
    }
    *(queue->first ? &queue->last->next : &queue->first) = block;
    queue->last = block;
    return block;
}

static int spill_block(struct record_queue *queue, struct queue_block *block, struct text records,
                       struct error *error)
{
    if (!queue->spool)
        queue->spool = spool_create(queue->run, error);
    if (!queue->spool || spool_append(queue->spool, records.bytes, records.length, &block->offset, error))
        return -1;
    block->spilled = records.length;
    return 0;
}

static int store_records(struct record_queue *queue, size_t start, size_t end, struct error *error)
{
    if (start == end)
        return 0;
    struct queue_block *block = add_block(queue, error);
    if (!block)
        return -1;
    size_t allowed = queue->is_paused ? PAUSED_MEMORY : run_share(queue->run, SHARE_HELD_RECORDS);
    if (queue->memory + end - start > allowed) {
        if (spill_block(queue, block, (struct text){queue->tail.bytes + start, end - start}, error) == 0)
            return 0;
        if (!queue->is_paused)
            return -1;
        queue->is_full = true;
    }
    buffer_append(&block->bytes, queue->tail.bytes + start, end - start);
    queue->memory += end - start;
    return block->bytes.failed ? fail_memory(error) : 0;
}

static int cut_tail(struct record_queue *queue, struct error *error)
{
    size_t done = 0;
    for (size_t i = 0; i < queue->place_count; i++) {
        struct held_place *place = &queue->places[i];
        if (place->block)
            continue;
        place->block = store_records(queue, done, place->offset, error) ? NULL : add_block(queue, error);
        if (!place->block)
            return -1;
        place->block->is_held = true;
        done = place->offset;
    }
    int status = store_records(queue, done, queue->tail.length, error);
    queue->tail.length = 0;
    return status;
}

static int take_first(struct record_queue *queue, struct buffer *block, struct error *error)
{
    struct queue_block *first = queue->first;
    int status = 0;
    queue->first = first->next;
    queue->memory -= first->bytes.length;
    buffer_release(block);
    *block = first->bytes;
    if (first->spilled && !buffer_room(block, first->spilled))
        status = fail_memory(error);
    else if (first->spilled)
        status = spool_read(queue->spool, first->offset, block->bytes, block->length = first->spilled, error);
    free(first);
    return status ? -1 : 1;
}

int record_queue_take(struct record_queue *queue, struct buffer *block, struct error *error)
{
    if (queue->tail.failed)
        return fail_memory(error);
    if ((queue->place_count || queue->is_paused) && queue->tail.length && cut_tail(queue, error))
        return -1;
    if (queue->is_paused)
        return 0;
    if (queue->first)
        return queue->first->is_held ? 0 : take_first(queue, block, error);
    spool_destroy(queue->spool);
    queue->spool = NULL;
    struct buffer spare = *block;
    *block = queue->tail;
    queue->tail = spare;
    queue->tail.length = 0;
    return block->length > 0;
}

void record_queue_release(struct record_queue *queue)
{
    while (queue->first) {
        struct queue_block *block = queue->first;
        queue->first = block->next;
        buffer_release(&block->bytes);
        free(block);
    }
    buffer_release(&queue->tail);
    free(queue->places);
    spool_destroy(queue->spool);
}
