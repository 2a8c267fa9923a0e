#include "base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/date.h"

/* Waking a cpu that has gone idle can take longer than a job, above all in a virtual machine. */
#define POLL_SECONDS 0.002

enum job_state { JOB_FINISHED, JOB_PENDING };

struct workers {
    pthread_mutex_t lock;
    pthread_cond_t submitted, finished;
    struct job *first, *last;
    atomic_uint changes; /* counts what a waiting thread may care about */
    bool stopping, has_poller;
    unsigned count;
    pthread_t threads[];
};

/* This and the next two are called with the lock held. True if there has been a change. */
static bool poll_for_change(struct workers *workers)
{
    unsigned seen = workers->changes;
    pthread_mutex_unlock(&workers->lock);
    double deadline = seconds_now() + POLL_SECONDS;
    while (workers->changes == seen && seconds_now() < deadline)
        sched_yield();
    pthread_mutex_lock(&workers->lock);
    return workers->changes != seen;
}

/* Only one worker polls, so that idle ones cost nothing. */
static void await_submission(struct workers *workers)
{
    bool has_changed = false;
    if (!workers->has_poller) {
        workers->has_poller = true;
        has_changed = poll_for_change(workers);
        workers->has_poller = false;
    }
    if (!has_changed)
        pthread_cond_wait(&workers->submitted, &workers->lock);
}

static void run_first_job(struct workers *workers)
{
    struct job *job = workers->first;
    workers->first = job->next;
    pthread_mutex_unlock(&workers->lock);
    job->run(job);
    pthread_mutex_lock(&workers->lock);
    job->state = JOB_FINISHED;
    workers->changes++;
    pthread_cond_broadcast(&workers->finished);
}

static void *run_worker(void *argument)
{
    struct workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (workers->first || !workers->stopping) {
        if (workers->first)
            run_first_job(workers);
        else
            await_submission(workers);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

static int init_locks(struct workers *workers)
{
    if (pthread_mutex_init(&workers->lock, NULL))
        return -1;
    if (pthread_cond_init(&workers->submitted, NULL) == 0) {
        if (pthread_cond_init(&workers->finished, NULL) == 0)
            return 0;
        pthread_cond_destroy(&workers->submitted);
    }
    pthread_mutex_destroy(&workers->lock);
    return -1;
}

struct workers *workers_create(unsigned threads)
{
    unsigned count = threads ? threads - 1 : 0;
    struct workers *workers = calloc(1, sizeof *workers + count * sizeof(pthread_t));
    if (!workers || init_locks(workers)) {
        free(workers);
        return NULL;
    }

    /* Workers block the signals that ask to stop, which go to the caller's thread. If the system refuses a
     * thread, the others do its share. */
    sigset_t requests;
    sigset_t before;
    sigemptyset(&requests);
    sigaddset(&requests, SIGHUP);
    sigaddset(&requests, SIGINT);
    sigaddset(&requests, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &requests, &before);
    while (workers->count < count &&
           pthread_create(&workers->threads[workers->count], NULL, run_worker, workers) == 0)
        workers->count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    return workers;
}

void workers_destroy(struct workers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    workers->changes++;
    pthread_cond_broadcast(&workers->submitted);
    pthread_mutex_unlock(&workers->lock);
    for (unsigned i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->finished);
    pthread_cond_destroy(&workers->submitted);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

void workers_submit(struct workers *workers, struct job *job)
{
    if (!workers || workers->count == 0) {
        job->state = JOB_FINISHED;
        job->run(job);
        return;
    }
    pthread_mutex_lock(&workers->lock);
    job->state = JOB_PENDING;
    job->next = NULL;
    if (workers->first)
        workers->last->next = job;
    else
        workers->first = job;
    workers->last = job;
    workers->changes++;
    pthread_cond_signal(&workers->submitted);
    pthread_mutex_unlock(&workers->lock);
}

bool workers_finished(struct workers *workers, struct job *job)
{
    if (!workers)
        return true;
    pthread_mutex_lock(&workers->lock);
    bool finished = job->state == JOB_FINISHED;
    pthread_mutex_unlock(&workers->lock);
    return finished;
}

void workers_wait(struct workers *workers, struct job *job)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    while (job->state != JOB_FINISHED) {
        if (workers->first)
            run_first_job(workers);
        else if (!poll_for_change(workers))
            pthread_cond_wait(&workers->finished, &workers->lock);
    }
    pthread_mutex_unlock(&workers->lock);
}
