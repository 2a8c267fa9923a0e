/* Packed records on their way to the machine. A record that encloses others goes before them but may be
 * complete only after them, so the queue can hold its place open. What waits behind that place spills. */
#ifndef TDL_SOURCES_STRUCTURED_QUEUE_H
#define TDL_SOURCES_STRUCTURED_QUEUE_H

#include "base/buffer.h"
#include "io/spool.h"

enum { RECORD_BLOCK_SIZE = 128 << 10 };

/* Zeroed but for the run, it is empty. */
struct record_queue {
    const struct run *run;
    struct buffer tail; /* new records are appended here */
    struct queue_block *first, *last;
    struct held_place *places;
    size_t place_count, place_capacity;
    size_t memory; /* of the blocks */
    struct spool *spool;
    bool is_paused; /* nothing can be taken, and little stays in memory */
    bool is_full;   /* while paused, it has failed to spill; that is no error, but no more should come */
};

/* Holds a place at the end. A lack of memory sets `tail.failed`, here and in the next. */
void record_queue_hold(struct record_queue *queue);
/* Puts records, or nothing, in the place that was held last. */
void record_queue_fill(struct record_queue *queue, struct text records);
/* Replaces `block` with the oldest whole records. Gives 1, 0 if none is ready, or -1. */
MUST_CHECK int record_queue_take(struct record_queue *queue, struct buffer *block, struct error *error);
void record_queue_release(struct record_queue *queue);

#endif
