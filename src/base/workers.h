/* A pool of threads. The caller counts as one of them: while it waits, it runs queued jobs. */
#ifndef BASE_WORKERS_H
#define BASE_WORKERS_H

#include <stdbool.h>

/* Embed a job first in the struct that holds its data. Only `run` is the owner's to set. */
struct job {
    void (*run)(struct job *job);
    struct job *next;
    int state;
};

struct workers;

/* Starts `threads` - 1 threads. NULL when memory runs out. */
struct workers *workers_create(unsigned threads);
void workers_destroy(struct workers *workers);

/* Jobs start in the order of submission. With a NULL pool, or one thread, the job runs at once. */
void workers_submit(struct workers *workers, struct job *job);
bool workers_finished(struct workers *workers, struct job *job);
/* Returns at once for a zeroed or finished job. Wait for every job before freeing it. */
void workers_wait(struct workers *workers, struct job *job);

#endif
