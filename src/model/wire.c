#include "model/wire.h"

#include "model/varint.h"

/* An event's first byte. */
enum {
    HEAD_KIND = 0x0f,
    HEAD_FLAGS = 0x10,
    HEAD_CPU = 0x20,
    HEAD_FIELDS = 0x40,
    HEAD_EXTENSION = 0x80,
};

/* Which members of a link are there. The others are 0, and the physical time is the logical one. */
enum {
    LINK_PHYSICAL = 0x01,
    LINK_SIZE = 0x02,
    LINK_TAG = 0x04,
    LINK_PEER = 0x08,
    LINK_PEER_CPU = 0x10,
    LINK_COMMUNICATOR = 0x20,
    LINK_OWNER = 0x40,
    LINK_POSTING = 0x80,
};

/* The low bits of a field's first number, below its channel. */
enum { FIELD_HEAD_TYPE = 0x07, FIELD_HEAD_EXPONENT = 0x08, FIELD_HEAD_SHIFT = 4 };

/* No event takes more than this, its fields aside; no field more than FIELD_ROOM and its text. */
enum { EVENT_ROOM = 22 * VARINT_ROOM, FIELD_ROOM = 3 * VARINT_ROOM };

/* Times are stored as differences modulo 2^64, so that any two have one. */
static ALWAYS_INLINE char *put_time(char *out, int64_t time, int64_t base)
{
    return varint_put_signed(out, (int64_t)((uint64_t)time - (uint64_t)base));
}

static ALWAYS_INLINE int64_t take_time(struct cursor *cursor, int64_t base)
{
    return (int64_t)((uint64_t)base + (uint64_t)cursor_signed(cursor));
}

static unsigned link_members(const struct event *event)
{
    const struct link *link = event_link(event);
    return (link->physical != event->time ? LINK_PHYSICAL : 0) | (link->size ? LINK_SIZE : 0) |
           (link->tag ? LINK_TAG : 0) | (link->peer ? LINK_PEER : 0) | (link->peer_cpu ? LINK_PEER_CPU : 0) |
           (link->communicator ? LINK_COMMUNICATOR : 0) | (link->owner ? LINK_OWNER : 0) |
           (link->posting ? LINK_POSTING : 0);
}

static char *put_link(char *out, const struct event *event)
{
    const struct link *link = event_link(event);
    unsigned members = link_members(event);
    *out++ = (char)members;
    if (members & LINK_PHYSICAL)
        out = put_time(out, link->physical, event->time);
    if (members & LINK_SIZE)
        out = varint_put_signed(out, link->size);
    if (members & LINK_TAG)
        out = varint_put_signed(out, link->tag);
    if (members & LINK_PEER)
        out = varint_put(out, link->peer);
    if (members & LINK_PEER_CPU)
        out = varint_put(out, link->peer_cpu);
    if (members & LINK_COMMUNICATOR)
        out = varint_put(out, link->communicator);
    if (members & LINK_OWNER)
        out = varint_put(out, link->owner);
    if (members & LINK_POSTING)
        out = varint_put(out, link->posting);
    if (event->kind != EVENT_MESSAGE)
        return varint_put(varint_put(out, link->key[0]), link->key[1]);
    out = put_time(out, link->arrival.logical, event->time);
    return put_time(out, link->arrival.physical, link->arrival.logical);
}

static ALWAYS_INLINE void take_link(struct cursor *cursor, struct event *event)
{
    struct link *link = event_link(event);
    unsigned members = cursor_byte(cursor);
    link->physical = members & LINK_PHYSICAL ? take_time(cursor, event->time) : event->time;
    link->size = members & LINK_SIZE ? cursor_signed(cursor) : 0;
    link->tag = members & LINK_TAG ? cursor_signed(cursor) : 0;
    link->peer = members & LINK_PEER ? cursor_up_to(cursor, UINT32_MAX) : 0;
    link->peer_cpu = members & LINK_PEER_CPU ? cursor_up_to(cursor, UINT32_MAX) : 0;
    link->communicator = members & LINK_COMMUNICATOR ? cursor_up_to(cursor, UINT32_MAX) : 0;
    link->owner = members & LINK_OWNER ? cursor_up_to(cursor, UINT32_MAX) : 0;
    link->request = link->peer_request = 0;
    link->posting = members & LINK_POSTING ? cursor_unsigned(cursor) : 0;
    if (event->kind == EVENT_MESSAGE) {
        link->arrival.logical = take_time(cursor, event->time);
        link->arrival.physical = take_time(cursor, link->arrival.logical);
    } else {
        link->key[0] = cursor_unsigned(cursor);
        link->key[1] = cursor_unsigned(cursor);
    }
}

static char *put_collective(char *out, const struct collective *collective)
{
    out = varint_put(varint_put(out, collective->operation), collective->communicator);
    out = varint_put(varint_put(out, collective->root), collective->completer);
    out = varint_put(varint_put(out, collective->instance), collective->request);
    out = varint_put_signed(varint_put_signed(out, collective->sent), collective->received);
    return varint_put_signed(varint_put_signed(out, collective->delay), collective->duration);
}

static void take_collective(struct cursor *cursor, struct collective *collective)
{
    collective->operation = cursor_up_to(cursor, COLLECTIVE_OPERATION_COUNT - 1);
    collective->communicator = cursor_up_to(cursor, UINT32_MAX);
    collective->root = cursor_up_to(cursor, UINT32_MAX);
    collective->completer = cursor_up_to(cursor, UINT32_MAX);
    collective->instance = cursor_unsigned(cursor);
    collective->request = cursor_unsigned(cursor);
    collective->sent = cursor_signed(cursor);
    collective->received = cursor_signed(cursor);
    collective->delay = cursor_signed(cursor);
    collective->duration = cursor_signed(cursor);
}

static char *put_request(char *out, const struct request *request)
{
    out = varint_put(varint_put(out, request->step), request->id);
    if (request->step != REQUEST_SEND_POSTED)
        return out;
    out = varint_put(varint_put(out, request->peer), request->communicator);
    return varint_put_signed(varint_put_signed(out, request->size), request->tag);
}

static void take_request(struct cursor *cursor, struct request *request)
{
    *request = (struct request){.step = cursor_up_to(cursor, REQUEST_STEP_COUNT - 1)};
    request->id = cursor_unsigned(cursor);
    if (request->step != REQUEST_SEND_POSTED)
        return;
    request->peer = cursor_up_to(cursor, UINT32_MAX);
    request->communicator = cursor_up_to(cursor, UINT32_MAX);
    request->size = cursor_signed(cursor);
    request->tag = cursor_signed(cursor);
}

static char *put_fields(char *out, const struct event *event)
{
    out = varint_put(out, event->field_count);
    const struct field *field = event_fields(event);
    for (const struct field *end = field + event->field_count; field < end; field++) {
        out = varint_put(out, (uint64_t)field->channel << FIELD_HEAD_SHIFT |
                                  (field->exponent ? FIELD_HEAD_EXPONENT : 0) | field->type);
        if (field->exponent)
            out = varint_put_signed(out, field->exponent);
        if (field->type != FIELD_TEXT) {
            out = varint_put_signed(out, field->number);
            continue;
        }
        struct text text = field_text(event, field);
        out = varint_put(out, text.length);
        memcpy(out, text.bytes, text.length);
        out += text.length;
    }
    return out;
}

static ALWAYS_INLINE char *put_event(char *out, const struct event *event, int64_t previous_time)
{
    bool has_requests = event_is_link(event) && event_link(event)->request | event_link(event)->peer_request;
    *out++ = (char)(event->kind | (has_requests ? HEAD_EXTENSION : 0) | (event->flags ? HEAD_FLAGS : 0) |
                    (event->cpu ? HEAD_CPU : 0) | (event->field_count ? HEAD_FIELDS : 0));
    *out = (char)event->flags;
    out += event->flags != 0;
    out = put_time(out, event->time, previous_time);
    out = varint_put(out, event->container);
    if (event->cpu)
        out = varint_put(out, event->cpu);
    if (kind_has_channel(event->kind))
        out = varint_put(varint_put(out, event->channel), event->value);
    if (event->kind == EVENT_INTERVAL)
        out = put_time(out, *interval_end(event), event->time);
    else if (event->kind == EVENT_POINT)
        out = varint_put_signed(out, *point_number(event));
    else if (event_is_link(event))
        out = put_link(out, event);
    else if (event->kind == EVENT_COLLECTIVE)
        out = put_collective(out, event_collective(event));
    else if (event->kind == EVENT_REQUEST)
        out = put_request(out, event_request(event));
    if (event->field_count)
        out = put_fields(out, event);
    if (!has_requests)
        return out;
    char *end = varint_put(varint_put(out + 1, event_link(event)->request), event_link(event)->peer_request);
    *out = (char)(end - out - 1);
    return end;
}

const struct event *wire_encode(struct buffer *out, const struct batch *batch, const struct event *first,
                                size_t limit)
{
    size_t start = out->length;
    int64_t time = 0;
    const struct event *event = first;
    for (; event && out->length - start < limit; event = batch_after(batch, event)) {
        char *room = buffer_room(out, EVENT_ROOM + (size_t)event->field_count * FIELD_ROOM + event->size);
        if (!room)
            return NULL;
        out->length = (size_t)(put_event(room, event, time) - out->bytes);
        time = event->time;
    }
    return event;
}

/* Lengthens the batch's last event, which may move. NULL if memory runs out. */
static struct event *lengthen(struct batch *batch, struct event *event, size_t size)
{
    size_t former = event->size;
    char *added = (char *)batch_extend(batch, size);
    if (!added)
        return NULL;
    event = (struct event *)(added - former);
    event->size += (uint32_t)size;
    return event;
}

/* Gives the length of the field's text. */
static ALWAYS_INLINE size_t take_field(struct cursor *cursor, struct field *field, const char *base)
{
    uint32_t head = cursor_up_to(cursor, UINT32_MAX);
    field->channel = head >> FIELD_HEAD_SHIFT;
    field->type = head & FIELD_HEAD_TYPE;
    field->exponent =
        (int16_t)(head & FIELD_HEAD_EXPONENT ? cursor_between(cursor, INT16_MIN, INT16_MAX) : 0);
    if (field->type != FIELD_TEXT) {
        cursor->failed |= field->type > FIELD_TEXT;
        field->number = cursor_signed(cursor);
        return 0;
    }
    struct text text = cursor_text(cursor);
    field->text.offset = (uint32_t)(text.bytes - base);
    field->text.length = (uint32_t)text.length;
    return text.length;
}

/* False if memory runs out. */
static ALWAYS_INLINE bool take_fields(struct cursor *cursor, struct batch *batch, struct event *event)
{
    uint32_t count = cursor_up_to(cursor, UINT16_MAX);
    event = lengthen(batch, event, count * sizeof(struct field));
    if (!event)
        return false;
    event->field_count = (uint16_t)count;
    const char *base = cursor->at;
    size_t text_length = 0;
    struct field *fields = event_fields(event);
    for (size_t i = 0; i < count; i++)
        text_length += take_field(cursor, &fields[i], base);
    cursor->failed |= event->size + text_length > EVENT_SIZE_LIMIT;
    if (cursor->failed || !text_length)
        return true;
    /* Until now, text fields point into the encoded bytes. */
    event = lengthen(batch, event, (text_length + 7) & ~(size_t)7);
    if (event)
        event_gather_texts(event, (struct text){base, (size_t)(cursor->at - base)});
    return event != NULL;
}

static ALWAYS_INLINE void take_event(struct cursor *cursor, unsigned head, struct event *event, int64_t time)
{
    unsigned kind = head & HEAD_KIND;
    event->kind = (uint8_t)kind;
    event->is_marked = false;
    event->flags = (uint8_t)(head & HEAD_FLAGS ? cursor_byte(cursor) : 0);
    event->field_count = 0;
    event->time = take_time(cursor, time);
    event->container = cursor_up_to(cursor, UINT32_MAX);
    event->cpu = head & HEAD_CPU ? cursor_up_to(cursor, UINT32_MAX) : 0;
    event->channel = kind_has_channel(kind) ? cursor_up_to(cursor, UINT32_MAX) : 0;
    event->value = kind_has_channel(kind) ? cursor_up_to(cursor, UINT32_MAX) : 0;
    if (kind == EVENT_INTERVAL)
        *interval_end(event) = take_time(cursor, event->time);
    else if (kind == EVENT_POINT)
        *point_number(event) = cursor_signed(cursor);
    else if (kind_is_link(kind))
        take_link(cursor, event);
    else if (kind == EVENT_COLLECTIVE)
        take_collective(cursor, event_collective(event));
    else if (kind == EVENT_REQUEST)
        take_request(cursor, event_request(event));
}

int wire_decode(struct text bytes, struct batch *batch, struct error *error)
{
    struct cursor cursor = cursor_over(bytes);
    int64_t time = 0;
    while (cursor.at < cursor.end && !cursor.failed) {
        unsigned head = cursor_byte(&cursor);
        if ((head & HEAD_KIND) >= EVENT_KIND_COUNT)
            return fail(error, "an event is of the unknown kind %u", head & HEAD_KIND);
        size_t size = sizeof(struct event) + event_body_size(head & HEAD_KIND);
        size_t offset = batch->length;
        struct event *event = batch_extend(batch, size);
        if (!event)
            return fail_memory(error);
        event->size = (uint32_t)size;
        take_event(&cursor, head, event, time);
        time = event->time;
        if ((head & HEAD_FIELDS) && !take_fields(&cursor, batch, event))
            return fail_memory(error);
        if (!(head & HEAD_EXTENSION))
            continue;
        struct cursor extension = cursor_over(cursor_text(&cursor));
        event = (struct event *)(batch->bytes + offset);
        if (event_is_link(event)) {
            event_link(event)->request = cursor_unsigned(&extension);
            event_link(event)->peer_request = cursor_unsigned(&extension);
        }
    }
    return cursor.failed ? fail(error, "an event is malformed") : 0;
}
