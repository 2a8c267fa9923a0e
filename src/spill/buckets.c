#include "spill/buckets.h"

#include <stdlib.h>

#include "base/array.h"

/* The windows of the largest chunk's bursts still fit a core's own cache. */
enum { SMALLEST_CHUNK = 1 << 10, LARGEST_CHUNK = 64 << 10 };

struct extent {
    uint64_t offset;
    size_t size;
};

int buckets_init(struct buckets *buckets, uint32_t count, size_t memory, const struct run *run,
                 struct error *error)
{
    *buckets = (struct buckets){.chunk_size = LARGEST_CHUNK, .run = run};
    while (buckets->chunk_size > SMALLEST_CHUNK && count > memory / buckets->chunk_size)
        buckets->chunk_size /= 2;

    buckets->items = calloc((size_t)count + 1, sizeof *buckets->items);
    if (!buckets->items)
        return fail_memory(error);
    buckets->count = count;
    return 0;
}

void buckets_release(struct buckets *buckets)
{
    for (uint32_t row = 0; row < buckets->count; row++) {
        buffer_release(&buckets->items[row].tail);
        free(buckets->items[row].spilled);
    }
    free(buckets->items);
    spool_destroy(buckets->spool);
    *buckets = (struct buckets){0};
}

static int spill_bucket(struct buckets *buckets, struct bucket *bucket, struct error *error)
{
    if (!buckets->spool)
        buckets->spool = spool_create(buckets->run, error);
    if (!buckets->spool)
        return -1;
    if (ARRAY_RESERVE(bucket->spilled, bucket->spilled_capacity, bucket->spilled_count + 1))
        return fail_memory(error);

    struct extent *extent = &bucket->spilled[bucket->spilled_count++];
    extent->size = bucket->tail.length;
    bucket->tail.length = 0;
    return spool_append(buckets->spool, bucket->tail.bytes, extent->size, &extent->offset, error);
}

char *buckets_room(struct buckets *buckets, uint32_t row, size_t size, struct error *error)
{
    struct bucket *bucket = &buckets->items[row];
    size += BUCKET_SLACK;
    if (UNLIKELY(bucket->tail.length + size >= buckets->chunk_size) && spill_bucket(buckets, bucket, error))
        return NULL;

    char *room = buffer_room(&bucket->tail, size);
    if (!room)
        fail_memory(error);
    return room;
}

size_t buckets_chunk_size(const struct buckets *buckets, uint32_t row, size_t chunk)
{
    const struct bucket *bucket = &buckets->items[row];
    return chunk < bucket->spilled_count ? bucket->spilled[chunk].size : bucket->tail.length;
}

int buckets_read(const struct buckets *buckets, uint32_t row, size_t chunk, struct buffer *scratch,
                 struct text *records, struct error *error)
{
    const struct bucket *bucket = &buckets->items[row];
    if (chunk == bucket->spilled_count) {
        *records = buffer_text(&bucket->tail);
        return 0;
    }

    const struct extent *extent = &bucket->spilled[chunk];
    char *bytes = buffer_room(scratch, extent->size + BUCKET_SLACK);
    if (!bytes)
        return fail_memory(error);
    *records = (struct text){bytes, extent->size};
    return spool_read(buckets->spool, extent->offset, bytes, extent->size, error);
}
