#include "spill/segments.h"

#include <stdlib.h>

#include "base/array.h"

enum {
    /* A huge trace gets larger segments, so that their list stays small. */
    LAST_SEGMENT_SIZE = 64 << 20,
    SEGMENTS_OF_ONE_SIZE = 32768,
    KEYED_SEGMENTS_OF_ONE_SIZE = 256,
    /* A packer holds its events, their keys twice, and the packed bytes. */
    PACKER_OVERHEAD = 4,
    /* A key's position is a batch's index above an offset in words. */
    WORD_SIZE = 8,
    OFFSET_BITS = 22,
    BATCH_COUNT_LIMIT = 1 << (32 - OFFSET_BITS),
    OVERSIZE_BATCH = 1 << 20,
};

struct packer {
    struct job job;
    struct batch *batches;
    size_t batch_count, batch_capacity;
    size_t length; /* of all their events */
    struct batch packed;
    struct key *keys;
    size_t key_capacity;

    sort_key_function *key_function;
    size_t index;
    struct spool *spool; /* NULL keeps the segment in memory */
    struct segment segment;
    int status;
    struct error error;
};

static struct key *gather_batch(struct key *key, const struct batch batch, uint32_t first_position,
                                struct event *widest_so_far)
{
    struct event widest = *widest_so_far;
    for (size_t offset = 0; offset < batch.length; key++) {
        const struct event *event = (const struct event *)(batch.bytes + offset);
        *key = key_of(event->time, event->container, first_position + (uint32_t)(offset / WORD_SIZE));
        widest.container |= event->container;
        widest.cpu |= event->cpu;
        widest.channel |= event->channel;
        widest.value |= event->value;
        widest.size = event->size > widest.size ? event->size : widest.size;
        offset += event->size;
    }
    *widest_so_far = widest;
    return key;
}

/* Gives the number of keys. */
static size_t gather_keys(struct packer *packer)
{
    struct event widest = {0};
    struct key *key = packer->keys;
    for (size_t i = 0; i < packer->batch_count; i++)
        key = gather_batch(key, packer->batches[i], (uint32_t)i << OFFSET_BITS, &widest);
    packer->segment.packing = packing_for(&widest);
    packer->segment.largest_event = widest.size;
    return (size_t)(key - packer->keys);
}

static const struct event *event_at(const struct batch *batches, uint32_t position)
{
    size_t offset = (size_t)(position & ((1U << OFFSET_BITS) - 1)) * WORD_SIZE;
    return (const struct event *)(batches[position >> OFFSET_BITS].bytes + offset);
}

/* Gives the end of the packed bytes. `is_keyed` is a constant. */
static ALWAYS_INLINE char *pack_in_order(const struct packer *packer, size_t count, bool is_keyed)
{
    const struct packing packing = packer->segment.packing;
    const struct key *keys = packer->keys;
    const struct batch *batches = packer->batches;
    char *out = packer->packed.bytes;
    int64_t time = packer->segment.first_time;
    for (size_t i = 0; i < count; i++) {
        if (is_keyed) {
            char *codes = out++;
            unsigned major_code =
                pack_number(&out, (uint64_t)keys[i].time - (uint64_t)keys[i ? i - 1 : 0].time);
            *codes = (char)(major_code | pack_number(&out, key_container(keys[i])) << MINOR_CODE_SHIFT);
        }
        const struct event *event = event_at(batches, key_position(keys[i]));
        out = pack_event(out, &packing, event, time);
        time = is_keyed ? event->time : keys[i].time;
    }
    return out;
}

static int make_segment(struct packer *packer, struct error *error)
{
    struct segment *segment = &packer->segment;
    size_t most_events = packer->length / sizeof(struct event);
    size_t room =
        packed_size_limit(packer->length) + (packer->key_function ? most_events * PACKED_KEY_LIMIT : 0);
    if (ARRAY_RESERVE(packer->keys, packer->key_capacity, 2 * most_events) ||
        batch_grow(&packer->packed, room))
        return fail_memory(error);

    size_t count = gather_keys(packer);
    struct key *keys = packer->keys;
    for (size_t i = 0; packer->key_function && i < count; i++) {
        struct sort_key key = packer->key_function(event_at(packer->batches, key_position(keys[i])));
        keys[i] = key_of(key.major, key.minor, key_position(keys[i]));
    }
    keys_sort(keys, count, keys + count);
    segment->first = key_of(keys[0].time, key_container(keys[0]), (uint32_t)packer->index);
    segment->last = key_of(keys[count - 1].time, key_container(keys[count - 1]), (uint32_t)packer->index);
    segment->first_time = event_at(packer->batches, key_position(keys[0]))->time;

    char *end =
        packer->key_function ? pack_in_order(packer, count, true) : pack_in_order(packer, count, false);
    memset(end, 0, PACK_SLACK);
    segment->size = (uint32_t)(end - packer->packed.bytes);
    if (packer->spool)
        return spool_append(packer->spool, packer->packed.bytes, segment->size, &segment->offset, error);
    segment->bytes = malloc(segment->size + PACK_SLACK);
    if (!segment->bytes)
        return fail_memory(error);
    memcpy(segment->bytes, packer->packed.bytes, segment->size + PACK_SLACK);
    return 0;
}

static void run_packer(struct job *job)
{
    struct packer *packer = (struct packer *)job;
    packer->status = make_segment(packer, &packer->error);
}

static int collect_segment(struct segments *segments, struct error *error)
{
    struct packer *packer = job_queue_collect(&segments->packers);
    packer->batch_count = packer->length = 0;
    if (packer->status) {
        *error = packer->error;
        return -1;
    }
    segments->items[packer->index] = packer->segment;
    segments->kept += packer->segment.bytes ? packer->segment.size : 0;
    packer->segment.bytes = NULL;
    return 0;
}

/* Keyed segments tend to overlap, and must then all be open at once. So they are few and large. */
static size_t working_memory(const struct segments *segments)
{
    return segments->key_function ? segments->memory / 3 * 2 : segments->memory / 4;
}

static size_t segment_size(const struct segments *segments)
{
    size_t limit = working_memory(segments) / PACKER_OVERHEAD / segments->packers.capacity;
    size_t alike = segments->key_function ? KEYED_SEGMENTS_OF_ONE_SIZE : SEGMENTS_OF_ONE_SIZE;
    size_t size = FIRST_SEGMENT_SIZE * (1 + segments->count / alike);
    limit = limit < LAST_SEGMENT_SIZE ? limit : LAST_SEGMENT_SIZE;
    return size < limit ? size : limit;
}

static int submit_segment(struct segments *segments, struct error *error)
{
    bool spills = segments->kept >= segments->memory - working_memory(segments);
    if (spills && !segments->spool) {
        segments->spool = spool_create(segments->run, error);
        if (!segments->spool)
            return -1;
    }
    if (ARRAY_RESERVE(segments->items, segments->capacity, segments->count + 1))
        return fail_memory(error);

    struct packer *packer = job_queue_vacant(&segments->packers);
    packer->key_function = segments->key_function;
    packer->index = segments->count++;
    packer->segment = (struct segment){.part = segments->part};
    packer->spool = spills ? segments->spool : NULL;
    job_queue_submit(&segments->packers, run_packer);
    return job_queue_is_full(&segments->packers) ? collect_segment(segments, error) : 0;
}

/* A batch that fills its buffer is exchanged for a spent one, and any other is copied. */
static int add_to_packer(struct packer *packer, struct batch *batch)
{
    bool is_exchanged = batch->length >= batch->capacity / 2 && batch->length >= BATCH_TARGET_SIZE / 2;
    if (is_exchanged || packer->batch_count == 0 ||
        batch_is_full(&packer->batches[packer->batch_count - 1])) {
        if (ARRAY_RESERVE(packer->batches, packer->batch_capacity, packer->batch_count + 1))
            return -1;
        packer->batches[packer->batch_count++].length = 0;
    }
    struct batch *last = &packer->batches[packer->batch_count - 1];
    packer->length += batch->length;
    if (is_exchanged) {
        batch_swap(last, batch);
        return 0;
    }
    void *room = batch_extend(last, batch->length);
    if (!room)
        return -1;
    memcpy(room, batch->bytes, batch->length);
    batch->length = 0;
    return 0;
}

static int add_piece(struct segments *segments, struct batch *batch, struct error *error)
{
    struct packer *packer = job_queue_vacant(&segments->packers);
    segments->event_size += batch->length;
    if (add_to_packer(packer, batch))
        return fail_memory(error);
    bool is_full = packer->length >= segment_size(segments) || packer->batch_count == BATCH_COUNT_LIMIT;
    return is_full ? submit_segment(segments, error) : 0;
}

/* The length of the events from `offset` on that make one batch of the usual size. */
static size_t piece_length(const struct batch *batch, size_t offset)
{
    size_t length = 0;
    while (length < BATCH_TARGET_SIZE && offset + length < batch->length)
        length += ((const struct event *)(batch->bytes + offset + length))->size;
    return length;
}

int segments_add(struct segments *segments, struct batch *batch, struct error *error)
{
    if (batch->length == 0)
        return 0;
    if (segments->packers.capacity == 0) {
        size_t wanted = segments->run->threads > 1 ? segments->run->threads + 1 : 1;
        size_t affordable = working_memory(segments) / PACKER_OVERHEAD / FIRST_SEGMENT_SIZE + 1;
        if (job_queue_init(&segments->packers, segments->run->workers,
                           wanted < affordable ? wanted : affordable, sizeof(struct packer)))
            return fail_memory(error);
    }
    if (batch->length <= OVERSIZE_BATCH)
        return add_piece(segments, batch, error);

    for (size_t offset = 0; offset < batch->length;) {
        /* With such a capacity it is copied. */
        struct batch piece = {batch->bytes + offset, piece_length(batch, offset), SIZE_MAX};
        offset += piece.length;
        if (add_piece(segments, &piece, error))
            return -1;
    }
    batch->length = 0;
    return 0;
}

static void release_packer(struct job *job)
{
    struct packer *packer = (struct packer *)job;
    free(packer->segment.bytes);
    for (size_t i = 0; i < packer->batch_capacity; i++)
        batch_release(&packer->batches[i]);
    free(packer->batches);
    batch_release(&packer->packed);
    free(packer->keys);
}

static int end_segment(struct segments *segments, struct error *error)
{
    const struct packer *last = segments->packers.capacity ? job_queue_vacant(&segments->packers) : NULL;
    return last && last->length ? submit_segment(segments, error) : 0;
}

int segments_set_part(struct segments *segments, uint32_t part, struct error *error)
{
    int status = part == segments->part ? 0 : end_segment(segments, error);
    segments->part = part;
    return status;
}

static int compare_segments(const void *left, const void *right)
{
    const struct segment *a = left, *b = right;
    if (a->part != b->part)
        return a->part < b->part ? -1 : 1;
    return key_position(a->first) < key_position(b->first) ? -1 : 1;
}

static void order_by_part(struct segments *segments)
{
    qsort(segments->items, segments->count, sizeof *segments->items, compare_segments);
    for (uint32_t i = 0; i < segments->count; i++) {
        struct segment *segment = &segments->items[i];
        segment->first = key_of(segment->first.time, key_container(segment->first), i);
        segment->last = key_of(segment->last.time, key_container(segment->last), i);
    }
}

int segments_finish(struct segments *segments, struct error *error)
{
    if (segments->packers.capacity == 0)
        return 0;
    if (end_segment(segments, error))
        return -1;
    while (segments->packers.count > 0)
        if (collect_segment(segments, error))
            return -1;
    order_by_part(segments);
    job_queue_release(&segments->packers, release_packer);
    return 0;
}

void segments_release(struct segments *segments)
{
    job_queue_release(&segments->packers, release_packer);
    for (size_t i = 0; i < segments->count; i++)
        free(segments->items[i].bytes);
    free(segments->items);
    spool_destroy(segments->spool);
    *segments = (struct segments){0};
}
