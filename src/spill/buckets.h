/* Records that arrive for many rows in turn, kept so that each row can be read on its own.
 * A row fills a chunk in memory, and full chunks go to a spool. */
#ifndef SPILL_BUCKETS_H
#define SPILL_BUCKETS_H

#include "base/buffer.h"
#include "io/spool.h"

/* A record is at most RECORD_LIMIT bytes. BUCKET_SLACK more may be written or read past it. */
enum { RECORD_LIMIT = 640, BUCKET_SLACK = 8 };

struct bucket {
    struct buffer tail;
    struct extent *spilled;
    size_t spilled_count, spilled_capacity;
};

struct buckets {
    struct bucket *items;
    uint32_t count;
    size_t chunk_size;
    struct spool *spool; /* NULL until it is needed */
    const struct run *run;
};

/* `memory` is for the chunks of all rows together. */
MUST_CHECK int buckets_init(struct buckets *buckets, uint32_t count, size_t memory, const struct run *run,
                            struct error *error);
void buckets_release(struct buckets *buckets);

/* Room for a record of up to `size` bytes, or NULL. Give its end to buckets_commit. */
char *buckets_room(struct buckets *buckets, uint32_t row, size_t size, struct error *error);

static inline void buckets_commit(struct buckets *buckets, uint32_t row, const char *end)
{
    struct buffer *tail = &buckets->items[row].tail;
    tail->length = (size_t)(end - tail->bytes);
}

/* At least 1. */
static inline size_t buckets_chunk_count(const struct buckets *buckets, uint32_t row)
{
    return buckets->items[row].spilled_count + 1;
}

size_t buckets_chunk_size(const struct buckets *buckets, uint32_t row, size_t chunk);
/* Shows a chunk's whole records, which may lie in `scratch`. Safe from several threads. */
MUST_CHECK int buckets_read(const struct buckets *buckets, uint32_t row, size_t chunk, struct buffer *scratch,
                            struct text *records, struct error *error);

#endif
