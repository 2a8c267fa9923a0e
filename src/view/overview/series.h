/* For each row, records in order of time, kept on disk and read from any time on. */
#ifndef VIEW_OVERVIEW_SERIES_H
#define VIEW_OVERVIEW_SERIES_H

#include "model/varint.h"
#include "spill/buckets.h"

/* A record is a time from 0 up, and the same number of words throughout its series. */
enum { WORD_LIMIT = 3 };

struct series {
    struct buckets buckets;
    struct series_row *rows;
    unsigned word_count;
};

MUST_CHECK int series_init(struct series *series, uint32_t row_count, unsigned word_count,
                           const struct run *run, struct error *error);
void series_release(struct series *series);
MUST_CHECK int series_add(struct series *series, uint32_t row, int64_t time, const uint64_t *words,
                          struct error *error);

struct place {
    int64_t time;   /* of the record in hand; INT64_MAX after the last */
    int64_t before; /* of the one before it, or 0 */
    uint64_t words[WORD_LIMIT];
    struct cursor cursor;
    size_t next_chunk;
    struct buffer scratch;
};

/* A place in each of some neighbouring rows. A failed read ends its row, and shows on closing. */
struct series_reader {
    const struct series *series;
    struct place *places;
    uint32_t first, count;
    struct error *error;
    bool failed;
};

/* At each row's first record after `time`. Close it even after a failure. */
MUST_CHECK int series_open(struct series_reader *reader, const struct series *series, uint32_t first,
                           uint32_t count, int64_t time, struct error *error);
MUST_CHECK int series_close(struct series_reader *reader);

/* Private. */
bool series_next_chunk(struct series_reader *reader, struct place *place);

static ALWAYS_INLINE void series_next(struct series_reader *reader, struct place *place, unsigned word_count)
{
    place->before = place->time;
    if (UNLIKELY(place->cursor.at == place->cursor.end) && !series_next_chunk(reader, place))
        return;
    struct cursor cursor = place->cursor;
    place->time += (int64_t)cursor_unsigned(&cursor);
    for (unsigned i = 0; i < word_count; i++)
        place->words[i] = cursor_unsigned(&cursor);
    place->cursor.at = cursor.at;
}

#endif
