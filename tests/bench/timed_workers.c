/* Stands in for src/base/workers.c, to measure how much of a run must go in order. Every job runs at once, on
 * the one thread, but by a clock of its own: as if it had a free core, and started as soon as it might. The
 * caller's clock at the end is then the longest chain of work. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/workers.h"

/* A job's `state` is when it ends, in microseconds. */
#define MICROSECOND 1e-6

struct workers {
    bool is_first;
};

static double now, processor_time;

static void advance_clock(void)
{
    struct timespec spent;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    double seconds = (double)spent.tv_sec + (double)spent.tv_nsec * 1e-9;
    now += seconds - processor_time;
    processor_time = seconds;
}

struct workers *workers_create(unsigned threads)
{
    static unsigned count;
    (void)threads;
    struct workers *workers = malloc(sizeof *workers);
    if (workers)
        workers->is_first = count++ == 0;
    return workers;
}

void workers_destroy(struct workers *workers)
{
    advance_clock();
    if (workers && workers->is_first)
        (void)fprintf(stderr, "in order: %.4f of %.4f s\n", now, processor_time);
    free(workers);
}

void workers_submit(struct workers *workers, struct job *job)
{
    workers_submit_after(workers, job, NULL);
}

void workers_submit_after(struct workers *workers, struct job *job, struct job *before)
{
    advance_clock();
    double submitted = now;
    if (job->run)
        job->run(job);
    if (before)
        workers_wait(workers, before);
    if (job->finish)
        job->finish(job);
    advance_clock();
    job->state = (int)(now / MICROSECOND);
    now = workers ? submitted : now;
}

bool workers_finished(struct workers *workers, struct job *job)
{
    (void)workers;
    advance_clock();
    return job->state * MICROSECOND <= now;
}

void workers_wait(struct workers *workers, struct job *job)
{
    if (!workers_finished(workers, job))
        now = job->state * MICROSECOND;
}
