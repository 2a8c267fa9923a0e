#include "stages/pending_messages.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/map.h"
#include "spill/sorter.h"

/* The halves with one key in the map form a ring. Links are indexes, with 0 for none. */
struct waiter {
    uint64_t address;
    uint32_t channel;
    uint32_t next; /* from the newest it leads to the oldest; also chains the free ones */
    bool is_send;
};

/* Copies of halves on their way through a sorter, with an address for their `posting`. Since they carry all
 * that a partner needs, the backlog is only ever read in order. */
struct overflow {
    struct sorter *sorter;
    struct batch batch;
    size_t offset; /* of the next one to read */
};

struct pending_messages {
    const struct run *run;
    struct backlog *backlog;
    size_t memory;

    struct map rings; /* gives the newest waiter */
    struct waiter *waiters;
    size_t capacity;
    uint32_t used, first_free;

    struct overflow overflows[2]; /* by is_send */
    uint8_t *overflowed;          /* a Bloom filter of their keys */
    size_t overflowed_size;
    struct overflow partners; /* each with the address of the half that it completes */
};

void join_halves(struct link_event *send, struct link_event *receive)
{
    struct link *link = &send->link;
    send->event.kind = EVENT_MESSAGE;
    send->event.value = send->event.value ? send->event.value : receive->event.value;
    link->size = link->size ? link->size : receive->link.size;
    link->tag = link->tag ? link->tag : receive->link.tag;
    link->communicator = link->communicator ? link->communicator : receive->link.communicator;
    link->peer = receive->event.container;
    link->peer_cpu = receive->event.cpu;
    link->arrival.logical = receive->event.time;
    link->arrival.physical = receive->link.physical;
    link->posting = 0;
    link->peer_request = receive->link.request;

    receive->event.flags |= EVENT_PAIRED;
    receive->event.value = send->event.value;
    receive->link.size = link->size;
    receive->link.tag = link->tag;
    receive->link.peer = send->event.container;
    receive->link.departure.logical = send->event.time;
    receive->link.departure.physical = link->physical;
}

struct pending_messages *pending_messages_create(const struct run *run, struct backlog *backlog,
                                                 struct error *error)
{
    struct pending_messages *pending = calloc(1, sizeof *pending);
    if (pending)
        *pending = (struct pending_messages){
            .run = run, .backlog = backlog, .memory = run_share(run, SHARE_PENDING_MESSAGES)};
    else
        fail_memory(error);
    return pending;
}

static void release_overflow(struct overflow *overflow)
{
    sorter_destroy(overflow->sorter);
    batch_release(&overflow->batch);
    *overflow = (struct overflow){0};
}

void pending_messages_destroy(struct pending_messages *pending)
{
    if (!pending)
        return;
    release_overflow(&pending->overflows[false]);
    release_overflow(&pending->overflows[true]);
    release_overflow(&pending->partners);
    free(pending->overflowed);
    free(pending->waiters);
    map_release(&pending->rings);
    free(pending);
}

/* The map's key has no room for the channel, which is therefore XORed into its first word. Within one
 * channel keys stay distinct; different channels may, very rarely, share a ring. */
static uint64_t toggle_channel(uint64_t word, uint32_t channel)
{
    return word ^ channel * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t hash_half(uint32_t channel, uint64_t first, uint64_t second)
{
    return hash_mix(hash_mix(channel, first), second);
}

struct sort_key half_sort_key(const struct event *half)
{
    const uint64_t *key = event_link(half)->key;
    return (struct sort_key){(int64_t)hash_half(half->channel, key[0], key[1]),
                             (uint32_t)hash_mix(hash_mix(key[1], half->channel), key[0])};
}

static struct sort_key address_key(const struct event *half)
{
    return (struct sort_key){(int64_t)event_link(half)->posting, 0};
}

static int add_copy(struct overflow *overflow, const void *half, uint64_t address, struct error *error)
{
    struct link_event *copy = (struct link_event *)batch_extend(&overflow->batch, sizeof *copy);
    if (!copy)
        return fail_memory(error);
    memcpy(copy, half, sizeof *copy);
    copy->event.size = sizeof *copy;
    copy->event.field_count = 0;
    copy->link.posting = address;
    return batch_is_full(&overflow->batch) ? sorter_add(overflow->sorter, &overflow->batch, error) : 0;
}

static int finish_overflow(struct overflow *overflow, struct error *error)
{
    return sorter_add(overflow->sorter, &overflow->batch, error) ? -1
                                                                 : sorter_finish(overflow->sorter, error);
}

static int peek_overflow(struct overflow *overflow, const struct event **half, struct error *error)
{
    return sorter_peek(overflow->sorter, &overflow->batch, &overflow->offset, half, error);
}

static uint8_t *filter_byte(const struct pending_messages *pending, uint64_t hash)
{
    return &pending->overflowed[hash / 8 % pending->overflowed_size];
}

static int send_to_disk(struct pending_messages *pending, uint64_t address, struct error *error)
{
    struct link_event spare;
    const struct link_event *half = backlog_reach(pending->backlog, address, &spare, sizeof spare, error);
    if (!half)
        return -1;
    uint64_t hash = hash_half(half->event.channel, half->link.key[0], half->link.key[1]);
    *filter_byte(pending, hash) |= (uint8_t)(1U << hash % 8);
    return add_copy(&pending->overflows[half->event.kind == EVENT_SEND], half, address, error);
}

static int start_overflow(struct pending_messages *pending, struct error *error)
{
    pending->overflowed_size = pending->memory / 8 + 1;
    pending->overflowed = calloc(pending->overflowed_size, 1);
    if (!pending->overflowed)
        return fail_memory(error);
    for (size_t i = 0; i < COUNT_OF(pending->overflows); i++) {
        pending->overflows[i].sorter = sorter_create_keyed(
            pending->run, run_share(pending->run, SHARE_LATE_MESSAGES) / 4, half_sort_key, error);
        if (!pending->overflows[i].sorter)
            return -1;
    }
    return 0;
}

/* All go at once, so that no key ever has halves both here and on disk. */
static int send_all_to_disk(struct pending_messages *pending, struct error *error)
{
    if (!pending->overflowed && start_overflow(pending, error))
        return -1;
    size_t cursor = 0;
    for (const uint64_t *newest; (newest = map_next(&pending->rings, &cursor, NULL, NULL));) {
        uint32_t at = (uint32_t)*newest;
        do {
            at = pending->waiters[at].next;
            if (send_to_disk(pending, pending->waiters[at].address, error))
                return -1;
        } while (at != *newest);
    }
    map_release(&pending->rings);
    pending->used = pending->first_free = 0;
    return 0;
}

/* Makes sure of a free waiter, and that a new ring would fit. The map is at most half full. */
static int make_room(struct pending_messages *pending, struct error *error)
{
    size_t size = pending->used * sizeof(struct waiter) + 2 * pending->rings.count * sizeof(struct map_slot);
    if ((size > pending->memory / 4 || pending->used == INT32_MAX) && send_all_to_disk(pending, error))
        return -1;
    return ARRAY_RESERVE(pending->waiters, pending->capacity, pending->used + 2) ? fail_memory(error) : 0;
}

/* The waiter that precedes the ring's oldest one of `channel`, or 0. */
static uint32_t find_before_oldest(const struct waiter *waiters, uint32_t newest, uint32_t channel)
{
    uint32_t before = newest;
    while (before && waiters[waiters[before].next].channel != channel)
        before = waiters[before].next == newest ? 0 : waiters[before].next;
    return before;
}

int pending_messages_offer(struct pending_messages *pending, const struct half *half, struct pair *pair,
                           struct error *error)
{
    if (make_room(pending, error))
        return -1;
    if (UNLIKELY(pending->overflowed)) {
        uint64_t hash = hash_half(half->channel, half->key[0], half->key[1]);
        if (*filter_byte(pending, hash) >> hash % 8 & 1)
            return send_to_disk(pending, half->address, error);
    }
    uint64_t key = toggle_channel(half->key[0], half->channel);
    uint64_t *ring = map_insert(&pending->rings, key, half->key[1]);
    if (!ring)
        return fail_memory(error);
    struct waiter *waiters = pending->waiters;
    uint32_t newest = (uint32_t)*ring;
    uint32_t before = find_before_oldest(waiters, newest, half->channel);
    uint32_t oldest = waiters[before].next;

    if (!before || waiters[oldest].is_send == half->is_send) {
        uint32_t added = pending->first_free ? pending->first_free : ++pending->used;
        pending->first_free = pending->first_free ? waiters[added].next : 0;
        waiters[added] = (struct waiter){half->address, half->channel, newest ? waiters[newest].next : added,
                                         half->is_send};
        if (newest)
            waiters[newest].next = added;
        *ring = added;
        return 0;
    }

    uint64_t partner = waiters[oldest].address;
    *pair = half->is_send ? (struct pair){half->address, partner} : (struct pair){partner, half->address};
    waiters[before].next = waiters[oldest].next;
    if (oldest == before)
        map_remove_found(&pending->rings, ring);
    else if (oldest == newest)
        *ring = before;
    waiters[oldest].next = pending->first_free;
    pending->first_free = oldest;
    return 1;
}

static bool sort_key_precedes(struct sort_key a, struct sort_key b)
{
    return a.major != b.major ? a.major < b.major : a.minor < b.minor;
}

static int pair_overflows(struct pending_messages *pending, struct error *error)
{
    struct overflow *receives = &pending->overflows[false];
    struct overflow *sends = &pending->overflows[true];
    for (;;) {
        const struct event *send = NULL;
        const struct event *receive = NULL;
        if (peek_overflow(sends, &send, error) || peek_overflow(receives, &receive, error))
            return -1;
        if (!send || !receive)
            return 0;
        struct sort_key send_key = half_sort_key(send);
        struct sort_key receive_key = half_sort_key(receive);
        bool send_leads = !sort_key_precedes(receive_key, send_key);
        bool receive_leads = !sort_key_precedes(send_key, receive_key);
        sends->offset += send_leads ? send->size : 0;
        receives->offset += receive_leads ? receive->size : 0;
        if (!send_leads || !receive_leads)
            continue;
        /* The keys have served, and take the most room when packed. */
        memset(event_link(send)->key, 0, sizeof event_link(send)->key);
        memset(event_link(receive)->key, 0, sizeof event_link(receive)->key);
        if (add_copy(&pending->partners, send, event_link(receive)->posting, error) ||
            add_copy(&pending->partners, receive, event_link(send)->posting, error))
            return -1;
    }
}

int pending_messages_finish(struct pending_messages *pending, struct error *error)
{
    if (!pending->overflowed)
        return 0;
    size_t memory = run_share(pending->run, SHARE_LATE_MESSAGES) / 2;
    pending->partners.sorter = sorter_create_keyed(pending->run, memory, address_key, error);
    if (!pending->partners.sorter || finish_overflow(&pending->overflows[false], error) ||
        finish_overflow(&pending->overflows[true], error) || pair_overflows(pending, error))
        return -1;
    release_overflow(&pending->overflows[false]);
    release_overflow(&pending->overflows[true]);
    return finish_overflow(&pending->partners, error);
}

int pending_messages_next_late(struct pending_messages *pending, uint64_t end, uint64_t *address,
                               const struct link_event **partner, struct error *error)
{
    const struct event *next = NULL;
    if (pending->partners.sorter && peek_overflow(&pending->partners, &next, error))
        return -1;
    if (!next || event_link(next)->posting >= end)
        return 0;
    pending->partners.offset += next->size;
    *address = event_link(next)->posting;
    *partner = (const struct link_event *)next;
    return 1;
}
