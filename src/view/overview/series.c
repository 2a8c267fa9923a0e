#include "view/overview/series.h"

#include <stdlib.h>

#include "base/array.h"

/* Times are stored as steps from the record before. */
struct series_row {
    int64_t last;
    int64_t *spilled_ends; /* the last time in each chunk on disk */
    size_t capacity;
};

int series_init(struct series *series, uint32_t row_count, unsigned word_count, const struct run *run,
                struct error *error)
{
    *series = (struct series){.rows = calloc((size_t)row_count + 1, sizeof *series->rows),
                              .word_count = word_count};
    if (!series->rows)
        return fail_memory(error);
    return buckets_init(&series->buckets, row_count, run_share(run, SHARE_SERIES), run, error);
}

void series_release(struct series *series)
{
    for (uint32_t row = 0; row < series->buckets.count; row++)
        free(series->rows[row].spilled_ends);
    free(series->rows);
    buckets_release(&series->buckets);
}

int series_add(struct series *series, uint32_t row, int64_t time, const uint64_t *words, struct error *error)
{
    struct series_row *own = &series->rows[row];
    size_t chunks = buckets_chunk_count(&series->buckets, row);
    char *next = buckets_room(&series->buckets, row, (size_t)(1 + series->word_count) * VARINT_ROOM, error);
    if (!next)
        return -1;
    if (UNLIKELY(buckets_chunk_count(&series->buckets, row) > chunks)) {
        if (ARRAY_RESERVE(own->spilled_ends, own->capacity, chunks))
            return fail_memory(error);
        own->spilled_ends[chunks - 1] = own->last;
    }
    next = varint_put(next, (uint64_t)(time - own->last));
    for (unsigned i = 0; i < series->word_count; i++)
        next = varint_put(next, words[i]);
    buckets_commit(&series->buckets, row, next);
    own->last = time;
    return 0;
}

bool series_next_chunk(struct series_reader *reader, struct place *place)
{
    const struct buckets *buckets = &reader->series->buckets;
    uint32_t row = reader->first + (uint32_t)(place - reader->places);
    struct text records = {"", 0};
    if (!reader->failed && place->next_chunk < buckets_chunk_count(buckets, row))
        reader->failed =
            buckets_read(buckets, row, place->next_chunk++, &place->scratch, &records, reader->error) != 0;
    if (reader->failed || records.length == 0) {
        place->time = INT64_MAX;
        place->words[0] = 0;
        return false;
    }
    place->cursor = cursor_over(records);
    return true;
}

/* The first chunk that has a record after `time`, or else the last. */
static size_t find_chunk(const struct series *series, uint32_t row, int64_t time)
{
    size_t low = 0;
    size_t high = buckets_chunk_count(&series->buckets, row) - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (series->rows[row].spilled_ends[middle] > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

int series_open(struct series_reader *reader, const struct series *series, uint32_t first, uint32_t count,
                int64_t time, struct error *error)
{
    struct place *places = calloc((size_t)count + 1, sizeof *places);
    *reader = (struct series_reader){series, places, first, places ? count : 0, error, false};
    if (!places)
        return fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        struct place *place = &places[i];
        place->next_chunk = find_chunk(series, first + i, time);
        if (place->next_chunk > 0)
            place->time = series->rows[first + i].spilled_ends[place->next_chunk - 1];
        do
            series_next(reader, place, series->word_count);
        while (place->time <= time);
    }
    return 0;
}

int series_close(struct series_reader *reader)
{
    for (uint32_t i = 0; i < reader->count; i++)
        buffer_release(&reader->places[i].scratch);
    free(reader->places);
    return reader->failed ? -1 : 0;
}
