#include "base/job_queue.h"

#include <stdlib.h>

/* `position` counts from the oldest job. */
static struct job *job_at(const struct job_queue *queue, size_t position)
{
    return (struct job *)(queue->slots + (queue->oldest + position) % queue->capacity * queue->job_size);
}

int job_queue_init(struct job_queue *queue, struct workers *workers, size_t capacity, size_t job_size)
{
    char *slots = calloc(capacity, job_size);
    if (!slots)
        return -1;
    *queue =
        (struct job_queue){.workers = workers, .slots = slots, .job_size = job_size, .capacity = capacity};
    return 0;
}

void job_queue_release(struct job_queue *queue, void (*release)(struct job *job))
{
    job_queue_wait(queue);
    for (size_t i = 0; i < queue->capacity; i++)
        release(job_at(queue, i));
    free(queue->slots);
    *queue = (struct job_queue){0};
}

void *job_queue_vacant(const struct job_queue *queue)
{
    return job_at(queue, queue->count);
}

void job_queue_submit(struct job_queue *queue, void (*run)(struct job *job))
{
    job_queue_submit_steps(queue, run, NULL);
}

void job_queue_submit_steps(struct job_queue *queue, void (*run)(struct job *job),
                            void (*finish)(struct job *job))
{
    struct job *before = finish && queue->count ? job_at(queue, queue->count - 1) : NULL;
    struct job *job = job_at(queue, queue->count++);
    job->run = run;
    job->finish = finish;
    workers_submit_after(queue->workers, job, before);
}

void *job_queue_collect(struct job_queue *queue)
{
    if (queue->count == 0)
        return NULL;
    struct job *job = job_at(queue, 0);
    workers_wait(queue->workers, job);
    queue->oldest = (queue->oldest + 1) % queue->capacity;
    queue->count--;
    return job;
}

void job_queue_wait(const struct job_queue *queue)
{
    for (size_t i = 0; i < queue->count; i++)
        workers_wait(queue->workers, job_at(queue, i));
}
