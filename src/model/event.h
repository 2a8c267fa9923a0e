/* An event is one block of bytes with no pointers, so copying it is a memcpy:
 *
 *     struct event | the body of its kind | struct field ... | the fields' text | padding to 8 */
#ifndef MODEL_EVENT_H
#define MODEL_EVENT_H

#include <stdint.h>

#include "base/compiler.h"
#include "base/text.h"
#include "model/collective.h"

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
    EVENT_COLLECTIVE, /* one member's part in it, at the time of its call; no channel */
    EVENT_REQUEST,    /* a step of a non-blocking operation; no channel */
    EVENT_KIND_COUNT,
};

enum event_flag {
    /* A pop that ends whatever is on top once events are in order. Until then its `value` is 0,
     * or a guess from the source's order. */
    EVENT_ENDS_TOP = 1,
    /* A receive that is already part of a message, and stays only for its fields. It knows its
     * `peer` and its `departure`, so that it can share the message's fate. */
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
    uint8_t kind : 7;
    bool is_marked : 1; /* a stage's note on an event that it holds back; it is never stored */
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
    union {
        uint32_t owner;      /* the container that a Pajé link is filed under, or 0 */
        uint32_t call_delay; /* only after Paraver's break_ties: its call is at least so much later */
    };
    union {
        struct {
            int64_t logical, physical;
        } arrival,     /* of a message, also one that is cut off */
            departure; /* of a paired receive */
        /* Of a half. Halves with the same channel and key pair first in, first out: by time,
         * then container, then `posting`, then the source's order. */
        uint64_t key[2];
    };
    union {
        uint64_t posting; /* of a half */
        uint64_t delay;   /* of a message that is cut off: how much later the data left */
    };
    /* At each end, or 0. A send's request is posted at its physical time, and a receive's completes then. */
    uint64_t request, peer_request;
};

/* The steps of a request that no link or collective stands for. */
enum request_step {
    REQUEST_SEND_POSTED, /* of a send that never became a message */
    REQUEST_SEND_COMPLETED,
    REQUEST_RECEIVE_POSTED,
    REQUEST_TESTED, /* and found incomplete */
    REQUEST_CANCELLED,
    REQUEST_STEP_COUNT,
};

struct request {
    uint64_t id;       /* from 1; it belongs to a process, and may serve again once the request is over */
    int64_t size, tag; /* these four describe a posted send */
    uint32_t peer, communicator;
    enum request_step step;
    uint32_t unused; /* no padding, so that copies compare equal */
};

enum field_type {
    FIELD_NUMBER,   /* number * 10^exponent */
    FIELD_UNSIGNED, /* above INT64_MAX, kept modulo 2^64 */
    FIELD_CHANGE,   /* a number to add to the gauge's level, once events are in order */
    FIELD_VALUE,    /* `number` is the id of a value of the field's channel */
    FIELD_TEXT,
};

/* A reading or an attribute. Its channel gives its name and its kind. */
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
extern const char *const request_step_names[REQUEST_STEP_COUNT];

static inline bool kind_is_link(unsigned kind)
{
    return kind >= EVENT_SEND && kind <= EVENT_MESSAGE;
}

static inline bool kind_has_channel(unsigned kind)
{
    return kind > EVENT_DESTROY && kind != EVENT_SAMPLE && kind <= EVENT_MESSAGE;
}

static inline bool event_is_link(const struct event *event)
{
    return kind_is_link(event->kind);
}

static inline size_t event_body_size(unsigned kind)
{
    static const uint8_t sizes[EVENT_KIND_COUNT] = {
        [EVENT_INTERVAL] = sizeof(int64_t),       [EVENT_POINT] = sizeof(int64_t),
        [EVENT_SEND] = sizeof(struct link),       [EVENT_RECEIVE] = sizeof(struct link),
        [EVENT_MESSAGE] = sizeof(struct link),    [EVENT_COLLECTIVE] = sizeof(struct collective),
        [EVENT_REQUEST] = sizeof(struct request),
    };
    return sizes[kind];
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

static inline struct collective *event_collective(const struct event *event)
{
    return (struct collective *)(event + 1);
}

static inline struct request *event_request(const struct event *event)
{
    return (struct request *)(event + 1);
}

static inline struct field *event_fields(const struct event *event)
{
    return (struct field *)((char *)(event + 1) + event_body_size(event->kind));
}

/* Where the text of the fields lies. */
static inline struct text event_texts(const struct event *event)
{
    const char *texts = (const char *)(event_fields(event) + event->field_count);
    return (struct text){texts, (size_t)((const char *)event + event->size - texts)};
}

static inline struct text field_text(const struct event *event, const struct field *field)
{
    return (struct text){event_texts(event).bytes + field->text.offset, field->text.length};
}

/* An event's times are its own, an interval's end, and a link's physical and arrival times. */
static inline void event_widen_span(const struct event *event, int64_t *first, int64_t *last)
{
    int64_t low = event->time;
    int64_t high = event->time;
    if (event_is_link(event)) {
        const struct link *link = event_link(event);
        int64_t times[] = {link->physical, link->arrival.logical, link->arrival.physical};
        for (size_t i = 0; i < (event->kind == EVENT_MESSAGE ? COUNT_OF(times) : 1); i++) {
            low = times[i] < low ? times[i] : low;
            high = times[i] > high ? times[i] : high;
        }
    } else if (event->kind == EVENT_INTERVAL && *interval_end(event) > high) {
        high = *interval_end(event);
    }
    *first = low < *first ? low : *first;
    *last = high > *last ? high : *last;
}

#endif
