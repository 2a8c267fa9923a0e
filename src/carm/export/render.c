/* The workers take turns at each output, instead of handing their text to one thread through a job_queue.
 * Writing is 54% of this phase (40 of 73 ms for 83 MB of windows), so with a single writer it could never
 * use more than two cores. */
#include "carm/export/render.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/number.h"

/* Chunks are taken together until they hold this much. */
enum { PIECE_SIZE = 48 << 10 };

/* Consecutive chunks, which one worker renders. */
struct piece {
    struct chunk_place first;
    size_t count;
    uint64_t number;
};

struct schedule {
    const struct rendering *rendering;
    pthread_mutex_t lock;
    pthread_cond_t turn_taken;
    struct chunk_place next;
    uint64_t next_number;
    uint64_t turns[METRIC_COUNT]; /* the piece that each output takes next */
    struct error *error;
    bool failed;
};

struct renderer {
    struct job job;
    struct schedule *schedule;
    struct buffer scratch, buffers[METRIC_COUNT];
    struct error error;
};

char *print_row_name(char *out, const struct analysis_row *row)
{
    out = print_unsigned(out, row->application);
    *out++ = '.';
    out = print_unsigned(out, row->task);
    *out++ = '.';
    return print_unsigned(out, row->thread);
}

static bool claim_piece(struct schedule *schedule, struct piece *piece)
{
    const struct analysis *analysis = schedule->rendering->analysis;
    const struct buckets *buckets = &analysis->store->buckets;
    pthread_mutex_lock(&schedule->lock);
    *piece = (struct piece){.first = schedule->next, .number = schedule->next_number++};
    size_t size = 0;
    for (; !schedule->failed && size < PIECE_SIZE && schedule->next.row < buckets->count; piece->count++) {
        size += buckets_chunk_size(buckets, schedule->next.row, schedule->next.chunk);
        store_advance(analysis->store, &schedule->next);
    }
    pthread_mutex_unlock(&schedule->lock);
    atomic_fetch_add(&analysis->run->done, piece->count);
    return piece->count > 0;
}

static int format_piece(struct renderer *renderer, const struct piece *piece)
{
    const struct rendering *rendering = renderer->schedule->rendering;
    const struct burst_store *store = rendering->analysis->store;
    struct chunk_place place = piece->first;
    for (size_t i = 0; i < piece->count; i++, store_advance(store, &place)) {
        struct text records;
        if (buckets_read(&store->buckets, place.row, place.chunk, &renderer->scratch, &records,
                         &renderer->error))
            return -1;
        rendering->format(rendering, place.row, records, renderer->buffers);
    }
    return 0;
}

/* False if the rendering has failed meanwhile. An earlier piece is always being worked on. */
static bool await_turn(struct schedule *schedule, size_t output, uint64_t number)
{
    pthread_mutex_lock(&schedule->lock);
    while (!schedule->failed && schedule->turns[output] != number)
        pthread_cond_wait(&schedule->turn_taken, &schedule->lock);
    bool failed = schedule->failed;
    pthread_mutex_unlock(&schedule->lock);
    return !failed;
}

static int write_piece(struct renderer *renderer, const struct piece *piece)
{
    struct schedule *schedule = renderer->schedule;
    for (size_t i = 0; i < METRIC_COUNT; i++) {
        struct output *output = schedule->rendering->outputs[i];
        struct buffer *buffer = &renderer->buffers[i];
        if (buffer->failed)
            return fail_memory(&renderer->error);
        if (!output || !await_turn(schedule, i, piece->number))
            continue;
        output_write(output, buffer->bytes, buffer->length);
        if (output_check(output, &renderer->error))
            return -1;
        buffer->length = 0;
        pthread_mutex_lock(&schedule->lock);
        schedule->turns[i]++;
        pthread_cond_broadcast(&schedule->turn_taken);
        pthread_mutex_unlock(&schedule->lock);
    }
    return 0;
}

static void give_up(struct schedule *schedule, const struct error *error)
{
    pthread_mutex_lock(&schedule->lock);
    if (!schedule->failed)
        *schedule->error = *error;
    schedule->failed = true;
    pthread_cond_broadcast(&schedule->turn_taken);
    pthread_mutex_unlock(&schedule->lock);
}

static void run_renderer(struct job *job)
{
    struct renderer *renderer = (struct renderer *)job;
    struct piece piece;
    while (claim_piece(renderer->schedule, &piece)) {
        if (format_piece(renderer, &piece) || write_piece(renderer, &piece))
            give_up(renderer->schedule, &renderer->error);
    }
    buffer_release(&renderer->scratch);
    for (size_t i = 0; i < METRIC_COUNT; i++)
        buffer_release(&renderer->buffers[i]);
}

/* So that a full disk shows now, before the caller commits anything else. */
static int close_outputs(const struct rendering *rendering, struct error *error)
{
    for (size_t i = 0; i < METRIC_COUNT; i++) {
        if (!rendering->outputs[i])
            continue;
        output_close(rendering->outputs[i]);
        if (output_check(rendering->outputs[i], error))
            return -1;
    }
    return 0;
}

int render(const struct rendering *rendering, struct error *error)
{
    struct run *run = rendering->analysis->run;
    size_t count = run->workers && run->threads > 1 ? run->threads : 1;
    count = count < METRIC_COUNT ? count : METRIC_COUNT;
    struct renderer *renderers = calloc(count, sizeof *renderers);
    if (!renderers)
        return fail_memory(error);

    struct schedule schedule = {
        .rendering = rendering,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_taken = PTHREAD_COND_INITIALIZER,
        .error = error,
    };
    const struct buckets *buckets = &rendering->analysis->store->buckets;
    uint64_t chunk_count = 0;
    for (uint32_t row = 0; row < buckets->count; row++)
        chunk_count += buckets_chunk_count(buckets, row);
    run_begin_phase(run, "writing", chunk_count);
    for (size_t i = 0; i < count; i++) {
        renderers[i].job.run = run_renderer;
        renderers[i].schedule = &schedule;
        workers_submit(run->workers, &renderers[i].job);
    }
    for (size_t i = 0; i < count; i++)
        workers_wait(run->workers, &renderers[i].job);

    free(renderers);
    pthread_cond_destroy(&schedule.turn_taken);
    pthread_mutex_destroy(&schedule.lock);
    return schedule.failed ? -1 : close_outputs(rendering, error);
}
