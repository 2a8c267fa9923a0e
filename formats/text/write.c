#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "formats/text/definitions.h"
#include "formats/text/text.h"
#include "io/output.h"
#include "stages/name_pops.h"
#include "stages/observe.h"

enum { WRITE_SIZE = 64 << 10, MOST_DECIMALS = 18 };

/* The words for the bits of an event's flags, lowest first. The gap shows in the turn instead. */
static const char *const flag_words[] = {"\t@top", "\t@paired", "", "\t@continues", "\t@edge"};

/* A container's latest instant, and how many of its events have had their turn in it. */
struct instant {
    int64_t time;
    uint64_t turns;
};

struct text_writer {
    struct text_definitions defined;
    struct buffer lines;
    struct output *output;
    struct instant *instants;
    size_t instant_capacity;
};

static ALWAYS_INLINE void put_text(struct buffer *out, struct text text)
{
    char *room = buffer_room(out, text.length);
    if (LIKELY(room)) {
        memcpy(room, text.bytes, text.length);
        out->length += text.length;
    }
}

static ALWAYS_INLINE void put_integer(struct buffer *out, const char *before, int64_t number)
{
    put_text(out, text_of(before));
    char *room = buffer_room(out, NUMBER_ROOM);
    if (LIKELY(room))
        out->length += (size_t)(print_integer(room, number) - room);
}

static ALWAYS_INLINE void put_unsigned(struct buffer *out, const char *before, uint64_t number)
{
    put_text(out, text_of(before));
    char *room = buffer_room(out, NUMBER_ROOM);
    if (LIKELY(room))
        out->length += (size_t)(print_unsigned(room, number) - room);
}

static ALWAYS_INLINE void put_symbol(struct text_writer *writer, const char *before,
                                     enum definition_kind kind, uint32_t id)
{
    put_text(&writer->lines, text_of(before));
    put_text(&writer->lines, text_definitions_symbol(&writer->defined, kind, id));
}

static bool is_communicator(const struct text_writer *writer, uint32_t channel, int64_t number)
{
    const struct definitions *definitions = writer->defined.feed.definitions;
    return (definitions->channels[channel].flags & CHANNEL_COMMUNICATORS) && number > 0 &&
           number <= definitions->communicator_count;
}

static void put_communicator(struct text_writer *writer, int64_t id)
{
    put_symbol(writer, "<", DEFINITION_COMMUNICATOR, (uint32_t)id);
    put_text(&writer->lines, text_of(">"));
}

/* Keeps every digit of the mantissa, so that it reads back with the same exponent. */
static void put_number(struct buffer *out, const struct field *field)
{
    if (field->type != FIELD_UNSIGNED && field->exponent < 0 && field->exponent >= -MOST_DECIMALS) {
        char digits[NUMBER_ROOM];
        put_text(out, (struct text){digits,
                                    (size_t)(print_fixed(digits, field->number, -field->exponent) - digits)});
        return;
    }
    if (field->type == FIELD_UNSIGNED)
        put_unsigned(out, "", (uint64_t)field->number);
    else
        put_integer(out, "", field->number);
    if (field->exponent)
        put_integer(out, "e", field->exponent);
}

static void put_field(struct text_writer *writer, const struct event *event, const struct field *field)
{
    struct buffer *out = &writer->lines;
    put_symbol(writer, "\t", DEFINITION_CHANNEL, field->channel);
    put_text(out, field->type == FIELD_CHANGE ? text_of("+=") : text_of("="));
    if (field->type == FIELD_TEXT) {
        put_text(out, text_of("\""));
        text_definitions_escape(out, field_text(event, field));
        put_text(out, text_of("\""));
    } else if (field->type == FIELD_VALUE) {
        put_symbol(writer, "[", DEFINITION_VALUE, (uint32_t)field->number);
        put_text(out, text_of("]"));
    } else if (is_communicator(writer, field->channel, field->number)) {
        put_communicator(writer, field->number);
    } else {
        put_number(out, field);
    }
}

static void put_point(struct text_writer *writer, const struct event *event)
{
    int64_t number = *point_number(event);
    put_text(&writer->lines, text_of("\t"));
    if (event->value || !event->channel)
        put_text(&writer->lines, text_of("-"));
    else if (is_communicator(writer, event->channel, number))
        put_communicator(writer, number);
    else if (event->flags & EVENT_UNSIGNED)
        put_unsigned(&writer->lines, "", (uint64_t)number);
    else
        put_integer(&writer->lines, "", number);
}

static void put_link(struct text_writer *writer, const struct event *event)
{
    struct buffer *out = &writer->lines;
    const struct link *link = event_link(event);
    put_symbol(writer, "\t", DEFINITION_CONTAINER, link->peer);
    put_integer(out, "\t", link->size);
    put_integer(out, "\t", link->tag);
    if (event->kind == EVENT_MESSAGE) {
        put_integer(out, "\t", link->arrival.logical);
        if (link->arrival.physical != link->arrival.logical)
            put_integer(out, "\t@physical_arrival=", link->arrival.physical);
    } else {
        put_unsigned(out, "\t", link->key[0]);
        put_unsigned(out, "\t", link->key[1]);
        if (link->posting)
            put_unsigned(out, "\t@posting=", link->posting);
    }
    if (link->physical != event->time)
        put_integer(out, "\t@physical=", link->physical);
    if (link->peer_cpu)
        put_symbol(writer, "\t@peer_cpu=", DEFINITION_CONTAINER, link->peer_cpu);
    if (link->communicator)
        put_symbol(writer, "\t@communicator=", DEFINITION_COMMUNICATOR, link->communicator);
    if (link->owner)
        put_symbol(writer, "\t@owner=", DEFINITION_CONTAINER, link->owner);
    if (link->request)
        put_unsigned(out, "\t@request=", link->request);
    if (link->peer_request)
        put_unsigned(out, "\t@peer_request=", link->peer_request);
}

static void put_collective(struct text_writer *writer, const struct event *event)
{
    struct buffer *out = &writer->lines;
    const struct collective *collective = event_collective(event);
    buffer_printf(out, "\t%s", collective_operation_names[collective->operation]);
    put_symbol(writer, "\t", DEFINITION_COMMUNICATOR, collective->communicator);
    put_symbol(writer, "\t", DEFINITION_CONTAINER, collective->root);
    put_integer(out, "\t", collective->sent);
    put_integer(out, "\t", collective->received);
    if (collective->delay)
        put_integer(out, "\t@physical=", event->time + collective->delay);
    if (collective->duration != NO_DURATION)
        put_integer(out, "\t@end=", event->time + collective->delay + collective->duration);
    if (collective->instance)
        put_unsigned(out, "\t@instance=", collective->instance);
    if (collective->request)
        put_unsigned(out, "\t@request=", collective->request);
    if (collective->completer)
        put_symbol(writer, "\t@completer=", DEFINITION_CONTAINER, collective->completer);
}

static void put_request(struct text_writer *writer, const struct request *request)
{
    struct buffer *out = &writer->lines;
    put_unsigned(out, "\t", request->id);
    buffer_printf(out, "\t%s", request_step_names[request->step]);
    if (request->step != REQUEST_SEND_POSTED)
        return;
    put_symbol(writer, "\t", DEFINITION_CONTAINER, request->peer);
    put_integer(out, "\t", request->size);
    put_integer(out, "\t", request->tag);
    if (request->communicator)
        put_symbol(writer, "\t@communicator=", DEFINITION_COMMUNICATOR, request->communicator);
}

static void put_event(struct text_writer *writer, const struct event *event)
{
    struct buffer *out = &writer->lines;
    put_integer(out, "", event->time);
    put_symbol(writer, "\t", DEFINITION_CONTAINER, event->container);
    /* The turn has two digits at least, so that the lines of an instant keep their order when they are sorted
     * as text. */
    struct instant *instant = &writer->instants[event->container];
    uint64_t turn = (instant->time == event->time ? instant->turns : 0) + (event->flags >> EVENT_GAP_SHIFT);
    *instant = (struct instant){event->time, turn + 1};
    put_unsigned(out, turn < 10 ? "\t0" : "\t", turn);
    put_text(out, text_of("\t"));
    put_text(out, text_of(event_kind_names[event->kind]));
    if (kind_has_channel(event->kind)) {
        put_symbol(writer, "\t", DEFINITION_CHANNEL, event->channel);
        put_symbol(writer, "\t", DEFINITION_VALUE, event->value);
    }
    if (event->kind == EVENT_INTERVAL)
        put_integer(out, "\t", *interval_end(event));
    else if (event->kind == EVENT_POINT)
        put_point(writer, event);
    else if (event_is_link(event))
        put_link(writer, event);
    else if (event->kind == EVENT_COLLECTIVE)
        put_collective(writer, event);
    else if (event->kind == EVENT_REQUEST)
        put_request(writer, event_request(event));
    for (size_t i = 0; i < event->field_count; i++)
        put_field(writer, event, &event_fields(event)[i]);
    if (event->cpu)
        put_symbol(writer, "\t@cpu=", DEFINITION_CONTAINER, event->cpu);
    for (size_t bit = 0; event->flags >> bit && bit < COUNT_OF(flag_words); bit++) {
        if (event->flags >> bit & 1)
            put_text(out, text_of(flag_words[bit]));
    }
    put_text(out, text_of("\n"));
}

/* Definitions come just before their first use, so that the text does not depend on how far the
 * reader is ahead. */
static void define_references(struct text_writer *writer, const struct event *event)
{
    struct feed *feed = &writer->defined.feed;
    feed_up_to(feed, DEFINITION_FACTS, 1);
    feed_up_to(feed, DEFINITION_CONTAINER, event->container);
    feed_up_to(feed, DEFINITION_CONTAINER, event->cpu);
    feed_up_to(feed, DEFINITION_CHANNEL, event->channel);
    feed_up_to(feed, DEFINITION_VALUE, event->value);
    if (event_is_link(event)) {
        const struct link *link = event_link(event);
        feed_up_to(feed, DEFINITION_CONTAINER, link->peer);
        feed_up_to(feed, DEFINITION_CONTAINER, link->peer_cpu);
        feed_up_to(feed, DEFINITION_CONTAINER, link->owner);
        feed_up_to(feed, DEFINITION_COMMUNICATOR, link->communicator);
    } else if (event->kind == EVENT_COLLECTIVE) {
        feed_up_to(feed, DEFINITION_CONTAINER, event_collective(event)->root);
        feed_up_to(feed, DEFINITION_CONTAINER, event_collective(event)->completer);
        feed_up_to(feed, DEFINITION_COMMUNICATOR, event_collective(event)->communicator);
    } else if (event->kind == EVENT_REQUEST) {
        feed_up_to(feed, DEFINITION_CONTAINER, event_request(event)->peer);
        feed_up_to(feed, DEFINITION_COMMUNICATOR, event_request(event)->communicator);
    } else if (event->kind == EVENT_POINT && is_communicator(writer, event->channel, *point_number(event))) {
        feed_up_to(feed, DEFINITION_COMMUNICATOR, (uint32_t)*point_number(event));
    }
    for (size_t i = 0; i < event->field_count; i++) {
        const struct field *field = &event_fields(event)[i];
        feed_up_to(feed, DEFINITION_CHANNEL, field->channel);
        if (field->type == FIELD_VALUE)
            feed_up_to(feed, DEFINITION_VALUE, (uint32_t)field->number);
        else if (field->type != FIELD_TEXT && is_communicator(writer, field->channel, field->number))
            feed_up_to(feed, DEFINITION_COMMUNICATOR, (uint32_t)field->number);
    }
}

static int write_batch(void *context, const struct batch *batch, struct error *error)
{
    struct text_writer *writer = context;
    size_t container_count = writer->defined.feed.definitions->container_count;
    if (ARRAY_RESERVE(writer->instants, writer->instant_capacity, container_count + 1))
        return fail_memory(error);
    feed_amendments(&writer->defined.feed);
    FOR_EACH_EVENT(event, batch)
    {
        define_references(writer, event);
        put_event(writer, event);
        if (writer->lines.length >= WRITE_SIZE && output_take_buffer(writer->output, &writer->lines, error))
            return -1;
    }
    return output_take_buffer(writer->output, &writer->lines, error);
}

static int write_all(struct text_writer *writer, struct source *source, struct error *error)
{
    buffer_append_string(&writer->lines, "# travert text 2\n");
    if (consume_events(source, write_batch, writer, error) || run_check_strict(source->run, error))
        return -1;
    feed_everything(&writer->defined.feed);
    buffer_append_string(&writer->lines, "#end\n");
    return output_take_buffer(writer->output, &writer->lines, error);
}

int write_text(struct source *source, const struct write_options *options, struct error *error)
{
    source = name_pops(source, error);
    if (!source)
        return -1;
    struct text_writer writer = {0};
    text_definitions_init(&writer.defined, source->definitions, &writer.lines);
    struct outputs *outputs = outputs_create(source->run, error);
    writer.output = outputs ? outputs_add(outputs, options->path, error) : NULL;
    int status = !writer.output || write_all(&writer, source, error) ? -1 : outputs_commit(outputs, error);
    outputs_destroy(outputs);
    text_definitions_release(&writer.defined);
    buffer_release(&writer.lines);
    free(writer.instants);
    source_destroy(source);
    return status;
}
