#include "base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/date.h"

/* Waking a cpu that has gone idle can take longer than a job, above all in a virtual machine. So a thread
 * polls before it sleeps, but only for time that jobs have earned: a trickle of small ones earns next to
 * none. */
#define POLL_SECONDS 0.002
#define POLL_SHARE 0.5

enum { LOOK_AHEAD = 8 };

enum job_state { JOB_FINISHED, JOB_TO_RUN, JOB_AWAITS_TURN, JOB_TO_FINISH };

struct workers {
    pthread_mutex_t lock;
    pthread_cond_t submitted, changed; /* for idle workers, and for threads that wait for a job */
    struct job *first, *last;
    atomic_uint changes; /* counts what a waiting thread may care about */
    double poll_seconds;
    bool stopping, has_poller;
    unsigned count;
    pthread_t threads[];
};

static _Thread_local unsigned job_depth;

/* Up to run_worker, these are called with the lock held. True if there has been a change. */
static bool poll_for_change(struct workers *workers)
{
    unsigned seen = workers->changes;
    double allowed = workers->poll_seconds, start = seconds_now();
    workers->poll_seconds = 0;
    pthread_mutex_unlock(&workers->lock);
    double spent = 0;
    while (workers->changes == seen && spent < allowed) {
        sched_yield();
        spent = seconds_now() - start;
    }
    pthread_mutex_lock(&workers->lock);
    workers->poll_seconds += spent < allowed ? allowed - spent : 0;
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

static void announce_change(struct workers *workers)
{
    workers->changes++;
    pthread_cond_broadcast(&workers->changed);
}

/* A step in order goes first: all later ones wait for it, and its data is in this core's cache. */
static void queue_step(struct workers *workers, struct job *job, enum job_state state)
{
    job->state = state;
    job->next = state == JOB_TO_FINISH ? workers->first : NULL;
    if (!job->next && workers->first)
        workers->last->next = job;
    else
        workers->first = job;
    if (!job->next)
        workers->last = job;
    announce_change(workers);
    pthread_cond_signal(&workers->submitted);
}

static void await_turn(struct workers *workers, struct job *job)
{
    if (job->is_blocked)
        job->state = JOB_AWAITS_TURN;
    else
        queue_step(workers, job, JOB_TO_FINISH);
}

/* Within a job, another's `finish` might wait for the very job that it interrupts. */
static bool may_take(const struct job *job, const struct job *awaited)
{
    return job_depth == 0 || job->state != JOB_TO_FINISH || job == awaited;
}

/* A job's buffers are in the cache of the thread that ran it last, and fetching them from another core's can
 * take as long as the work. So a thread looks a little way for one of its own. */
static struct job *take_step(struct workers *workers, const struct job *awaited)
{
    struct job *job = NULL, *before = NULL;
    unsigned looked = 0;
    for (struct job *next = workers->first, *last = NULL; next && looked < LOOK_AHEAD;
         last = next, next = next->next) {
        if (!may_take(next, awaited))
            continue;
        bool is_own = next->thread == &job_depth;
        if (looked++ == 0 || is_own) {
            job = next;
            before = last;
        }
        if (is_own || next->state == JOB_TO_FINISH)
            break;
    }
    if (!job)
        return NULL;
    *(before ? &before->next : &workers->first) = job->next;
    if (!job->next)
        workers->last = before;
    return job;
}

static void run_step(struct workers *workers, struct job *job)
{
    void (*step)(struct job *) = job->state == JOB_TO_RUN ? job->run : job->finish;
    job->thread = &job_depth;
    pthread_mutex_unlock(&workers->lock);
    double start = seconds_now();
    job_depth++;
    step(job);
    job_depth--;
    double earned = (seconds_now() - start) * POLL_SHARE;
    pthread_mutex_lock(&workers->lock);
    earned += workers->poll_seconds;
    workers->poll_seconds = earned < POLL_SECONDS ? earned : POLL_SECONDS;
    if (job->state == JOB_TO_RUN && job->finish) {
        await_turn(workers, job);
        return;
    }
    job->state = JOB_FINISHED;
    announce_change(workers);
    if (!job->follower)
        return;
    job->follower->is_blocked = false;
    if (job->follower->state == JOB_AWAITS_TURN)
        queue_step(workers, job->follower, JOB_TO_FINISH);
}

static void *run_worker(void *argument)
{
    struct workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (workers->first || !workers->stopping) {
        if (workers->first)
            run_step(workers, take_step(workers, NULL));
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
        if (pthread_cond_init(&workers->changed, NULL) == 0)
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
    pthread_cond_destroy(&workers->changed);
    pthread_cond_destroy(&workers->submitted);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

void workers_submit(struct workers *workers, struct job *job)
{
    workers_submit_after(workers, job, NULL);
}

void workers_submit_after(struct workers *workers, struct job *job, struct job *before)
{
    if (!workers || workers->count == 0) {
        job->state = JOB_FINISHED;
        if (job->run)
            job->run(job);
        if (job->finish)
            job->finish(job);
        return;
    }
    pthread_mutex_lock(&workers->lock);
    job->follower = NULL;
    job->is_blocked = before && before->state != JOB_FINISHED;
    if (job->is_blocked)
        before->follower = job;
    if (job->run)
        queue_step(workers, job, JOB_TO_RUN);
    else
        await_turn(workers, job);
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
        struct job *step = take_step(workers, job);
        if (step)
            run_step(workers, step);
        else if (!poll_for_change(workers))
            pthread_cond_wait(&workers->changed, &workers->lock);
    }
    pthread_mutex_unlock(&workers->lock);
}
