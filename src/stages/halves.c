#include "stages/halves.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/bits.h"
#include "stages/keys.h"
#include "stages/sorter.h"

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

struct halves {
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

struct halves *halves_create(struct run *run, size_t memory, struct error *error)
{
    struct halves *halves = calloc(1, sizeof *halves);
    uint32_t *buckets = calloc(FIRST_BUCKET_COUNT, sizeof *buckets);
    if (!halves || !buckets) {
        free(halves);
        free(buckets);
        fail_memory(error);
        return NULL;
    }
    *halves =
        (struct halves){.run = run, .memory = memory, .buckets = buckets, .bucket_count = FIRST_BUCKET_COUNT};
    return halves;
}

void halves_destroy(struct halves *halves)
{
    if (!halves)
        return;
    for (size_t i = 0; i < COUNT_OF(halves->overflows); i++) {
        sorter_destroy(halves->overflows[i].sorter);
        batch_release(&halves->overflows[i].batch);
    }
    free(halves->overflowed);
    free(halves->waiters);
    free(halves->buckets);
    free(halves);
}

static uint64_t hash_of(const struct half *half)
{
    return hash_mix(hash_mix(half->channel, half->key[0]), half->key[1]);
}

static uint8_t *filter_byte(const struct halves *halves, uint64_t hash)
{
    return &halves->overflowed[hash / 8 % halves->overflowed_size];
}

static int flush_overflow(struct overflow *overflow, struct error *error)
{
    return sorter_add(overflow->sorter, &overflow->batch, error);
}

/* 96 bits of hash stand for the channel and the key. */
static int send_to_disk(struct halves *halves, const struct half *half, struct error *error)
{
    uint64_t hash = hash_of(half);
    uint64_t other_hash = hash_mix(hash_mix(half->key[1], half->channel), half->key[0]);
    struct overflow *overflow = &halves->overflows[half->is_send];
    struct event *point = batch_add(&overflow->batch, EVENT_POINT, (int64_t)hash, (uint32_t)other_hash);
    if (!point)
        return fail_memory(error);
    *point_number(point) = (int64_t)half->address;
    *filter_byte(halves, hash) |= (uint8_t)(1U << hash % 8);
    return batch_is_full(&overflow->batch) ? flush_overflow(overflow, error) : 0;
}

static int start_overflow(struct halves *halves, struct error *error)
{
    halves->overflowed_size = halves->memory / 8 + 1;
    halves->overflowed = calloc(halves->overflowed_size, 1);
    if (!halves->overflowed)
        return fail_memory(error);
    for (size_t i = 0; i < COUNT_OF(halves->overflows); i++) {
        halves->overflows[i].sorter = sorter_create(halves->run, halves->memory / 4, error);
        if (!halves->overflows[i].sorter)
            return -1;
    }
    return 0;
}

static int send_ring_to_disk(struct halves *halves, uint32_t newest, struct error *error)
{
    uint32_t at = newest;
    do {
        at = halves->waiters[at].next_in_ring;
        if (send_to_disk(halves, &halves->waiters[at].half, error))
            return -1;
    } while (at != newest);
    return 0;
}

/* All go at once, so that no key ever has halves both here and on disk. */
static int send_all_to_disk(struct halves *halves, struct error *error)
{
    if (!halves->overflowed && start_overflow(halves, error))
        return -1;
    for (size_t i = 0; i < halves->bucket_count; i++) {
        for (uint32_t at = halves->buckets[i]; at; at = halves->waiters[at].next_in_chain) {
            if (send_ring_to_disk(halves, at, error))
                return -1;
        }
        halves->buckets[i] = 0;
    }
    halves->used = halves->count = halves->first_free = 0;
    return 0;
}

static int double_buckets(struct halves *halves, struct error *error)
{
    size_t count = 2 * halves->bucket_count;
    uint32_t *buckets = calloc(count, sizeof *buckets);
    if (!buckets)
        return fail_memory(error);
    for (size_t i = 0; i < halves->bucket_count; i++) {
        while (halves->buckets[i]) {
            uint32_t at = halves->buckets[i];
            struct waiter *waiter = &halves->waiters[at];
            uint32_t *bucket = &buckets[hash_of(&waiter->half) & (count - 1)];
            halves->buckets[i] = waiter->next_in_chain;
            waiter->next_in_chain = *bucket;
            *bucket = at;
        }
    }
    free(halves->buckets);
    halves->buckets = buckets;
    halves->bucket_count = count;
    return 0;
}

static int make_room(struct halves *halves, struct error *error)
{
    if (halves->count > halves->memory / 4 / sizeof(struct waiter) || halves->count == INT32_MAX)
        return send_all_to_disk(halves, error);
    if (ARRAY_RESERVE(halves->waiters, halves->capacity, halves->used + 2))
        return fail_memory(error);
    return halves->count > halves->bucket_count / 4 ? double_buckets(halves, error) : 0;
}

/* The link that leads to the newest half with this key, or the 0 that ends its chain. */
static uint32_t *find_ring(const struct halves *halves, const struct half *half, uint64_t hash)
{
    uint32_t *link = &halves->buckets[hash & (halves->bucket_count - 1)];
    for (; *link; link = &halves->waiters[*link].next_in_chain) {
        const struct half *other = &halves->waiters[*link].half;
        if (other->key[0] == half->key[0] && other->key[1] == half->key[1] && other->channel == half->channel)
            break;
    }
    return link;
}

static void enqueue(struct halves *halves, uint32_t *ring, const struct half *half)
{
    uint32_t at = halves->first_free;
    if (at)
        halves->first_free = halves->waiters[at].next_in_chain;
    else
        at = ++halves->used;
    struct waiter *waiter = &halves->waiters[at];
    *waiter = (struct waiter){.half = *half, .next_in_ring = at};
    if (*ring) {
        struct waiter *newest = &halves->waiters[*ring];
        waiter->next_in_ring = newest->next_in_ring;
        waiter->next_in_chain = newest->next_in_chain;
        newest->next_in_ring = at;
    }
    *ring = at;
    halves->count++;
}

static uint64_t dequeue(struct halves *halves, uint32_t *ring)
{
    struct waiter *newest = &halves->waiters[*ring];
    uint32_t at = newest->next_in_ring;
    struct waiter *oldest = &halves->waiters[at];
    if (oldest == newest)
        *ring = newest->next_in_chain;
    else
        newest->next_in_ring = oldest->next_in_ring;
    oldest->next_in_chain = halves->first_free;
    halves->first_free = at;
    halves->count--;
    return oldest->half.address;
}

int halves_offer(struct halves *halves, const struct half *half, struct pair *pair, struct error *error)
{
    if (!halves->first_free && make_room(halves, error))
        return -1;
    uint64_t hash = hash_of(half);
    if (UNLIKELY(halves->overflowed) && *filter_byte(halves, hash) >> hash % 8 & 1)
        return send_to_disk(halves, half, error);

    uint32_t *ring = find_ring(halves, half, hash);
    if (!*ring || halves->waiters[*ring].half.is_send == half->is_send) {
        enqueue(halves, ring, half);
        return 0;
    }
    uint64_t partner = dequeue(halves, ring);
    *pair = half->is_send ? (struct pair){half->address, partner} : (struct pair){partner, half->address};
    return 1;
}

static int start_reading(struct halves *halves, struct error *error)
{
    halves->reading = true;
    for (size_t i = 0; i < COUNT_OF(halves->overflows); i++) {
        if (flush_overflow(&halves->overflows[i], error) || sorter_finish(halves->overflows[i].sorter, error))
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

int halves_next_late_pair(struct halves *halves, struct pair *pair, struct error *error)
{
    if (!halves->overflowed)
        return 0;
    if (!halves->reading && start_reading(halves, error))
        return -1;
    struct overflow *receives = &halves->overflows[false];
    struct overflow *sends = &halves->overflows[true];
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
