#include "tdl/sources/structured/walk.h"

enum { BLOCKS_AHEAD = 6, EARLY_BLOCKS = 16 };

int walk_open(struct walk *walk, struct structure_request request, struct error *error)
{
    const struct structure_kind *kind = request.source->declaration->source->structure;
    /* The reader of a folder has a process of its own. */
    bool is_ahead = request.run->threads > 1 && !kind->files;
    if (job_queue_init(&walk->jobs, is_ahead ? request.run->workers : NULL, is_ahead ? BLOCKS_AHEAD : 1,
                       sizeof(struct walked)))
        return fail_memory(error);
    extractor_init(&walk->extractor, request.source, request.run);
    request.extractor = &walk->extractor;
    walk->keeps_going = request.run->keep_going;
    walk->stop = WALK_GOES_ON;
    walk->reader = kind->open(&request, error);
    return walk->reader ? 0 : -1;
}

static void release_walked(struct job *job)
{
    buffer_release(&((struct walked *)job)->bytes);
}

void walk_release(struct walk *walk)
{
    workers_wait(walk->jobs.workers, &walk->early);
    job_queue_release(&walk->jobs, release_walked);
    if (walk->reader)
        walk->reader->destroy(walk->reader);
    extractor_release(&walk->extractor);
}

static enum walk_status tell_stop(struct walk *walk, struct walked *walked)
{
    enum walk_status stop = walk->stop;
    walked->error = walk->cause;
    if (stop == WALK_ENDED || stop == WALK_FAILED)
        return stop;
    walk->stop = stop == WALK_LOST_REST ? WALK_ENDED : WALK_GOES_ON;
    if (stop == WALK_WOULD_WAIT)
        return stop;
    struct text path = extractor_path(&walk->extractor);
    walked->position = walk->extractor.position;
    walked->bytes.length = 0;
    buffer_append(&walked->bytes, path.bytes, path.length);
    if (stop == WALK_LOST_REST)
        extractor_abandon(&walk->extractor, 0);
    walk->is_over = !walk->keeps_going;
    return stop;
}

static enum walk_status walk_on(struct walk *walk, struct walked *walked)
{
    for (;;) {
        int taken = record_queue_take(&walk->extractor.queue, &walked->bytes, &walked->error);
        if (taken)
            return taken < 0 ? WALK_FAILED : WALK_GOES_ON;
        if (walk->stop != WALK_GOES_ON)
            return tell_stop(walk, walked);
        walk->stop = walk->reader->walk(walk->reader, walked->may_wait, &walk->cause);
    }
}

static void fetch_walked(struct job *job)
{
    struct walked *walked = (struct walked *)job;
    struct walk *walk = walked->walk;
    walked->status = walk->is_over ? WALK_ENDED : walk_on(walk, walked);
    walk->is_over |= walked->status == WALK_ENDED || walked->status == WALK_FAILED;
}

static void submit_walk(struct walk *walk, bool may_wait)
{
    struct walked *walked = job_queue_vacant(&walk->jobs);
    walked->walk = walk;
    walked->may_wait = may_wait;
    job_queue_submit_steps(&walk->jobs, NULL, fetch_walked);
}

/* With --keep-going, an input reports damage by itself, and would do so out of turn. */
size_t walk_early_count(const struct run *run, const struct structure_kind *kind)
{
    /* A query keeps only one thread busy. */
    unsigned busy = kind->has_queries ? 1 : BUSY_THREADS;
    size_t spare = run->threads > busy && !run->keep_going ? run->threads - busy : 0;
    return spare < EARLY_WALK_LIMIT ? spare : EARLY_WALK_LIMIT;
}

static bool may_go_further(const struct walk *walk)
{
    return walk->stop == WALK_GOES_ON && !walk->extractor.queue.is_full;
}

static void walk_further(struct job *job)
{
    struct walk *walk = (struct walk *)job;
    for (int i = 0; i < EARLY_BLOCKS && may_go_further(walk); i++) {
        walk->stop = walk->reader->walk(walk->reader, false, &walk->cause);
        if (walk->stop == WALK_GOES_ON && record_queue_take(&walk->extractor.queue, NULL, &walk->cause))
            walk->stop = WALK_FAILED;
    }
}

bool walk_early(struct walk *walk)
{
    if (!workers_finished(walk->jobs.workers, &walk->early))
        return true;
    if (!may_go_further(walk))
        return false;
    walk->extractor.queue.is_paused = true;
    walk->early.finish = walk_further;
    workers_submit(walk->jobs.workers, &walk->early);
    return true;
}

/* A job waits for a pipe only while the caller waits for that job, since nothing could stop it. */
const struct walked *walk_next(struct walk *walk, bool may_wait)
{
    if (walk->early.finish) {
        workers_wait(walk->jobs.workers, &walk->early);
        walk->early.finish = NULL;
        walk->extractor.queue.is_paused = false;
    }
    while (!job_queue_is_full(&walk->jobs))
        submit_walk(walk, false);
    const struct walked *walked = job_queue_collect(&walk->jobs);
    while (walked->status == WALK_WOULD_WAIT && (may_wait || walk->jobs.count)) {
        if (walk->jobs.count == 0)
            submit_walk(walk, true);
        walked = job_queue_collect(&walk->jobs);
    }
    return walked;
}
