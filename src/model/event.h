/* An event is one block of bytes with no pointers, so copying it is a memcpy:
 *
 *     struct event | the body of its kind | struct field ... | the fields' text | padding to 8 */
#ifndef MODEL_EVENT_H
#define MODEL_EVENT_H

#include <stdint.h>

#include "base/text.h"

enum event_kind {
    EVENT_CREATE,  /* a container without one exists from the start */
    EVENT_DESTROY, /* also ends its descendants, after everything else at that instant */
    EVENT_PUSH,
    EVENT_POP,      /* `value` is what it ends; see EVENT_ENDS_TOP */
    EVENT_SET,      /* leaves every level and enters one */
    EVENT_RESET,    /* leaves every level */
    EVENT_INTERVAL, /* a push and its pop in one; counter fields are counts over the interval */
    EVENT_POINT,    /* a `value`, or else a number; with no channel, only its fields */
    EVENT_SAMPLE,   /* no channel: its fields are the counters and gauges read together */
    EVENT_SEND,
    EVENT_RECEIVE,
    EVENT_MESSAGE,
    EVENT_KIND_COUNT,
};

enum event_flag {
    /* A pop that ends whatever is on top once events are in order. Until then its `value` is 0,
     * or a guess from the source's order. */
    EVENT_ENDS_TOP = 1,
    /* A receive that a message already tells of. It stays only for its fields. So that it can
     * share the message's fate, its `peer` is the sender and its `arrival` the times of the send. */
    EVENT_PAIRED = 2,
    /* A point whose number is above INT64_MAX, kept modulo 2^64. */
    EVENT_UNSIGNED = 4,
    /* A push or pop that only resumes or suspends a region, as at a task switch or a repair. */
    EVENT_CONTINUES = 8,
    /* Made or changed by a cut or a filter; a half whose partner they took away is no fault. */
    EVENT_EDGE = 16,
    /* Three bits that count the states and points which a filter removed just before this one, in the
     * same container and instant. Merging puts them back in their places; all others pass them on. */
    EVENT_GAP = 0xe0,
};

enum { EVENT_GAP_SHIFT = 5, EVENT_GAP_LIMIT = 7 };

struct event {
    int64_t time; /* nanoseconds; for a link, the logical time at `container` */
    uint32_t container;
    uint32_t cpu; /* a container, or 0 */
    uint32_t channel;
    uint32_t value;
    uint32_t size; /* of the whole block */
    uint8_t kind;
    uint8_t flags;
    uint16_t field_count;
};

/* The body of a send, a receive and a message, so that pairing can complete a send in place.
 * A message belongs to its sender. */
struct link {
    int64_t physical;  /* at `container`: when the data left or arrived */
    int64_t size, tag; /* 0 if unknown; a message takes the send's, or else the receive's */
    uint32_t peer;     /* the other end; a half may not know it */
    uint32_t peer_cpu;
    uint32_t communicator;
    uint32_t owner; /* the container that a Pajé link is filed under, or 0 */
    union {
        struct {
            int64_t logical, physical;
        } arrival; /* of a message */
        /* Of a half. Halves with the same channel and key pair first in, first out: by time,
         * then container, then `posting`, then the source's order. */
        uint64_t key[2];
    };
    uint64_t posting; /* of a half */
};

enum field_type {
    FIELD_NUMBER,   /* number * 10^exponent */
    FIELD_UNSIGNED, /* above INT64_MAX, kept modulo 2^64 */
    FIELD_CHANGE,   /* a number to add to the gauge's level, once events are in order */
    FIELD_VALUE,    /* `number` is the id of a value of the field's channel */
    FIELD_TEXT,
};

/* A reading or an attribute. Its channel gives its name and tells which. */
struct field {
    union {
        int64_t number;
        struct {
            uint32_t offset, length; /* from the first byte after the last field */
        } text;
    };
    uint32_t channel;
    int16_t exponent;
    uint16_t type;
};

enum { EVENT_SIZE_LIMIT = 4 << 20, NESTING_LIMIT = 1 << 20 };

/* No time is further from 0, so the difference of any two fits too. */
#define TIME_LIMIT (INT64_MAX / 2)

extern const char *const event_kind_names[EVENT_KIND_COUNT];

static inline bool event_is_link(const struct event *event)
{
    return event->kind >= EVENT_SEND;
}

static inline size_t event_body_size(unsigned kind)
{
    if (kind >= EVENT_SEND)
        return sizeof(struct link);
    return kind == EVENT_INTERVAL || kind == EVENT_POINT ? sizeof(int64_t) : 0;
}

/* Like strchr, the accessors take a constant event and leave constness to the caller. */
static inline int64_t *interval_end(const struct event *event)
{
    return (int64_t *)(event + 1);
}

static inline int64_t *point_number(const struct event *event)
{
    return (int64_t *)(event + 1);
}

static inline struct link *event_link(const struct event *event)
{
    return (struct link *)(event + 1);
}

static inline struct field *event_fields(const struct event *event)
{
    return (struct field *)((char *)(event + 1) + event_body_size(event->kind));
}

static inline struct text field_text(const struct event *event, const struct field *field)
{
    const char *texts = (const char *)(event_fields(event) + event->field_count);
    return (struct text){texts + field->text.offset, field->text.length};
}

#endif
