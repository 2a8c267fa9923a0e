#include "stages/order/segments.h"

#include <stdlib.h>

#include "base/array.h"

enum {
    /* Small enough to be sorted within a core's cache. A huge trace gets larger segments, so that
     * their list stays small. */
    FIRST_SEGMENT_SIZE = 384 << 10,
    LAST_SEGMENT_SIZE = 256 << 20,
    SEGMENTS_OF_ONE_SIZE = 32768,
    /* A packer holds its events, their keys twice, and the packed bytes. */
    PACKER_OVERHEAD = 4,
};

struct packer {
    struct job job;
    struct batch events, packed;
    struct key *keys;
    size_t key_capacity;

    bool busy;
    size_t index;
    struct spool *spool; /* NULL keeps the segment in memory */
    struct segment segment;
    int status;
    struct error error;
};

/* Gives the number of keys. Their position is the event's offset. */
static size_t gather_keys(struct packer *packer)
{
    struct event widest = {0};
    struct key *key = packer->keys;
    const struct batch events = packer->events;
    for (size_t offset = 0; offset < events.length; key++) {
        const struct event *event = (const struct event *)(events.bytes + offset);
        *key = key_of(event->time, event->container, (uint32_t)offset);
        widest.container |= event->container;
        widest.cpu |= event->cpu;
        widest.channel |= event->channel;
        widest.value |= event->value;
        widest.size = event->size > widest.size ? event->size : widest.size;
        offset += event->size;
    }
    packer->segment.packing = packing_for(&widest);
    packer->segment.largest_event = widest.size;
    return (size_t)(key - packer->keys);
}

static void pack_in_order(struct packer *packer, size_t count)
{
    const struct packing packing = packer->segment.packing;
    const struct key *keys = packer->keys;
    const char *events = packer->events.bytes;
    char *out = packer->packed.bytes;
    int64_t time = keys[0].time;
    for (size_t i = 0; i < count; i++) {
        out = pack_event(out, &packing, (const struct event *)(events + key_position(keys[i])), time);
        time = keys[i].time;
    }
    memset(out, 0, PACK_SLACK);

    struct segment *segment = &packer->segment;
    segment->size = (uint32_t)(out - packer->packed.bytes);
    segment->first = key_of(keys[0].time, key_container(keys[0]), (uint32_t)packer->index);
    segment->last = key_of(time, key_container(keys[count - 1]), (uint32_t)packer->index);
}

static int store(struct packer *packer)
{
    struct segment *segment = &packer->segment;
    if (packer->spool)
        return spool_append(packer->spool, packer->packed.bytes, segment->size, &segment->offset,
                            &packer->error);
    segment->bytes = malloc(segment->size + PACK_SLACK);
    if (!segment->bytes)
        return fail_memory(&packer->error);
    memcpy(segment->bytes, packer->packed.bytes, segment->size + PACK_SLACK);
    return 0;
}

static void make_segment(struct job *job)
{
    struct packer *packer = (struct packer *)job;
    size_t length = packer->events.length;
    packer->segment = (struct segment){0};
    if (ARRAY_RESERVE(packer->keys, packer->key_capacity, 2 * (length / sizeof(struct event))) ||
        batch_grow(&packer->packed, packed_size_limit(length))) {
        packer->status = fail_memory(&packer->error);
        return;
    }
    size_t count = gather_keys(packer);
    keys_sort(packer->keys, count, packer->keys + count);
    pack_in_order(packer, count);
    packer->status = store(packer);
}

static int collect(struct segments *segments, struct packer *packer, struct error *error)
{
    if (!packer->busy)
        return 0;
    workers_wait(segments->run->workers, &packer->job);
    packer->busy = false;
    packer->events.length = 0;
    if (packer->status) {
        *error = packer->error;
        return -1;
    }
    segments->items[packer->index] = packer->segment;
    segments->kept += packer->segment.bytes ? packer->segment.size : 0;
    return 0;
}

static size_t working_memory(const struct segments *segments)
{
    return segments->memory / 4;
}

static size_t segment_size(const struct segments *segments)
{
    size_t limit = working_memory(segments) / PACKER_OVERHEAD / segments->packer_count;
    size_t size = FIRST_SEGMENT_SIZE * (1 + segments->count / SEGMENTS_OF_ONE_SIZE);
    limit = limit < LAST_SEGMENT_SIZE ? limit : LAST_SEGMENT_SIZE;
    return size < limit ? size : limit;
}

static int submit(struct segments *segments, struct error *error)
{
    bool spills = segments->kept >= segments->memory - working_memory(segments);
    if (spills && !segments->spool) {
        segments->spool = spool_create(segments->run, error);
        if (!segments->spool)
            return -1;
    }
    if (ARRAY_RESERVE(segments->items, segments->capacity, segments->count + 1))
        return fail_memory(error);

    struct packer *packer = &segments->packers[segments->current];
    packer->job.run = make_segment;
    packer->busy = true;
    packer->index = segments->count++;
    packer->spool = spills ? segments->spool : NULL;
    workers_submit(segments->run->workers, &packer->job);
    segments->current = (segments->current + 1) % segments->packer_count;
    return collect(segments, &segments->packers[segments->current], error);
}

static int create_packers(struct segments *segments, struct error *error)
{
    size_t wanted = segments->run->threads > 1 ? segments->run->threads + 1 : 1;
    size_t affordable = working_memory(segments) / PACKER_OVERHEAD / FIRST_SEGMENT_SIZE + 1;
    size_t count = wanted < affordable ? wanted : affordable;
    segments->packers = calloc(count, sizeof *segments->packers);
    if (!segments->packers)
        return fail_memory(error);
    segments->packer_count = count;
    return 0;
}

int segments_add(struct segments *segments, const struct batch *batch, struct error *error)
{
    if (batch->length == 0)
        return 0;
    if (!segments->packers && create_packers(segments, error))
        return -1;
    struct batch *events = &segments->packers[segments->current].events;
    void *room = batch_extend(events, batch->length);
    if (!room)
        return fail_memory(error);
    memcpy(room, batch->bytes, batch->length);
    segments->event_size += batch->length;
    return events->length >= segment_size(segments) ? submit(segments, error) : 0;
}

static void destroy_packers(struct segments *segments)
{
    for (size_t i = 0; i < segments->packer_count; i++) {
        struct packer *packer = &segments->packers[i];
        workers_wait(segments->run->workers, &packer->job);
        if (packer->busy)
            free(packer->segment.bytes);
        batch_release(&packer->events);
        batch_release(&packer->packed);
        free(packer->keys);
    }
    free(segments->packers);
    segments->packers = NULL;
    segments->packer_count = 0;
}

int segments_finish(struct segments *segments, struct error *error)
{
    if (!segments->packers)
        return 0;
    if (segments->packers[segments->current].events.length && submit(segments, error))
        return -1;
    for (size_t i = 0; i < segments->packer_count; i++) {
        if (collect(segments, &segments->packers[i], error))
            return -1;
    }
    destroy_packers(segments);
    return 0;
}

void segments_release(struct segments *segments)
{
    destroy_packers(segments);
    for (size_t i = 0; i < segments->count; i++)
        free(segments->items[i].bytes);
    free(segments->items);
    spool_destroy(segments->spool);
    *segments = (struct segments){.run = segments->run, .memory = segments->memory};
}
