#include "stages/pending_messages.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/bits.h"
#include "spill/keys.h"
#include "spill/sorter.h"

enum { FIRST_BUCKET_COUNT = 256 };

/* The halves of one key form a ring, and the newest of each ring is in its bucket's chain.
 * Links are indexes, with 0 for none. */
struct waiter {
    struct half half;
    uint32_t next_in_ring; /* from the newest it leads to the oldest */
    uint32_t next_in_chain;
};

/* Halves of one kind on their way through a sorter, as points that are ordered by their key's hash. */
struct overflow {
    struct sorter *sorter;
    struct batch batch;
    size_t offset; /* of the next one to read */
};

struct pending_messages {
    struct run *run;
    size_t memory;

    struct waiter *waiters;
    size_t capacity;
    uint32_t used, count, first_free; /* free ones are chained */
    uint32_t *buckets;
    size_t bucket_count;

    struct overflow overflows[2]; /* by is_send */
    uint8_t *overflowed;          /* a Bloom filter of their keys */
    size_t overflowed_size;
    bool reading;
};

struct pending_messages *pending_messages_create(struct run *run, size_t memory, struct error *error)
{
    struct pending_messages *pending = calloc(1, sizeof *pending);
    uint32_t *buckets = calloc(FIRST_BUCKET_COUNT, sizeof *buckets);
    if (!pending || !buckets) {
        free(pending);
        free(buckets);
        fail_memory(error);
        return NULL;
    }
    *pending = (struct pending_messages){
        .run = run, .memory = memory, .buckets = buckets, .bucket_count = FIRST_BUCKET_COUNT};
    return pending;
}

void pending_messages_destroy(struct pending_messages *pending)
{
    if (!pending)
        return;
    for (size_t i = 0; i < COUNT_OF(pending->overflows); i++) {
        sorter_destroy(pending->overflows[i].sorter);
        batch_release(&pending->overflows[i].batch);
    }
    free(pending->overflowed);
    free(pending->waiters);
    free(pending->buckets);
    free(pending);
}

static uint64_t hash_of(const struct half *half)
{
    return hash_mix(hash_mix(half->channel, half->key[0]), half->key[1]);
}

static uint8_t *filter_byte(const struct pending_messages *pending, uint64_t hash)
{
    return &pending->overflowed[hash / 8 % pending->overflowed_size];
}

static int flush_overflow(struct overflow *overflow, struct error *error)
{
    return sorter_add(overflow->sorter, &overflow->batch, error);
}

/* 96 bits of hash stand for the channel and the key. */
static int send_to_disk(struct pending_messages *pending, const struct half *half, struct error *error)
{
    uint64_t hash = hash_of(half);
    uint64_t other_hash = hash_mix(hash_mix(half->key[1], half->channel), half->key[0]);
    struct overflow *overflow = &pending->overflows[half->is_send];
    struct event *point = batch_add(&overflow->batch, EVENT_POINT, (int64_t)hash, (uint32_t)other_hash);
    if (!point)
        return fail_memory(error);
    *point_number(point) = (int64_t)half->address;
    *filter_byte(pending, hash) |= (uint8_t)(1U << hash % 8);
    return batch_is_full(&overflow->batch) ? flush_overflow(overflow, error) : 0;
}

static int start_overflow(struct pending_messages *pending, struct error *error)
{
    pending->overflowed_size = pending->memory / 8 + 1;
    pending->overflowed = calloc(pending->overflowed_size, 1);
    if (!pending->overflowed)
        return fail_memory(error);
    for (size_t i = 0; i < COUNT_OF(pending->overflows); i++) {
        pending->overflows[i].sorter = sorter_create(pending->run, pending->memory / 4, error);
        if (!pending->overflows[i].sorter)
            return -1;
    }
    return 0;
}

static int send_ring_to_disk(struct pending_messages *pending, uint32_t newest, struct error *error)
{
    uint32_t at = newest;
    do {
        at = pending->waiters[at].next_in_ring;
        if (send_to_disk(pending, &pending->waiters[at].half, error))
            return -1;
    } while (at != newest);
    return 0;
}

/* All go at once, so that no key ever has halves both here and on disk. */
static int send_all_to_disk(struct pending_messages *pending, struct error *error)
{
    if (!pending->overflowed && start_overflow(pending, error))
        return -1;
    for (size_t i = 0; i < pending->bucket_count; i++) {
        for (uint32_t at = pending->buckets[i]; at; at = pending->waiters[at].next_in_chain) {
            if (send_ring_to_disk(pending, at, error))
                return -1;
        }
        pending->buckets[i] = 0;
    }
    pending->used = pending->count = pending->first_free = 0;
    return 0;
}

static int double_buckets(struct pending_messages *pending, struct error *error)
{
    size_t count = 2 * pending->bucket_count;
    uint32_t *buckets = calloc(count, sizeof *buckets);
    if (!buckets)
        return fail_memory(error);
    for (size_t i = 0; i < pending->bucket_count; i++) {
        while (pending->buckets[i]) {
            uint32_t at = pending->buckets[i];
            struct waiter *waiter = &pending->waiters[at];
            uint32_t *bucket = &buckets[hash_of(&waiter->half) & (count - 1)];
            pending->buckets[i] = waiter->next_in_chain;
            waiter->next_in_chain = *bucket;
            *bucket = at;
        }
    }
    free(pending->buckets);
    pending->buckets = buckets;
    pending->bucket_count = count;
    return 0;
}

static int make_room(struct pending_messages *pending, struct error *error)
{
    if (pending->count > pending->memory / 4 / sizeof(struct waiter) || pending->count == INT32_MAX)
        return send_all_to_disk(pending, error);
    if (ARRAY_RESERVE(pending->waiters, pending->capacity, pending->used + 2))
        return fail_memory(error);
    return pending->count > pending->bucket_count / 4 ? double_buckets(pending, error) : 0;
}

/* The link that leads to the newest half with this key, or the 0 that ends its chain. */
static uint32_t *find_ring(const struct pending_messages *pending, const struct half *half, uint64_t hash)
{
    uint32_t *link = &pending->buckets[hash & (pending->bucket_count - 1)];
    for (; *link; link = &pending->waiters[*link].next_in_chain) {
        const struct half *other = &pending->waiters[*link].half;
        if (other->key[0] == half->key[0] && other->key[1] == half->key[1] && other->channel == half->channel)
            break;
    }
    return link;
}

static void enqueue(struct pending_messages *pending, uint32_t *ring, const struct half *half)
{
    uint32_t at = pending->first_free;
    if (at)
        pending->first_free = pending->waiters[at].next_in_chain;
    else
        at = ++pending->used;
    struct waiter *waiter = &pending->waiters[at];
    *waiter = (struct waiter){.half = *half, .next_in_ring = at};
    if (*ring) {
        struct waiter *newest = &pending->waiters[*ring];
        waiter->next_in_ring = newest->next_in_ring;
        waiter->next_in_chain = newest->next_in_chain;
        newest->next_in_ring = at;
    }
    *ring = at;
    pending->count++;
}

static uint64_t dequeue(struct pending_messages *pending, uint32_t *ring)
{
    struct waiter *newest = &pending->waiters[*ring];
    uint32_t at = newest->next_in_ring;
    struct waiter *oldest = &pending->waiters[at];
    if (oldest == newest)
        *ring = newest->next_in_chain;
    else
        newest->next_in_ring = oldest->next_in_ring;
    oldest->next_in_chain = pending->first_free;
    pending->first_free = at;
    pending->count--;
    return oldest->half.address;
}

int pending_messages_offer(struct pending_messages *pending, const struct half *half, struct pair *pair,
                           struct error *error)
{
    if (!pending->first_free && make_room(pending, error))
        return -1;
    uint64_t hash = hash_of(half);
    if (UNLIKELY(pending->overflowed) && *filter_byte(pending, hash) >> hash % 8 & 1)
        return send_to_disk(pending, half, error);

    uint32_t *ring = find_ring(pending, half, hash);
    if (!*ring || pending->waiters[*ring].half.is_send == half->is_send) {
        enqueue(pending, ring, half);
        return 0;
    }
    uint64_t partner = dequeue(pending, ring);
    *pair = half->is_send ? (struct pair){half->address, partner} : (struct pair){partner, half->address};
    return 1;
}

static int start_reading(struct pending_messages *pending, struct error *error)
{
    pending->reading = true;
    for (size_t i = 0; i < COUNT_OF(pending->overflows); i++) {
        if (flush_overflow(&pending->overflows[i], error) ||
            sorter_finish(pending->overflows[i].sorter, error))
            return -1;
    }
    return 0;
}

static int peek(struct overflow *overflow, const struct event **point, struct error *error)
{
    if (overflow->offset == overflow->batch.length) {
        overflow->offset = overflow->batch.length = 0;
        int status = sorter_next(overflow->sorter, &overflow->batch, error);
        if (status <= 0)
            return status;
    }
    *point = (const struct event *)(overflow->batch.bytes + overflow->offset);
    return 1;
}

int pending_messages_next_late_pair(struct pending_messages *pending, struct pair *pair, struct error *error)
{
    if (!pending->overflowed)
        return 0;
    if (!pending->reading && start_reading(pending, error))
        return -1;
    struct overflow *receives = &pending->overflows[false];
    struct overflow *sends = &pending->overflows[true];
    for (;;) {
        const struct event *send = NULL;
        const struct event *receive = NULL;
        if (peek(sends, &send, error) < 0 || peek(receives, &receive, error) < 0)
            return -1;
        if (!send || !receive)
            return 0;
        struct key send_key = key_of(send->time, send->container, 0);
        struct key receive_key = key_of(receive->time, receive->container, 0);
        bool send_leads = !key_precedes(receive_key, send_key);
        bool receive_leads = !key_precedes(send_key, receive_key);
        sends->offset += send_leads ? send->size : 0;
        receives->offset += receive_leads ? receive->size : 0;
        if (send_leads && receive_leads) {
            *pair = (struct pair){(uint64_t)*point_number(send), (uint64_t)*point_number(receive)};
            return 1;
        }
    }
}
