#include "formats/otf2/read/readahead.h"

#include <stdlib.h>

enum {
    LANE_LIMIT = 8,
    BLOCKS_PER_JOB = 4,
    BLOCKS_PER_LANE = 3 * BLOCKS_PER_JOB,
    /* libotf2 holds two chunks of events, and we hold one. */
    CHUNKS_PER_LANE = 3,
};

/* A queue of blocks. */
struct pile {
    struct decoded_block *first, *last;
    size_t count;
};

/* Lane i of n decodes the locations i, i + n, and so on. While it is busy, its job owns all but
 * `ready` and `is_busy`. */
struct lane {
    struct job job;
    struct decoder decoder;
    size_t location, step, end;
    struct pile blank, filled, ready;
    bool is_busy;
};

struct readahead {
    struct workers *workers;
    OTF2_EvtReaderCallbacks *callbacks;
    struct lane lanes[LANE_LIMIT];
    size_t count, current;
    size_t locations_left;
    size_t blocks_per_job;
    struct decoded_block *spare, *lent;
};

static void pile_add(struct pile *pile, struct decoded_block *decoded)
{
    decoded->next = NULL;
    if (pile->count++ > 0)
        pile->last->next = decoded;
    else
        pile->first = decoded;
    pile->last = decoded;
}

static struct decoded_block *pile_take(struct pile *pile)
{
    struct decoded_block *decoded = pile->first;
    pile->first = decoded->next;
    pile->count--;
    return decoded;
}

static void free_blocks(struct decoded_block *decoded)
{
    while (decoded) {
        struct decoded_block *next = decoded->next;
        arena_release(&decoded->page.arena);
        free(decoded);
        decoded = next;
    }
}

static void decode(struct job *job)
{
    struct lane *lane = (struct lane *)job;
    while (lane->blank.count > 0 && lane->location < lane->end) {
        struct decoded_block *decoded = pile_take(&lane->blank);
        decoder_fill(&lane->decoder, &lane->decoder.registry->locations[lane->location], decoded);
        pile_add(&lane->filled, decoded);
        if (decoded->failed)
            lane->location = lane->end;
        else if (decoded->ends_location)
            lane->location += lane->step;
    }
}

static void collect(struct readahead *readahead, struct lane *lane)
{
    workers_wait(readahead->workers, &lane->job);
    lane->is_busy = false;
    while (lane->filled.count > 0)
        pile_add(&lane->ready, pile_take(&lane->filled));
}

static struct decoded_block *blank_block(struct readahead *readahead)
{
    struct decoded_block *decoded = readahead->spare;
    if (!decoded)
        return calloc(1, sizeof *decoded);
    readahead->spare = decoded->next;
    return decoded;
}

static int keep_busy(struct readahead *readahead, struct lane *lane, struct error *error)
{
    if (lane->is_busy && workers_finished(readahead->workers, &lane->job))
        collect(readahead, lane);
    /* Alone, a thread does best to use each block while it is in the cache. */
    size_t enough = readahead->blocks_per_job == 1 ? 1 : BLOCKS_PER_LANE - BLOCKS_PER_JOB;
    if (lane->is_busy || lane->location >= lane->end || lane->ready.count >= enough)
        return 0;
    while (lane->blank.count < readahead->blocks_per_job) {
        struct decoded_block *decoded = blank_block(readahead);
        if (!decoded)
            return fail_memory(error);
        pile_add(&lane->blank, decoded);
    }
    lane->is_busy = true;
    workers_submit(readahead->workers, &lane->job);
    return 0;
}

/* The current lane first, since jobs start in order. */
static int keep_all_busy(struct readahead *readahead, struct error *error)
{
    for (size_t i = 0; i < readahead->count; i++) {
        if (keep_busy(readahead, &readahead->lanes[(readahead->current + i) % readahead->count], error))
            return -1;
    }
    return 0;
}

int readahead_next(struct readahead *readahead, const struct decoded_block **decoded, struct error *error)
{
    if (readahead->lent) {
        readahead->lent->next = readahead->spare;
        readahead->spare = readahead->lent;
        readahead->lent = NULL;
    }
    if (readahead->locations_left == 0)
        return 0;
    struct lane *lane = &readahead->lanes[readahead->current];
    if (keep_all_busy(readahead, error))
        return -1;
    if (lane->ready.count == 0) {
        collect(readahead, lane);
        if (keep_all_busy(readahead, error))
            return -1;
    }
    *decoded = readahead->lent = pile_take(&lane->ready);
    if (readahead->lent->failed) {
        readahead->locations_left = 0;
        *error = readahead->lent->error;
        return -1;
    }
    if (readahead->lent->ends_location) {
        readahead->locations_left--;
        readahead->current = (readahead->current + 1) % readahead->count;
    }
    return 1;
}

static size_t count_lanes(const struct archive *archive)
{
    const struct run *run = archive->run;
    uint64_t lane_size =
        CHUNKS_PER_LANE * archive->event_chunk_size + BLOCKS_PER_LANE * sizeof(struct decoded_block);
    size_t count = (size_t)(run->memory / 8 / lane_size);
    if (count > run->threads)
        count = run->threads;
    if (count > LANE_LIMIT)
        count = LANE_LIMIT;
    return count > 0 ? count : 1;
}

struct readahead *readahead_create(const struct archive *archive, const struct registry *registry,
                                   size_t first, size_t end, struct error *error)
{
    struct readahead *readahead = calloc(1, sizeof *readahead);
    if (!readahead || !(readahead->callbacks = recorder_callbacks())) {
        free(readahead);
        fail_memory(error);
        return NULL;
    }
    readahead->workers = archive->run->workers;
    readahead->count = count_lanes(archive);
    readahead->locations_left = end - first;
    readahead->blocks_per_job = archive->run->threads > 1 ? BLOCKS_PER_JOB : 1;
    for (size_t i = 0; i < readahead->count; i++) {
        readahead->lanes[i] = (struct lane){
            .job.run = decode,
            .decoder = {.archive = archive, .registry = registry, .callbacks = readahead->callbacks},
            .location = first + i,
            .step = readahead->count,
            .end = end};
    }
    return readahead;
}

void readahead_destroy(struct readahead *readahead)
{
    if (!readahead)
        return;
    for (size_t i = 0; i < readahead->count; i++) {
        struct lane *lane = &readahead->lanes[i];
        collect(readahead, lane);
        decoder_release(&lane->decoder);
        free_blocks(lane->blank.first);
        free_blocks(lane->ready.first);
    }
    if (readahead->lent)
        readahead->lent->next = NULL;
    free_blocks(readahead->lent);
    free_blocks(readahead->spare);
    OTF2_EvtReaderCallbacks_Delete(readahead->callbacks);
    free(readahead);
}
