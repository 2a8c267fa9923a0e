#include "stages/prefetch.h"

#include "base/job_queue.h"
#include "stages/stage.h"

/* A load is enough work to be worth waking a thread. */
enum { LOAD_SIZE = 2, LOADS = 4 };

struct load {
    struct job job;
    struct prefetch *prefetch;
    struct batch batches[LOAD_SIZE];
    size_t count, taken;
    int status; /* of the last pull */
    struct error error;
};

/* One load is handed out while the others are fetched in turn. */
struct prefetch {
    struct stage stage;
    struct job_queue loads;
    struct load *current; /* NULL before the first */
    bool is_over;         /* for the load that is being fetched */
};

static void fetch_load(struct job *job)
{
    struct load *load = (struct load *)job;
    load->count = load->taken = 0;
    struct prefetch *prefetch = load->prefetch;
    struct source *input = prefetch->stage.input;
    while (!prefetch->is_over && load->count < LOAD_SIZE) {
        /* Not source_next, whose checks read the definitions. The consumer's make up for them. */
        load->batches[load->count].length = 0;
        load->status = input->next(input, &load->batches[load->count], &load->error);
        load->count += load->status > 0 && load->batches[load->count].length > 0;
        prefetch->is_over = load->status <= 0;
    }
}

static void submit_load(struct prefetch *prefetch)
{
    struct load *load = job_queue_vacant(&prefetch->loads);
    load->prefetch = prefetch;
    job_queue_submit_steps(&prefetch->loads, NULL, fetch_load);
}

static int prefetch_next(struct source *source, struct batch *batch, struct error *error)
{
    struct prefetch *prefetch = (struct prefetch *)source;
    struct load *load = prefetch->current;
    if (!load || (load->taken == load->count && load->status > 0)) {
        while (!job_queue_is_full(&prefetch->loads))
            submit_load(prefetch);
        load = prefetch->current = job_queue_collect(&prefetch->loads);
    }
    if (load->taken < load->count) {
        batch_swap(batch, &load->batches[load->taken++]);
        return 1;
    }
    if (load->status < 0)
        *error = load->error;
    return load->status;
}

static void release_load(struct job *job)
{
    for (size_t i = 0; i < LOAD_SIZE; i++)
        batch_release(&((struct load *)job)->batches[i]);
}

static void prefetch_release(struct stage *stage)
{
    job_queue_release(&((struct prefetch *)stage)->loads, release_load);
}

struct source *prefetch_events(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct prefetch), prefetch_next, prefetch_release, 0};
    if (!input || !input->run->workers || input->run->threads < 2)
        return input;
    struct prefetch *prefetch = stage_create(&class, input, error);
    if (!prefetch)
        return NULL;
    if (job_queue_init(&prefetch->loads, input->run->workers, LOADS, sizeof(struct load))) {
        source_destroy(&prefetch->stage.source);
        fail_memory(error);
        return NULL;
    }
    return &prefetch->stage.source;
}

struct source *prefetch_if_spare(struct source *input, struct error *error)
{
    return input && run_has_spare_threads(input->run) ? prefetch_events(input, error) : input;
}
