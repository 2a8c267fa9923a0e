/* A pool of threads. The caller counts as one of them: while it waits, it runs queued jobs. */
#ifndef BASE_WORKERS_H
#define BASE_WORKERS_H

#include <stdbool.h>

/* Embed a job first in the struct that holds its data. Only its two steps are the owner's to set, and either
 * may be NULL. */
struct job {
    void (*run)(struct job *job);    /* beside any other; it must not wait for a job that has a `finish` */
    void (*finish)(struct job *job); /* then, once the job before it has finished */
    struct job *next, *follower;
    const void *thread;
    int state;
    bool is_blocked;
};

struct workers;

/* Starts `threads` - 1 threads. NULL when memory runs out. */
struct workers *workers_create(unsigned threads);
void workers_destroy(struct workers *workers);

/* Jobs start in the order of submission. With a NULL pool, or one thread, the job runs at once. */
void workers_submit(struct workers *workers, struct job *job);
/* The same for a job that finishes after `before`, which may be NULL. */
void workers_submit_after(struct workers *workers, struct job *job, struct job *before);
bool workers_finished(struct workers *workers, struct job *job);
/* Returns at once for a zeroed or finished job. Wait for every job before freeing it, and for those before it
 * first. */
void workers_wait(struct workers *workers, struct job *job);

#endif
