/* Events, back to back in one buffer. A zeroed batch is empty. */
#ifndef MODEL_BATCH_H
#define MODEL_BATCH_H

#include "base/compiler.h"
#include "base/error.h"
#include "model/event.h"

struct batch {
    char *bytes;
    size_t length, capacity;
};

/* A source stops filling a batch at about this size, which fits a core's own cache. */
enum { BATCH_TARGET_SIZE = 128 << 10 };

#define FOR_EACH_EVENT(name, batch)                                                                          \
    for (struct event *name = batch_first(batch); (name); (name) = batch_after((batch), (name)))

static inline struct event *batch_first(const struct batch *batch)
{
    return batch->length ? (struct event *)batch->bytes : NULL;
}

static inline struct event *batch_after(const struct batch *batch, const struct event *event)
{
    char *next = (char *)event + event->size;
    return next < batch->bytes + batch->length ? (struct event *)next : NULL;
}

static inline bool batch_is_full(const struct batch *batch)
{
    return batch->length >= BATCH_TARGET_SIZE;
}

MUST_CHECK int batch_grow(struct batch *batch, size_t size);

/* The calls that add give NULL when memory runs out. Their event lasts until the next addition. */
static inline struct event *batch_extend(struct batch *batch, size_t size)
{
    if (UNLIKELY(batch->capacity - batch->length < size) && batch_grow(batch, size))
        return NULL;
    struct event *event = (struct event *)(batch->bytes + batch->length);
    CLAIM_AHEAD(event);
    batch->length += size;
    return event;
}

/* An event with a zeroed body and no fields. */
static inline struct event *batch_add(struct batch *batch, enum event_kind kind, int64_t time,
                                      uint32_t container)
{
    size_t body = event_body_size(kind);
    struct event *event = batch_extend(batch, sizeof *event + body);
    if (UNLIKELY(!event))
        return NULL;
    *event = (struct event){
        .time = time, .container = container, .size = (uint32_t)(sizeof *event + body), .kind = kind};
    memset(event + 1, 0, body);
    return event;
}

/* `event` lies outside `batch`. */
static inline struct event *batch_copy(struct batch *batch, const struct event *event)
{
    size_t size = event->size;
    struct event *copy = batch_extend(batch, size);
    if (UNLIKELY(!copy))
        return NULL;
    *copy = *event;
    if (size > sizeof *event)
        memcpy(copy + 1, event + 1, size - sizeof *event);
    return copy;
}

MUST_CHECK static inline int batch_put(struct batch *batch, const struct event *event, struct error *error)
{
    return batch_copy(batch, event) ? 0 : fail_memory(error);
}

/* Adds whole events, which lie outside `batch`. Fails when memory runs out. */
MUST_CHECK static inline int batch_append(struct batch *batch, const void *events, size_t size)
{
    void *room = size ? batch_extend(batch, size) : NULL;
    if (room)
        memcpy(room, events, size);
    return size && !room ? -1 : 0;
}

/* Gives fields to `event`, which is the batch's last and has none yet. Text fields point into
 * `texts`. Returns the event, which may have moved; NULL also if it would pass EVENT_SIZE_LIMIT
 * or have more than UINT16_MAX fields. Neither `fields` nor `texts` lies in `batch`. */
struct event *batch_attach(struct batch *batch, struct event *event, const struct field *fields, size_t count,
                           struct text texts);
/* Appends a copy of `event` that has `fields` in place of its own, as batch_attach gives them. */
struct event *batch_copy_with_fields(struct batch *batch, const struct event *event,
                                     const struct field *fields, size_t count);

/* Copies the text of the fields from `texts` into the room after them. Only what the fields point to
 * is kept, so equal events are equal bytes. */
void event_gather_texts(struct event *event, struct text texts);

void batch_swap(struct batch *a, struct batch *b);
void batch_release(struct batch *batch);

#endif
