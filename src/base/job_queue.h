/* A bounded queue of jobs that run on the workers and are collected in the order of their submission.
 * The jobs are a ring of slots that are used again and again, so each can keep its buffers. */
#ifndef BASE_JOB_QUEUE_H
#define BASE_JOB_QUEUE_H

#include <stddef.h>

#include "base/compiler.h"
#include "base/workers.h"

/* Only one thread at a time may use a queue. */
struct job_queue {
    struct workers *workers;
    char *slots;
    size_t job_size, capacity;
    size_t oldest, count; /* of the jobs that are submitted and not yet collected */
};

/* Makes `capacity` zeroed jobs, each a struct that starts with a `struct job`. -1 when memory runs out. */
MUST_CHECK int job_queue_init(struct job_queue *queue, struct workers *workers, size_t capacity,
                              size_t job_size);
/* Waits for every job, and calls `release` for every slot, used or not. Accepts a zeroed queue. */
void job_queue_release(struct job_queue *queue, void (*release)(struct job *job));

static inline bool job_queue_is_full(const struct job_queue *queue)
{
    return queue->count == queue->capacity;
}

/* The slot to fill for the next submission. The queue must not be full. */
void *job_queue_vacant(const struct job_queue *queue);
void job_queue_submit(struct job_queue *queue, void (*run)(struct job *job));
/* The jobs' `finish` steps run one at a time, in the order of submission. `run` may be NULL. */
void job_queue_submit_steps(struct job_queue *queue, void (*run)(struct job *job),
                            void (*finish)(struct job *job));
/* Waits for the oldest job and removes it; NULL if there is none. Its slot is the last of the free ones
 * to be vacant again. */
void *job_queue_collect(struct job_queue *queue);
/* Waits for every job, and leaves them in the queue. */
void job_queue_wait(const struct job_queue *queue);

#endif
