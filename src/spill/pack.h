/* Events in time order, packed into a few bytes each. The bytes never leave the process.
 *
 *     head (2 bytes) | time step | container, cpu | channel, value | field count | body | fields | text
 *
 * A number takes only its significant bytes. Their count is a 3-bit code that is stored apart, so
 * neither side branches on it. Both sides touch up to PACK_SLACK bytes past the end. */
#ifndef SPILL_PACK_H
#define SPILL_PACK_H

#include "base/bits.h"
#include "base/compiler.h"
#include "model/event.h"

enum { PACK_SLACK = 16 };

/* Two ids in one number of a fixed size. */
struct id_pair {
    uint64_t mask;
    uint8_t shift, size;
};

/* The sizes of the ids, which are the same for a whole sequence of events. */
struct packing {
    struct id_pair where, what;
};

/* Each member of `widest` has all the bits that this id has in any event. */
struct packing packing_for(const struct event *widest);

/* The most that events of `size` bytes in all can take, with the slack. */
static inline size_t packed_size_limit(size_t size)
{
    return size + size / 4 + PACK_SLACK;
}

char *pack_details(char *out, const struct event *event);
const char *unpack_details(const char *in, struct event *event, bool has_fields);

/* In place of the kind, which then comes first among the details. */
enum { HEAD_MARKED = 15 };
enum { HEAD_SIZE = 2, HEAD_STEP_SHIFT = 4, HEAD_HAS_FIELDS = 0x80, HEAD_FLAGS_SHIFT = 8, CODE_MASK = 7 };

/* Gives its code, which is one less than its size. */
static ALWAYS_INLINE unsigned pack_number(char **out, uint64_t number)
{
    size_t code = (bit_width(number) - 1) / 8;
    store_little(*out, number, 8);
    *out += code + 1;
    return (unsigned)code;
}

static ALWAYS_INLINE uint64_t unpack_number(const char **in, size_t code)
{
    static const uint64_t masks[] = {0xff,         0xffff,         0xffffff,         0xffffffff,
                                     0xffffffffff, 0xffffffffffff, 0xffffffffffffff, UINT64_MAX};
    uint64_t number = load_little(*in, 8) & masks[code];
    *in += code + 1;
    return number;
}

static ALWAYS_INLINE void pack_ids(char **out, const struct id_pair *pair, uint32_t low, uint32_t high)
{
    store_little(*out, low | (uint64_t)high << pair->shift, 8);
    *out += pair->size;
}

static ALWAYS_INLINE void unpack_ids(const char **in, const struct id_pair *pair, uint32_t *low,
                                     uint32_t *high)
{
    uint64_t both = load_little(*in, 8) & pair->mask;
    *high = (uint32_t)(both >> pair->shift);
    *low = (uint32_t)(both ^ (uint64_t)*high << pair->shift);
    *in += pair->size;
}

static ALWAYS_INLINE char *pack_event(char *out, const struct packing *packing, const struct event *event,
                                      int64_t previous_time)
{
    char *head = out;
    out += HEAD_SIZE;
    unsigned step = pack_number(&out, (uint64_t)event->time - (uint64_t)previous_time);
    store_little(head,
                 (event->is_marked ? HEAD_MARKED : event->kind) | step << HEAD_STEP_SHIFT |
                     (event->field_count ? HEAD_HAS_FIELDS : 0) | (unsigned)event->flags << HEAD_FLAGS_SHIFT,
                 HEAD_SIZE);
    pack_ids(&out, &packing->where, event->container, event->cpu);
    pack_ids(&out, &packing->what, event->channel, event->value);
    return event->size == sizeof *event && !event->is_marked ? out : pack_details(out, event);
}

/* The part of a packed event that gives its place in the order. */
struct packed_start {
    int64_t time;
    uint32_t container, cpu;
    unsigned head;
};

/* `start` holds the previous event's time. */
static ALWAYS_INLINE const char *unpack_start(const char *in, const struct packing *packing,
                                              struct packed_start *start)
{
    start->head = (unsigned)load_little(in, HEAD_SIZE);
    in += HEAD_SIZE;
    uint64_t step = unpack_number(&in, start->head >> HEAD_STEP_SHIFT & CODE_MASK);
    start->time = (int64_t)((uint64_t)start->time + step);
    unpack_ids(&in, &packing->where, &start->container, &start->cpu);
    return in;
}

/* `event` has room for the whole. */
static ALWAYS_INLINE const char *unpack_rest(const char *in, const struct packing *packing,
                                             const struct packed_start *start, struct event *event)
{
    unsigned head = start->head;
    unsigned kind = head & ((1U << HEAD_STEP_SHIFT) - 1);
    event->time = start->time;
    event->container = start->container;
    event->cpu = start->cpu;
    unpack_ids(&in, &packing->what, &event->channel, &event->value);
    event->size = sizeof *event;
    event->kind = (uint8_t)kind;
    event->is_marked = false;
    event->flags = (uint8_t)(head >> HEAD_FLAGS_SHIFT);
    event->field_count = 0;
    bool is_bare = kind < EVENT_INTERVAL && !(head & HEAD_HAS_FIELDS);
    return is_bare ? in : unpack_details(in, event, head & HEAD_HAS_FIELDS);
}

#endif
