#include "formats/otf2/read/readahead.h"

#include <stdlib.h>

#include "base/job_queue.h"

enum {
    LANE_LIMIT = 8,
    BLOCKS_PER_JOB = 4,
    JOBS_PER_LANE = 3,
    /* libotf2 holds two chunks of events, and we hold one. */
    CHUNKS_PER_LANE = 3,
};

struct decode_job {
    struct job job;
    struct lane *lane;
    struct decoded_block *blocks; /* allocated on first use */
    size_t count, delivered;
};

/* Lane i of n decodes the locations i, i + n, and so on. Its jobs run one at a time, and the one that
 * is running owns `decoder` and `location`. */
struct lane {
    struct decoder decoder;
    size_t location, step, end;
    size_t blocks_per_job;
    size_t undelivered; /* locations */
    struct job_queue jobs;
    struct decode_job *current; /* collected, and being delivered; or NULL */
};

struct readahead {
    OTF2_EvtReaderCallbacks *callbacks;
    struct lane lanes[LANE_LIMIT];
    size_t count, current;
    size_t locations_left;
};

static void decode_blocks(struct job *job)
{
    struct decode_job *decode = (struct decode_job *)job;
    struct lane *lane = decode->lane;
    decode->count = decode->delivered = 0;
    while (decode->count < lane->blocks_per_job && lane->location < lane->end) {
        struct decoded_block *decoded = &decode->blocks[decode->count++];
        decoder_fill(&lane->decoder, &lane->decoder.registry->locations[lane->location], decoded);
        if (decoded->failed)
            lane->location = lane->end;
        else if (decoded->ends_location)
            lane->location += lane->step;
    }
}

/* The current lane first, since jobs start in order. */
static int keep_lanes_busy(struct readahead *readahead, struct error *error)
{
    for (size_t i = 0; i < readahead->count; i++) {
        struct lane *lane = &readahead->lanes[(readahead->current + i) % readahead->count];
        if (lane->current && lane->current->delivered == lane->current->count)
            lane->current = NULL;
        size_t slots_in_use = lane->jobs.count + (lane->current != NULL);
        if (slots_in_use == lane->jobs.capacity || lane->undelivered == 0)
            continue;
        struct decode_job *decode = job_queue_vacant(&lane->jobs);
        if (!decode->blocks)
            decode->blocks = calloc(lane->blocks_per_job, sizeof *decode->blocks);
        if (!decode->blocks)
            return fail_memory(error);
        decode->lane = lane;
        job_queue_submit_steps(&lane->jobs, NULL, decode_blocks);
    }
    return 0;
}

int readahead_next(struct readahead *readahead, const struct decoded_block **decoded, struct error *error)
{
    if (readahead->locations_left == 0)
        return 0;
    struct lane *lane = &readahead->lanes[readahead->current];
    if (keep_lanes_busy(readahead, error))
        return -1;
    if (!lane->current) {
        lane->current = job_queue_collect(&lane->jobs);
        if (keep_lanes_busy(readahead, error))
            return -1;
    }
    const struct decoded_block *block = *decoded = &lane->current->blocks[lane->current->delivered++];
    if (block->failed) {
        readahead->locations_left = 0;
        *error = block->error;
        return -1;
    }
    if (block->ends_location) {
        readahead->locations_left--;
        lane->undelivered--;
        readahead->current = (readahead->current + 1) % readahead->count;
    }
    return 1;
}

size_t readahead_least_memory(const struct archive *archive)
{
    return CHUNKS_PER_LANE * archive->event_chunk_size + sizeof(struct decoded_block);
}

static size_t count_lanes(const struct archive *archive, const struct run *run)
{
    uint64_t lane_size = CHUNKS_PER_LANE * archive->event_chunk_size +
                         sizeof(struct decoded_block) * BLOCKS_PER_JOB * JOBS_PER_LANE;
    size_t count = (size_t)(run_share(run, SHARE_DECODING) / lane_size);
    if (count > run->threads)
        count = run->threads;
    if (count > LANE_LIMIT)
        count = LANE_LIMIT;
    return count > 0 ? count : 1;
}

struct readahead *readahead_create(const struct archive *archive, const struct registry *registry,
                                   size_t first, size_t end, const struct run *run, struct error *error)
{
    struct readahead *readahead = calloc(1, sizeof *readahead);
    if (!readahead || !(readahead->callbacks = recorder_callbacks())) {
        free(readahead);
        fail_memory(error);
        return NULL;
    }
    readahead->count = count_lanes(archive, run);
    readahead->locations_left = end - first;
    /* Alone, a thread does best to use each block while it is in the cache. */
    bool is_alone = run->threads < 2;
    for (size_t i = 0; i < readahead->count; i++) {
        struct lane *lane = &readahead->lanes[i];
        *lane = (struct lane){
            .decoder = {.archive = archive, .registry = registry, .callbacks = readahead->callbacks},
            .location = first + i,
            .step = readahead->count,
            .end = end,
            .undelivered = (end - first + readahead->count - 1 - i) / readahead->count,
            .blocks_per_job = is_alone ? 1 : BLOCKS_PER_JOB};
        if (job_queue_init(&lane->jobs, run->workers, is_alone ? 1 : JOBS_PER_LANE,
                           sizeof(struct decode_job))) {
            readahead->count = i;
            readahead_destroy(readahead);
            fail_memory(error);
            return NULL;
        }
    }
    return readahead;
}

static void release_decode_job(struct job *job)
{
    struct decode_job *decode = (struct decode_job *)job;
    for (size_t i = 0; decode->blocks && i < decode->lane->blocks_per_job; i++)
        arena_release(&decode->blocks[i].page.arena);
    free(decode->blocks);
}

void readahead_destroy(struct readahead *readahead)
{
    if (!readahead)
        return;
    for (size_t i = 0; i < readahead->count; i++) {
        job_queue_release(&readahead->lanes[i].jobs, release_decode_job);
        decoder_release(&readahead->lanes[i].decoder);
    }
    OTF2_EvtReaderCallbacks_Delete(readahead->callbacks);
    free(readahead);
}
