#include "formats/stream/entries.h"

#include <inttypes.h>

#include "base/number.h"
#include "formats/stream/numbers.h"
#include "model/event.h"
#include "tdl/meanings.h"

static void put_string(struct buffer *out, const char *string)
{
    put_unsigned(out, strlen(string));
    buffer_append_string(out, string);
}

/* A 0, or a 1 and the number. */
static void put_number(struct buffer *out, int64_t number)
{
    put_unsigned(out, number != NO_NUMBER);
    if (number != NO_NUMBER)
        put_signed(out, number);
}

static void put_facts(struct buffer *out, const struct trace_facts *facts)
{
    put_unsigned(out, facts->flags);
    put_signed(out, facts->start);
    put_signed(out, facts->end);
    put_signed(out, facts->epoch);
    put_unsigned(out, facts->whole);
    put_string(out, facts->format);
}

static void put_container(struct buffer *out, const struct container *container, uint32_t host)
{
    put_string(out, container->name);
    put_string(out, container->type);
    put_unsigned(out, container->parent);
    put_unsigned(out, host);
    put_unsigned(out, container->role);
    put_unsigned(out, container->flags);
    put_number(out, container->number);
}

static void put_channel(struct buffer *out, const struct channel *channel)
{
    put_string(out, channel->name);
    put_string(out, channel->unit);
    put_string(out, channel->description);
    put_unsigned(out, channel->kind);
    put_unsigned(out, channel->flags);
    put_number(out, channel->number);
    put_signed(out, channel->precision);
    put_signed(out, channel->colour);
    put_unsigned(out, channel->priority);
    put_unsigned(out, channel->outside);
    put_string(out, channel->identity);
    put_unsigned(out, channel->argument);
}

static void put_value(struct buffer *out, const struct value *value)
{
    put_string(out, value->label);
    put_unsigned(out, value->channel);
    put_unsigned(out, value->flags);
    put_number(out, value->number);
    put_signed(out, value->colour);
    put_unsigned(out, value->activity);
    put_unsigned(out, value->paradigm);
    put_string(out, value->operation);
}

static void put_communicator(struct buffer *out, const struct communicator *communicator)
{
    put_string(out, communicator->name);
    put_unsigned(out, communicator->application);
    put_number(out, communicator->number);
    put_unsigned(out, communicator->joins);
    for (size_t side = 0; side < 2; side++) {
        put_signed(out, communicator->sides[side]);
        put_signed(out, communicator->leaders[side]);
    }
    put_unsigned(out, communicator->member_count);
    for (uint32_t rank = 0; rank < communicator->member_count; rank++)
        put_unsigned(out, communicator->members[rank]);
}

void entry_encode(struct buffer *out, struct buffer *scratch, const struct feed *feed,
                  enum definition_kind kind, uint32_t id)
{
    const struct definitions *definitions = feed->definitions;
    scratch->length = 0;
    if (kind == DEFINITION_FACTS)
        put_facts(scratch, &definitions->facts);
    else if (kind == DEFINITION_CONTAINER)
        put_container(scratch, &definitions->containers[id], feed_host(feed, id));
    else if (kind == DEFINITION_CHANNEL)
        put_channel(scratch, &definitions->channels[id]);
    else if (kind == DEFINITION_VALUE)
        put_value(scratch, &definitions->values[id]);
    else
        put_communicator(scratch, &definitions->communicators[id]);
    put_unsigned(out, kind);
    put_unsigned(out, id);
    put_unsigned(out, scratch->length);
    buffer_append(out, scratch->bytes, scratch->length);
    out->failed |= scratch->failed;
}

struct entry entry_decode(struct cursor *cursor)
{
    struct entry entry;
    entry.kind = cursor_up_to(cursor, UINT32_MAX);
    entry.id = cursor_up_to(cursor, UINT32_MAX);
    entry.body = cursor_text(cursor);
    return entry;
}

/* An entry's body while it is read. */
struct body {
    struct cursor cursor;
    struct entry_reader *reader;
    bool lacks_memory;
};

static const char *decode_string(struct body *body)
{
    struct text text = cursor_text(&body->cursor);
    body->cursor.failed |= memchr(text.bytes, 0, text.length) != NULL;
    const char *string = arena_copy(&body->reader->scratch, text);
    body->lacks_memory |= !string;
    return string;
}

static uint32_t decode_uint32(struct body *body)
{
    return cursor_up_to(&body->cursor, UINT32_MAX);
}

static int64_t decode_number(struct body *body)
{
    return cursor_up_to(&body->cursor, 1) ? cursor_signed(&body->cursor) : NO_NUMBER;
}

static int check_body(const struct body *body, struct error *error)
{
    if (body->lacks_memory)
        return fail_memory(error);
    return body->cursor.failed ? fail(error, "a definition is malformed") : 0;
}

static int decode_facts(struct definitions *definitions, struct body *body, struct error *error)
{
    struct trace_facts facts;
    facts.flags = decode_uint32(body);
    facts.start = cursor_signed(&body->cursor);
    facts.end = cursor_signed(&body->cursor);
    facts.epoch = cursor_signed(&body->cursor);
    facts.whole = cursor_unsigned(&body->cursor);
    facts.format = decode_string(body);
    body->cursor.failed |= magnitude_of(facts.start) > TIME_LIMIT || magnitude_of(facts.end) > TIME_LIMIT;
    return check_body(body, error) ? -1 : define_facts(definitions, &facts, error);
}

static int decode_container(struct definitions *definitions, uint32_t id, struct body *body,
                            struct error *error)
{
    struct container container;
    container.name = decode_string(body);
    container.type = decode_string(body);
    container.parent = decode_uint32(body);
    container.host = decode_uint32(body);
    container.role = decode_uint32(body);
    container.flags = decode_uint32(body);
    container.number = decode_number(body);
    return check_body(body, error) || !define_container(definitions, id, &container, error) ? -1 : 0;
}

static int decode_channel(struct definitions *definitions, uint32_t id, struct body *body,
                          struct error *error)
{
    struct channel channel = blank_channel;
    channel.name = decode_string(body);
    channel.unit = decode_string(body);
    channel.description = decode_string(body);
    channel.kind = decode_uint32(body);
    channel.flags = decode_uint32(body);
    channel.number = decode_number(body);
    channel.precision = cursor_between(&body->cursor, -1, INT32_MAX);
    channel.colour = cursor_between(&body->cursor, NO_COLOUR, INT32_MAX);
    channel.priority = decode_uint32(body);
    channel.outside = decode_uint32(body);
    if (body->reader->version > 1) {
        channel.identity = decode_string(body);
        channel.argument = decode_uint32(body);
    }
    if (check_body(body, error))
        return -1;
    /* Version 1 leaves meanings to names and numbers. */
    if (body->reader->version == 1 && channel.kind < CHANNEL_KIND_COUNT) {
        channel.flags =
            (channel.flags & (CHANNEL_CODED - 1)) | (channel.flags & CHANNEL_VERBATIM ? CHANNEL_CODED : 0);
        channel.precision = channel.flags & CHANNEL_CODED ? channel.precision : blank_channel.precision;
        if (meanings_complete_channel(&body->reader->meanings, &channel, error))
            return -1;
    }
    if (id && channel.kind != definitions->channels[id].kind)
        return fail(error, "channel %" PRIu32 " changes its kind", id);
    return define_channel(definitions, id, &channel, error) ? 0 : -1;
}

/* Version 1 has only an OpenMP construct, and the activity that it stores for an MPI call means nothing. */
static int upgrade_value(const struct definitions *definitions, struct body *body, struct value *value,
                         struct error *error)
{
    uint32_t construct = cursor_up_to(&body->cursor, CONSTRUCT_COUNT - 1);
    bool is_state = value->channel <= definitions->channel_count &&
                    definitions->channels[value->channel].kind == CHANNEL_STATE;
    struct value meaning = blank_value;
    if (check_body(body, error) ||
        (is_state && meaning_of_label(&body->reader->meanings, value->label, &meaning, error)))
        return -1;
    value->paradigm = construct ? PARADIGM_OPENMP : meaning.paradigm;
    value->operation = construct ? construct_names[construct] : meaning.operation;
    value->activity = meaning.paradigm == PARADIGM_MPI ? meaning.activity : value->activity;
    return 0;
}

static int decode_value(struct definitions *definitions, uint32_t id, struct body *body, struct error *error)
{
    struct value value;
    value.label = decode_string(body);
    value.channel = decode_uint32(body);
    value.flags = decode_uint32(body);
    value.number = decode_number(body);
    value.colour = cursor_between(&body->cursor, NO_COLOUR, INT32_MAX);
    value.activity = decode_uint32(body);
    if (body->reader->version == 1) {
        if (upgrade_value(definitions, body, &value, error))
            return -1;
    } else {
        value.paradigm = decode_uint32(body);
        value.operation = decode_string(body);
    }
    return check_body(body, error) || !define_value(definitions, id, &value, error) ? -1 : 0;
}

static int decode_communicator(struct definitions *definitions, uint32_t id, struct body *body,
                               struct error *error)
{
    struct communicator communicator;
    communicator.name = decode_string(body);
    communicator.application = decode_uint32(body);
    communicator.number = decode_number(body);
    communicator.joins = cursor_up_to(&body->cursor, 1);
    for (size_t side = 0; side < 2; side++) {
        communicator.sides[side] = cursor_signed(&body->cursor);
        communicator.leaders[side] = cursor_signed(&body->cursor);
    }
    /* A member takes a byte at least, which bounds the memory that a count can ask for. */
    uint32_t count = cursor_up_to(&body->cursor, (uint32_t)(body->cursor.end - body->cursor.at));
    uint32_t *members = arena_allocate(&body->reader->scratch, ((size_t)count + 1) * sizeof *members);
    body->lacks_memory |= !members;
    for (uint32_t rank = 0; members && rank < count; rank++)
        members[rank] = decode_uint32(body);
    communicator.members = members;
    communicator.member_count = count;
    return check_body(body, error) || !define_communicator(definitions, id, &communicator, error) ? -1 : 0;
}

int entry_apply(struct definitions *definitions, const struct entry *entry, struct entry_reader *reader,
                struct error *error)
{
    if (entry->kind >= DEFINITION_KIND_COUNT)
        return 0;
    uint32_t count = definitions_count(definitions, entry->kind);
    if (entry->id == 0 || entry->id > count + 1)
        return fail(error, "definition %" PRIu32 " comes after number %" PRIu32, entry->id, count);
    uint32_t id = entry->id <= count ? entry->id : 0;
    arena_reset(&reader->scratch);
    struct body body = {.cursor = cursor_over(entry->body), .reader = reader};
    switch (entry->kind) {
    case DEFINITION_FACTS:
        return decode_facts(definitions, &body, error);
    case DEFINITION_CONTAINER:
        return decode_container(definitions, id, &body, error);
    case DEFINITION_CHANNEL:
        return decode_channel(definitions, id, &body, error);
    case DEFINITION_VALUE:
        return decode_value(definitions, id, &body, error);
    default:
        return decode_communicator(definitions, id, &body, error);
    }
}

static uint32_t define_placeholder(struct definitions *definitions, uint32_t kind, struct error *error)
{
    struct container container = blank_container;
    struct channel channel = blank_channel;
    struct value value = blank_value;
    struct communicator communicator = blank_communicator;
    container.name = channel.name = value.label = communicator.name = "lost";
    channel.kind = CHANNEL_EVENT;
    value.channel = 1;
    if (kind == DEFINITION_CONTAINER)
        return define_container(definitions, 0, &container, error);
    if (kind == DEFINITION_CHANNEL)
        return define_channel(definitions, 0, &channel, error);
    if (kind == DEFINITION_VALUE)
        return define_value(definitions, 0, &value, error);
    return define_communicator(definitions, 0, &communicator, error);
}

int entry_fill_gap(struct definitions *definitions, const struct entry *entry, uint64_t *allowance,
                   struct error *error)
{
    if (entry->kind == DEFINITION_FACTS || entry->kind >= DEFINITION_KIND_COUNT)
        return 0;
    for (; *allowance > 0 && definitions_count(definitions, entry->kind) + 1 < entry->id; --*allowance) {
        if (!define_placeholder(definitions, entry->kind, error))
            return -1;
    }
    return 0;
}
