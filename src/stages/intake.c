#include "stages/intake.h"

#include "base/job_queue.h"

enum { HANDOVERS = 8 };

/* The stages pull their batches from `relay`, in place of `foot`. */
struct intake {
    struct source relay;
    struct mixing mixing;
    struct batch *offered;
    struct source *foot, *top;
    struct sorter *sorter;
};

struct handover {
    struct job job;
    struct intake *intake;
    struct batch batch;
    uint32_t part;
    int status;
    struct error error;
};

/* The stages see the definitions as they were at the end of their batch, as on one thread. */
struct handovers {
    struct watcher watcher;
    struct job_queue queue;
    bool may_run;
};

static int add_batches(struct source *input, const struct source *foot, struct sorter *sorter,
                       struct error *error)
{
    struct batch batch = {0};
    int status = 1;
    while (status > 0) {
        status = source_next(input, &batch, error);
        if (status > 0 && sorter_add_of_part(sorter, &batch, mixing_part(foot->mixing), error))
            status = -1;
    }
    batch_release(&batch);
    return status;
}

static int relay_next(struct source *source, struct batch *batch, struct error *error)
{
    (void)error;
    struct batch *offered = ((struct intake *)source)->offered;
    if (offered)
        batch_swap(batch, offered);
    return offered != NULL;
}

static void pass_stages(struct job *job)
{
    struct handover *handover = (struct handover *)job;
    struct intake *intake = handover->intake;
    struct batch offered = handover->batch;
    handover->batch = (struct batch){0};
    intake->offered = &offered;
    intake->mixing.part = handover->part;
    bool failed = source_next(intake->top, &handover->batch, &handover->error) < 0 ||
                  sorter_add_of_part(intake->sorter, &handover->batch, handover->part, &handover->error);
    handover->status = failed ? -1 : 0;
    intake->offered = NULL;
    batch_release(&offered);
}

static void wait_for_stages(struct watcher *watcher)
{
    struct handovers *handovers = (struct handovers *)watcher;
    if (handovers->may_run)
        job_queue_wait(&handovers->queue);
    handovers->may_run = false;
}

static int collect_handover(struct job_queue *queue, struct error *error)
{
    const struct handover *handover = job_queue_collect(queue);
    if (handover->status)
        *error = handover->error;
    return handover->status;
}

static int hand_over(struct intake *intake, struct handovers *handovers, struct error *error)
{
    struct job_queue *queue = &handovers->queue;
    for (;;) {
        if (job_queue_is_full(queue) && collect_handover(queue, error))
            return -1;
        struct handover *handover = job_queue_vacant(queue);
        int status = source_next(intake->foot, &handover->batch, error);
        while (status == 0 && queue->count)
            status = collect_handover(queue, error);
        if (status <= 0)
            return status;
        handover->intake = intake;
        handover->part = mixing_part(intake->foot->mixing);
        handovers->may_run = true;
        job_queue_submit_steps(queue, NULL, pass_stages);
    }
}

static void release_handover(struct job *job)
{
    batch_release(&((struct handover *)job)->batch);
}

static int add_through_worker(struct source *input, struct sorter *sorter, struct error *error)
{
    struct source *foot = *input->foot;
    struct intake intake = {.relay = {.next = relay_next,
                                      .definitions = foot->definitions,
                                      .run = foot->run,
                                      .mixing = &intake.mixing},
                            .foot = foot,
                            .top = input,
                            .sorter = sorter};
    struct handovers handovers = {.watcher = {wait_for_stages}};
    if (job_queue_init(&handovers.queue, foot->run->workers, HANDOVERS, sizeof(struct handover)))
        return fail_memory(error);
    *input->foot = &intake.relay;
    definitions_watch(foot->definitions, &handovers.watcher);
    int status = hand_over(&intake, &handovers, error);
    job_queue_release(&handovers.queue, release_handover);
    definitions_unwatch(foot->definitions, &handovers.watcher);
    if (status == 0)
        status = add_batches(input, &intake.relay, sorter, error);
    source_end_assertions(&intake.relay);
    *input->foot = foot;
    return status;
}

int take_into_sorter(struct source *input, struct sorter *sorter, struct error *error)
{
    struct source *foot = input->foot ? *input->foot : input;
    if (foot->mixing)
        foot->mixing->is_allowed = true;
    return input->foot && run_has_spare_threads(input->run) ? add_through_worker(input, sorter, error)
                                                            : add_batches(input, foot, sorter, error);
}
