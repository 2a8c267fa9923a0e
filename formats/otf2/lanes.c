#include "formats/otf2/lanes.h"

#include <stdlib.h>

enum {
    LANE_LIMIT = 8,
    SHEETS_PER_JOB = 4,
    SHEETS_PER_LANE = 3 * SHEETS_PER_JOB,
    /* libotf2 holds two chunks of events, and we hold one. */
    CHUNKS_PER_LANE = 3,
};

/* A queue of sheets. */
struct pile {
    struct sheet *first, *last;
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

struct lanes {
    struct workers *workers;
    OTF2_EvtReaderCallbacks *callbacks;
    struct lane lanes[LANE_LIMIT];
    size_t count, current;
    size_t locations_left;
    size_t sheets_per_job;
    struct sheet *spare, *lent;
};

static void pile_add(struct pile *pile, struct sheet *sheet)
{
    sheet->next = NULL;
    if (pile->count++ > 0)
        pile->last->next = sheet;
    else
        pile->first = sheet;
    pile->last = sheet;
}

static struct sheet *pile_take(struct pile *pile)
{
    struct sheet *sheet = pile->first;
    pile->first = sheet->next;
    pile->count--;
    return sheet;
}

static void free_sheets(struct sheet *sheet)
{
    while (sheet) {
        struct sheet *next = sheet->next;
        arena_release(&sheet->page.arena);
        free(sheet);
        sheet = next;
    }
}

static void decode(struct job *job)
{
    struct lane *lane = (struct lane *)job;
    while (lane->blank.count > 0 && lane->location < lane->end) {
        struct sheet *sheet = pile_take(&lane->blank);
        decoder_fill(&lane->decoder, &lane->decoder.catalogue->locations[lane->location], sheet);
        pile_add(&lane->filled, sheet);
        if (sheet->failed)
            lane->location = lane->end;
        else if (sheet->ends_location)
            lane->location += lane->step;
    }
}

static void collect(struct lanes *lanes, struct lane *lane)
{
    workers_wait(lanes->workers, &lane->job);
    lane->is_busy = false;
    while (lane->filled.count > 0)
        pile_add(&lane->ready, pile_take(&lane->filled));
}

static struct sheet *blank_sheet(struct lanes *lanes)
{
    struct sheet *sheet = lanes->spare;
    if (!sheet)
        return calloc(1, sizeof *sheet);
    lanes->spare = sheet->next;
    return sheet;
}

static int keep_busy(struct lanes *lanes, struct lane *lane, struct error *error)
{
    if (lane->is_busy && workers_finished(lanes->workers, &lane->job))
        collect(lanes, lane);
    /* Alone, a thread does best to use each sheet while it is in the cache. */
    size_t enough = lanes->sheets_per_job == 1 ? 1 : SHEETS_PER_LANE - SHEETS_PER_JOB;
    if (lane->is_busy || lane->location >= lane->end || lane->ready.count >= enough)
        return 0;
    while (lane->blank.count < lanes->sheets_per_job) {
        struct sheet *sheet = blank_sheet(lanes);
        if (!sheet)
            return fail_memory(error);
        pile_add(&lane->blank, sheet);
    }
    lane->is_busy = true;
    workers_submit(lanes->workers, &lane->job);
    return 0;
}

/* The current lane first, since jobs start in order. */
static int keep_all_busy(struct lanes *lanes, struct error *error)
{
    for (size_t i = 0; i < lanes->count; i++) {
        if (keep_busy(lanes, &lanes->lanes[(lanes->current + i) % lanes->count], error))
            return -1;
    }
    return 0;
}

int lanes_next(struct lanes *lanes, const struct sheet **sheet, struct error *error)
{
    if (lanes->lent) {
        lanes->lent->next = lanes->spare;
        lanes->spare = lanes->lent;
        lanes->lent = NULL;
    }
    if (lanes->locations_left == 0)
        return 0;
    struct lane *lane = &lanes->lanes[lanes->current];
    if (keep_all_busy(lanes, error))
        return -1;
    if (lane->ready.count == 0) {
        collect(lanes, lane);
        if (keep_all_busy(lanes, error))
            return -1;
    }
    *sheet = lanes->lent = pile_take(&lane->ready);
    if (lanes->lent->failed) {
        lanes->locations_left = 0;
        *error = lanes->lent->error;
        return -1;
    }
    if (lanes->lent->ends_location) {
        lanes->locations_left--;
        lanes->current = (lanes->current + 1) % lanes->count;
    }
    return 1;
}

static size_t count_lanes(const struct archive *archive)
{
    const struct run *run = archive->run;
    uint64_t lane_size = CHUNKS_PER_LANE * archive->event_chunk_size + SHEETS_PER_LANE * sizeof(struct sheet);
    size_t count = (size_t)(run->memory / 8 / lane_size);
    if (count > run->threads)
        count = run->threads;
    if (count > LANE_LIMIT)
        count = LANE_LIMIT;
    return count > 0 ? count : 1;
}

struct lanes *lanes_create(const struct archive *archive, const struct catalogue *catalogue, size_t first,
                           size_t end, struct error *error)
{
    struct lanes *lanes = calloc(1, sizeof *lanes);
    if (!lanes || !(lanes->callbacks = recorder_callbacks())) {
        free(lanes);
        fail_memory(error);
        return NULL;
    }
    lanes->workers = archive->run->workers;
    lanes->count = count_lanes(archive);
    lanes->locations_left = end - first;
    lanes->sheets_per_job = archive->run->threads > 1 ? SHEETS_PER_JOB : 1;
    for (size_t i = 0; i < lanes->count; i++) {
        lanes->lanes[i] = (struct lane){
            .job.run = decode,
            .decoder = {.archive = archive, .catalogue = catalogue, .callbacks = lanes->callbacks},
            .location = first + i,
            .step = lanes->count,
            .end = end};
    }
    return lanes;
}

void lanes_destroy(struct lanes *lanes)
{
    if (!lanes)
        return;
    for (size_t i = 0; i < lanes->count; i++) {
        struct lane *lane = &lanes->lanes[i];
        collect(lanes, lane);
        decoder_release(&lane->decoder);
        free_sheets(lane->blank.first);
        free_sheets(lane->ready.first);
    }
    if (lanes->lent)
        lanes->lent->next = NULL;
    free_sheets(lanes->lent);
    free_sheets(lanes->spare);
    OTF2_EvtReaderCallbacks_Delete(lanes->callbacks);
    free(lanes);
}
