#include "spill/sorter.h"

#include <stdlib.h>

#include "spill/tournament.h"

enum { LARGEST_READ_SIZE = 64 << 10 };

struct sorter {
    struct segments segments;
    size_t read_memory;
    struct tournament *tournament;
};

/* A sorted run is consecutive segments that do not overlap each other, so that merging takes one buffer
 * for it. */
struct sorted_runs {
    size_t *starts; /* count + 1 of them */
    size_t count;
};

struct sorter *sorter_create_keyed(const struct run *run, size_t memory, sort_key_function *key_function,
                                   struct error *error)
{
    struct sorter *sorter = calloc(1, sizeof *sorter);
    if (!sorter) {
        fail_memory(error);
        return NULL;
    }
    sorter->read_memory = memory / 4;
    sorter->segments =
        (struct segments){.run = run, .memory = memory - sorter->read_memory, .key_function = key_function};
    return sorter;
}

struct sorter *sorter_create(const struct run *run, size_t memory, struct error *error)
{
    return sorter_create_keyed(run, memory, NULL, error);
}

void sorter_destroy(struct sorter *sorter)
{
    if (!sorter)
        return;
    tournament_destroy(sorter->tournament);
    segments_release(&sorter->segments);
    free(sorter);
}

int sorter_add(struct sorter *sorter, struct batch *batch, struct error *error)
{
    return segments_add(&sorter->segments, batch, error);
}

int sorter_add_of_part(struct sorter *sorter, struct batch *batch, uint32_t part, struct error *error)
{
    return segments_set_part(&sorter->segments, part, error) ? -1 : sorter_add(sorter, batch, error);
}

uint64_t sorter_size(const struct sorter *sorter)
{
    return sorter->segments.event_size;
}

/* The most segments that a merge of them all has open at once. */
static int measure_overlap(const struct segments *segments, size_t *overlap, struct error *error)
{
    size_t count = segments->count;
    struct key *firsts = calloc(3 * count + 1, sizeof *firsts);
    if (!firsts)
        return fail_memory(error);
    struct key *lasts = firsts + count;
    for (size_t i = 0; i < count; i++) {
        firsts[i] = segments->items[i].first;
        lasts[i] = segments->items[i].last;
    }
    keys_sort(firsts, count, lasts + count);
    keys_sort(lasts, count, lasts + count);

    *overlap = 1;
    for (size_t i = 0; i < count; i++) {
        size_t open = i + 1 - keys_count_preceding(lasts, count, firsts[i]);
        *overlap = open > *overlap ? open : *overlap;
    }
    free(firsts);
    return 0;
}

/* How many segments can be open at once. */
static size_t fan_in(const struct sorter *sorter)
{
    size_t largest = 0;
    for (size_t i = 0; i < sorter->segments.count; i++) {
        size_t size = sorter->segments.items[i].largest_event;
        largest = size > largest ? size : largest;
    }
    size_t count = sorter->read_memory / (SMALLEST_READ_SIZE + packed_event_limit(largest));
    return count > 2 ? count : 2;
}

static int merge_into(struct segments *merged, struct segments *segments, size_t first, size_t end,
                      struct error *error)
{
    struct tournament *tournament =
        tournament_create(segments, first, end - first, SMALLEST_READ_SIZE, error);
    if (!tournament)
        return -1;
    struct batch batch = {0};
    int status = 1;
    while (status > 0) {
        batch.length = 0;
        status = tournament_next(tournament, &batch, error);
        if (status > 0 && segments_add(merged, &batch, error))
            status = -1;
    }
    batch_release(&batch);
    tournament_destroy(tournament);
    return status ? -1 : segments_finish(merged, error);
}

/* Makes one run of every `width`. Neighbours merge, so ties keep their order. */
static int merge_runs(struct sorter *sorter, struct sorted_runs *runs, size_t width, struct error *error)
{
    struct segments *segments = &sorter->segments;
    /* It counts as full, because the segments that it replaces are still in memory. */
    struct segments merged = {.run = segments->run,
                              .memory = segments->memory,
                              .key_function = segments->key_function,
                              .kept = segments->memory};
    size_t count = 0;
    for (size_t i = 0; i < runs->count; i += width) {
        size_t first = runs->starts[i];
        size_t end = runs->starts[i + width < runs->count ? i + width : runs->count];
        runs->starts[count++] = merged.count;
        if (merge_into(&merged, segments, first, end, error)) {
            segments_release(&merged);
            return -1;
        }
    }
    runs->starts[count] = merged.count;
    runs->count = count;
    segments_release(segments);
    *segments = merged;
    return 0;
}

int sorter_finish(struct sorter *sorter, struct error *error)
{
    size_t overlap = 1;
    if (segments_finish(&sorter->segments, error) || measure_overlap(&sorter->segments, &overlap, error))
        return -1;
    size_t width = fan_in(sorter);
    if (overlap > width) {
        struct sorted_runs runs = {calloc(sorter->segments.count + 1, sizeof(size_t)),
                                   sorter->segments.count};
        if (!runs.starts)
            return fail_memory(error);
        for (size_t i = 0; i <= runs.count; i++)
            runs.starts[i] = i;
        int status = 0;
        while (status == 0 && runs.count > width)
            status = merge_runs(sorter, &runs, width, error);
        free(runs.starts);
        if (status)
            return -1;
    }

    size_t read_size = sorter->read_memory / 2 / overlap;
    read_size = read_size < LARGEST_READ_SIZE ? read_size : LARGEST_READ_SIZE;
    read_size = read_size > SMALLEST_READ_SIZE ? read_size : SMALLEST_READ_SIZE;
    sorter->tournament = tournament_create(&sorter->segments, 0, sorter->segments.count, read_size, error);
    return sorter->tournament ? 0 : -1;
}

int sorter_next(struct sorter *sorter, struct batch *batch, struct error *error)
{
    return tournament_next(sorter->tournament, batch, error);
}

int sorter_peek(struct sorter *sorter, struct batch *batch, size_t *offset, const struct event **event,
                struct error *error)
{
    if (*offset == batch->length) {
        *offset = batch->length = 0;
        int status = sorter_next(sorter, batch, error);
        if (status <= 0)
            return status;
    }
    *event = (const struct event *)(batch->bytes + *offset);
    return 0;
}
