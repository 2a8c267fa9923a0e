#include "stages/prefetch.h"

#include "stages/stage.h"

/* Enough work for a job to be worth waking a thread. */
enum { LOAD_SIZE = 4 };

struct load {
    struct job job;
    struct source *input;
    struct batch batches[LOAD_SIZE];
    size_t count, taken;
    int status; /* of the last pull */
    struct error error;
};

/* One load is handed out while the other is fetched. */
struct prefetch {
    struct stage stage;
    struct load loads[2];
    size_t current;
};

static void fetch(struct job *job)
{
    struct load *load = (struct load *)job;
    load->count = load->taken = 0;
    do {
        load->status = source_next(load->input, &load->batches[load->count], &load->error);
        load->count += load->status > 0 && load->batches[load->count].length > 0;
    } while (load->status > 0 && load->count < LOAD_SIZE);
}

static int next(struct source *source, struct batch *batch, struct error *error)
{
    struct prefetch *prefetch = (struct prefetch *)source;
    struct load *load = &prefetch->loads[prefetch->current];
    if (load->taken == load->count && load->status > 0) {
        struct load *spent = load;
        prefetch->current ^= 1;
        load = &prefetch->loads[prefetch->current];
        workers_wait(source->run->workers, &load->job);
        if (load->status > 0)
            workers_submit(source->run->workers, &spent->job);
    }
    if (load->taken < load->count) {
        batch_swap(batch, &load->batches[load->taken++]);
        return 1;
    }
    if (load->status < 0)
        *error = load->error;
    return load->status;
}

static void release(struct stage *stage)
{
    struct prefetch *prefetch = (struct prefetch *)stage;
    for (size_t i = 0; i < COUNT_OF(prefetch->loads); i++) {
        workers_wait(stage->source.run->workers, &prefetch->loads[i].job);
        for (size_t j = 0; j < LOAD_SIZE; j++)
            batch_release(&prefetch->loads[i].batches[j]);
    }
}

struct source *prefetch_events(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct prefetch), next, release, 0};
    if (!input || !input->run->workers || input->run->threads < 2)
        return input;
    struct prefetch *prefetch = stage_create(&class, input, error);
    if (!prefetch)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(prefetch->loads); i++) {
        prefetch->loads[i].job.run = fetch;
        prefetch->loads[i].input = input;
        prefetch->loads[i].status = 1;
    }
    workers_submit(input->run->workers, &prefetch->loads[1].job);
    return &prefetch->stage.source;
}
