#include "tdl/sources/library/forks.h"

#include <stdlib.h>

#include "spill/segments.h"
#include "tdl/machine/fork.h"

/* Beyond this, a fork leaves its part to the leader. */
enum { FORK_TABLE_MEMORY = 2 << 20 };
/* Its code, and two batches. */
enum { FORK_MEMORY = 1 << 20 };
/* What a fork does in vain is done again. So forks end once they have failed so much more often than not. */
enum { FAILURE_LEAD = 3 };

enum fork_state { FORK_IDLE, FORK_READS, FORK_DONE, FORK_FAILED };

/* It keeps its part until all earlier ones are settled. */
struct fork {
    struct job job;
    const struct forks *forks;
    struct run run; /* with the findings of this part */
    struct machine *machine;
    size_t part;
    void *opened;
    struct batch batch;
    int status; /* of the latest job, as from parts_feed */
    enum fork_state state;
    uint64_t delivered;
};

/* Part i belongs to fork i modulo `count`. */
struct forks {
    struct machine *leader;
    const struct source_plan *source;
    void *reader;
    size_t part_count, started, settled, failures;
    size_t turn, count;
    struct fork items[];
};

int parts_feed(void *parts, const struct source_plan *source, struct machine *machine, struct error *error)
{
    struct record_block block = {0};
    int status = source->library->next_events(parts, &block, error);
    if (status <= 0)
        return status;
    if (block.begins_process)
        machine_start_process(machine);
    machine->position = (struct position){block.place, 0, false};
    machine_feed(machine, source->records, block.cells, block.cell_count);
    return 1;
}

static void close_part(struct fork *fork)
{
    if (fork->opened)
        fork->forks->source->library->close_parts(fork->opened);
    fork->opened = NULL;
}

/* The leader will meet any error again. */
static void read_batch(struct job *job)
{
    struct fork *fork = (struct fork *)job;
    const struct forks *forks = fork->forks;
    struct error ignored;
    if (!fork->opened)
        fork->opened = forks->source->library->open_parts(forks->reader, fork->part, fork->part + 1,
                                                          &fork->run, &ignored);
    fork->batch.length = 0;
    fork->status = fork->opened ? 1 : -1;
    while (fork->status > 0 && fork->batch.length < fork->machine->batch_limit) {
        int idle = machine_run(fork->machine, &fork->batch, &ignored);
        if (idle)
            fork->status = idle < 0 ? -1 : parts_feed(fork->opened, forks->source, fork->machine, &ignored);
    }
    if (fork->status <= 0)
        close_part(fork);
}

static void submit(struct fork *fork)
{
    fork_catch_up(fork->machine);
    workers_submit(fork->forks->leader->run->workers, &fork->job);
}

static void start_part(struct forks *forks)
{
    struct fork *fork = &forks->items[forks->started % forks->count];
    fork->part = forks->started++;
    fork->delivered = 0;
    fork->run.done = 0;
    fork->run.report = report_create();
    fork->state = fork->run.report ? FORK_READS : FORK_FAILED;
    struct machine *machine = fork->machine;
    memset(machine->unhandled, 0, forks->source->record_count * sizeof *machine->unhandled);
    machine->repeats = (struct repeats){0};
    machine->resume = machine->code;
    machine->steps = 0;
    machine->credit = 0;
    machine_feed(machine, forks->source->records, NULL, 0);
    if (fork->state == FORK_READS)
        submit(fork);
}

static void settle_part(struct forks *forks, struct fork *fork)
{
    struct machine *leader = forks->leader;
    if (fork->state == FORK_DONE) {
        report_add(leader->run->report, fork->run.report);
        leader->run->done += fork->run.done;
        machine_take_credit(leader, fork->machine);
        for (size_t i = 0; i < forks->source->record_count; i++)
            leader->unhandled[i] += fork->machine->unhandled[i];
    }
    forks->failures += fork->state == FORK_FAILED;
    report_destroy(fork->run.report);
    fork->run.report = NULL;
    fork->state = FORK_IDLE;
    forks->settled++;
}

static void wait_for_forks(struct forks *forks)
{
    for (size_t i = 0; i < forks->count; i++)
        workers_wait(forks->leader->run->workers, &forks->items[i].job);
}

static bool take_events(struct fork *fork, struct batch *batch)
{
    workers_wait(fork->forks->leader->run->workers, &fork->job);
    if (fork->status < 0) {
        fork->state = FORK_FAILED;
        return false;
    }
    batch_swap(batch, &fork->batch);
    fork->delivered += batch->length;
    if (fork->status > 0)
        submit(fork);
    else
        fork->state = FORK_DONE;
    return batch->length > 0;
}

struct fork_result forks_next(struct forks *forks, struct batch *batch)
{
    while (forks->settled < forks->part_count) {
        bool is_futile = 2 * forks->failures >= forks->settled + FAILURE_LEAD;
        while (!is_futile && forks->started < forks->part_count &&
               forks->started < forks->settled + forks->count)
            start_part(forks);
        size_t part = forks->settled;
        struct fork *oldest = &forks->items[part % forks->count];
        if (oldest->state == FORK_IDLE) {
            forks->settled = forks->part_count;
            return (struct fork_result){FORKS_GAVE_UP, part, forks->part_count};
        }
        if (oldest->state == FORK_FAILED) {
            wait_for_forks(forks);
            settle_part(forks, oldest);
            return (struct fork_result){FORKS_GAVE_UP, part, part + 1, oldest->delivered};
        }
        if (oldest->state == FORK_DONE) {
            settle_part(forks, oldest);
            continue;
        }
        struct fork *fork = &forks->items[forks->turn++ % forks->count];
        if (fork->state == FORK_READS && take_events(fork, batch))
            return (struct fork_result){FORKS_GAVE_EVENTS, fork->part};
    }
    return (struct fork_result){FORKS_ENDED};
}

static bool init_fork(struct fork *fork, const struct forks *forks, uint32_t first)
{
    run_init(&fork->run);
    fork->run.memory = FORK_TABLE_MEMORY;
    fork->job.run = read_batch;
    fork->forks = forks;
    struct machine *machine = fork->machine = fork_create(forks->leader, first, &fork->run);
    if (!machine)
        return false;
    machine->batch_limit = FIRST_SEGMENT_SIZE;
    machine->unhandled = arena_allocate(&machine->arena, forks->source->record_count * sizeof(uint64_t));
    return machine->unhandled != NULL;
}

struct forks *forks_create(struct machine *leader, const struct source_plan *source, void *reader,
                           struct record_parts parts)
{
    const struct run *run = leader->run;
    uint32_t first = source->records[source->library->definition_kind_count].entry;
    size_t count = run_share(run, SHARE_DECODING) / (parts.memory + FORK_MEMORY);
    count = count < run->threads + 1 ? count : run->threads + 1;
    count = count < parts.count ? count : parts.count;
    if (count < 2 || run->threads < 2 || !fork_is_possible(leader->program, first))
        return NULL;
    struct forks *forks = calloc(1, sizeof *forks + count * sizeof *forks->items);
    if (!forks)
        return NULL;
    *forks = (struct forks){leader, source, reader, parts.count, .count = count};
    for (size_t i = 0; i < count; i++) {
        if (!init_fork(&forks->items[i], forks, first)) {
            forks_destroy(forks);
            return NULL;
        }
    }
    return forks;
}

void forks_destroy(struct forks *forks)
{
    if (!forks)
        return;
    wait_for_forks(forks);
    for (struct fork *fork = forks->items; fork < forks->items + forks->count; fork++) {
        close_part(fork);
        machine_destroy(fork->machine);
        report_destroy(fork->run.report);
        batch_release(&fork->batch);
    }
    free(forks);
}
