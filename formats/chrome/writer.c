/* Writes the JSON of Chrome's trace viewer, which Perfetto reads, one event a line. */
#include "formats/chrome/writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/escape.h"
#include "formats/chrome/flow_order.h"
#include "formats/chrome/lanes.h"
#include "formats/chrome/meanings.h"
#include "formats/common/losses.h"
#include "io/output.h"
#include "layout/rows.h"
#include "layout/survey.h"
#include "model/spell.h"
#include "stages/collectives.h"
#include "stages/observe.h"
#include "stages/order.h"
#include "stages/prefetch.h"
#include "stages/settle.h"
#include "stages/split.h"

/* Of an event's punctuation and numbers, with room to spare. */
enum { HEAD_ROOM = 64 + 3 * NUMBER_ROOM };

struct writer {
    const struct definitions *definitions;
    const struct rows *rows;
    struct output *output;
    struct buffer text;
    uint64_t events_with_cpu;
    uint64_t wiring, rowless_fields, wrapped_counts;

    struct chrome_lanes lanes;
    struct flow_order flow_order;

    /* Labels and channels' names as JSON strings, made on first use. */
    struct text *labels, *channel_names;
    struct arena arena;

    struct map total_indexes; /* by container and counter, from 1 */
    struct decimal *totals;
    size_t total_capacity;
};

static void put(struct writer *writer, const char *string)
{
    buffer_append(&writer->text, string, strlen(string));
}

static void put_decimal(struct writer *writer, struct decimal number)
{
    char digits[NUMBER_ROOM];
    buffer_append(&writer->text, digits, (size_t)(print_decimal(digits, number) - digits));
}

static void put_member(struct writer *writer, const char *name, int64_t number)
{
    put(writer, name);
    put_decimal(writer, (struct decimal){number, 0});
}

static void put_cached(struct writer *writer, struct text *cache, const char *string)
{
    struct buffer *text = &writer->text;
    if (LIKELY(cache->bytes)) {
        buffer_append(text, cache->bytes, cache->length);
        return;
    }
    size_t start = text->length;
    escape_json(text, text_of(string));
    if (text->failed)
        return;
    cache->length = text->length - start;
    cache->bytes = arena_copy(&writer->arena, (struct text){text->bytes + start, cache->length});
}

static void put_channel(struct writer *writer, uint32_t channel)
{
    put_cached(writer, &writer->channel_names[channel], writer->definitions->channels[channel].name);
}

static char *copy_string(char *out, const char *string)
{
    size_t length = strlen(string);
    return (char *)memcpy(out, string, length + 1) + length;
}

/* Times are microseconds, with the nanoseconds as decimals. */
static void begin_event(struct writer *writer, char phase, uint32_t lane, int64_t time)
{
    char *start = buffer_room(&writer->text, HEAD_ROOM);
    if (!start)
        return;
    char *out = copy_string(start, ",\n{\"ph\":\"");
    *out++ = phase;
    out = print_unsigned(copy_string(out, "\",\"pid\":"), writer->lanes.items[lane].pid);
    out = print_unsigned(copy_string(out, ",\"tid\":"), (uint64_t)lane + 1);
    out = print_fixed(copy_string(out, ",\"ts\":"), time - writer->rows->origin, 3);
    writer->text.length += (size_t)(out - start);
}

/* The value's label, or else the channel's name. */
static void put_naming(struct writer *writer, uint32_t channel, uint32_t value)
{
    put(writer, ",\"name\":");
    if (value)
        put_cached(writer, &writer->labels[value], writer->definitions->values[value].label);
    else
        put_channel(writer, channel);
    put(writer, ",\"cat\":");
    put_channel(writer, channel);
}

static void put_spelling(struct writer *writer, const struct event *event, const struct field *field)
{
    struct spelling spelling;
    spell_field(&spelling, writer->definitions, event, field);
    if (spelling.is_number)
        buffer_append(&writer->text, spelling.text.bytes, spelling.text.length);
    else
        escape_json(&writer->text, spelling.text);
}

/* Ends an event with its attributes as arguments, after those that it has begun. */
static void end_event(struct writer *writer, const struct event *event, bool has_arguments)
{
    for (size_t i = 0; i < event->field_count; i++) {
        const struct field *field = &event_fields(event)[i];
        if (field_is_reading(writer->definitions, field))
            continue;
        put(writer, has_arguments ? "," : ",\"args\":{");
        put_channel(writer, field->channel);
        put(writer, ":");
        put_spelling(writer, event, field);
        has_arguments = true;
    }
    put(writer, has_arguments ? "}}" : "}");
}

static void write_slice(struct writer *writer, const struct event *event)
{
    uint32_t lane =
        writer->lanes.of_track[tracks_find(&writer->rows->survey->stacks, event->container, event->channel)];
    bool begins = event->kind == EVENT_PUSH;
    writer->lanes.items[lane].depth += begins ? 1 : UINT64_MAX;
    begin_event(writer, begins ? 'B' : 'E', lane, event->time);
    put_naming(writer, event->channel, event->value);
    end_event(writer, event, false);
}

/* Leaves the event open, and gives whether it has begun its arguments. */
static bool begin_instant(struct writer *writer, uint32_t row, const struct event *event,
                          const struct field *what)
{
    bool has_label = what->type == FIELD_VALUE;
    begin_event(writer, 'i', row, event->time);
    put(writer, ",\"s\":\"t\"");
    put_naming(writer, what->channel, has_label ? (uint32_t)what->number : 0);
    if (!has_label) {
        put(writer, ",\"args\":{\"value\":");
        put_spelling(writer, event, what);
    }
    return !has_label;
}

/* A flow joins two slices. Where none is open, one of no length stands in. That is no `X` event: in a file
 * that has any, Perfetto puts each `E` before the other events of its time. */
static void write_half(struct writer *writer, uint32_t row, const struct event *half)
{
    bool is_send = half->kind == EVENT_SEND;
    const char *stand_in = is_send ? ",\"name\":\"(send)\"}" : ",\"name\":\"(receive)\"}";
    bool is_outside = writer->lanes.items[row].depth == 0;
    if (is_outside) {
        begin_event(writer, 'B', row, half->time);
        put(writer, stand_in);
    }
    begin_event(writer, is_send ? 's' : 'f', row, half->time);
    put_naming(writer, half->channel, half->value);
    put_member(writer, is_send ? ",\"id\":" : ",\"bp\":\"e\",\"id\":", (int64_t)half_serial(half));
    if (is_send) {
        put_member(writer, ",\"args\":{\"size\":", event_link(half)->size);
        put_member(writer, ",\"tag\":", event_link(half)->tag);
    }
    end_event(writer, half, is_send);
    if (is_outside) {
        begin_event(writer, 'E', row, half->time);
        put(writer, stand_in);
    }
}

static struct decimal add_to_total(struct writer *writer, uint32_t container, const struct field *field)
{
    uint64_t *index = map_insert(&writer->total_indexes, container, field->channel);
    if (!index || ARRAY_RESERVE(writer->totals, writer->total_capacity, writer->total_indexes.count + 1)) {
        writer->text.failed = true;
        return (struct decimal){0, 0};
    }
    *index = *index ? *index : writer->total_indexes.count;
    writer->totals[*index] = decimal_add(writer->totals[*index], field_amount(writer->definitions, field));
    return writer->totals[*index];
}

/* A viewer's counter belongs to a process and holds until it changes. So the row's name is its id,
 * and counts become their running total. */
static void write_reading(struct writer *writer, uint32_t row, const struct event *event,
                          const struct field *field)
{
    if (field_is_wrapped(writer->definitions, field)) {
        writer->wrapped_counts++;
        return;
    }
    begin_event(writer, 'C', row, event->time);
    put(writer, ",\"name\":");
    put_channel(writer, field->channel);
    put(writer, ",\"id\":");
    put(writer, writer->lanes.items[row].counter_id);
    put(writer, ",\"args\":{\"value\":");
    if (writer->definitions->channels[field->channel].kind == CHANNEL_COUNTER)
        put_decimal(writer, add_to_total(writer, event->container, field));
    else
        put_spelling(writer, event, field);
    put(writer, "}}");
}

static void write_event(void *context, const struct event *event)
{
    struct writer *writer = context;
    uint32_t row = writer->rows->row_of[event->container];
    if (event_is_link(event) && writer->definitions->values[event->value].flags & VALUE_WIRING) {
        writer->wiring += event->kind == EVENT_SEND;
        return;
    }
    if (row == NO_ROW) {
        writer->rowless_fields += event->field_count;
        return;
    }
    writer->events_with_cpu += event->cpu != 0;
    bool has_attributes = true; /* as arguments; otherwise each becomes an instant event */
    if (event->kind == EVENT_PUSH || event->kind == EVENT_POP) {
        write_slice(writer, event);
    } else if (event_is_link(event)) {
        write_half(writer, row, event);
    } else if (event->kind == EVENT_POINT && event->channel) {
        struct field what = point_as_field(event);
        end_event(writer, event, begin_instant(writer, row, event, &what));
    } else {
        has_attributes = false;
    }
    for (size_t i = 0; i < event->field_count; i++) {
        const struct field *field = &event_fields(event)[i];
        if (field_is_reading(writer->definitions, field))
            write_reading(writer, row, event, field);
        else if (!has_attributes)
            put(writer, begin_instant(writer, row, event, field) ? "}}" : "}");
    }
}

static int write_batch(void *context, const struct batch *batch, struct error *error)
{
    struct writer *writer = context;
    FOR_EACH_EVENT(event, batch)
    {
        if (flow_order_add(&writer->flow_order, event))
            return fail_memory(error);
    }
    return output_take_buffer(writer->output, &writer->text, error);
}

static int write_all(struct writer *writer, struct source *source, struct error *error)
{
    const struct definitions *definitions = writer->definitions;
    writer->labels = calloc((size_t)definitions->value_count + 1, sizeof *writer->labels);
    writer->channel_names = calloc((size_t)definitions->channel_count + 1, sizeof *writer->channel_names);
    if (!writer->labels || !writer->channel_names ||
        chrome_lanes_lay_out(&writer->lanes, writer->rows, definitions))
        return fail_memory(error);

    buffer_printf(&writer->text,
                  "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"origin_ns\":\"%" PRId64
                  "\"},\"traceEvents\":[\n",
                  writer->rows->origin);
    chrome_lanes_describe(&writer->lanes, writer->rows, definitions, &writer->text, writer->output);
    writer->flow_order =
        (struct flow_order){.write = write_event, .context = writer, .definitions = definitions};
    if (consume_events(source, write_batch, writer, error))
        return -1;
    if (flow_order_flush(&writer->flow_order))
        return fail_memory(error);
    put(writer, "\n],");
    chrome_describe_meanings(writer->rows, definitions, &writer->text);
    put(writer, "}\n");

    struct report *report = source->run->report;
    uint64_t colours = 0;
    for (uint32_t id = 1; id <= definitions->value_count; id++)
        colours += writer->labels[id].bytes && definitions->values[id].colour != NO_COLOUR;
    losses_report(writer->events_with_cpu, writer->definitions, report);
    report_count(report, ROUTINE_LEFT_OUT, "colours are left out", colours, NULL);
    report_count(report, ROUTINE_LEFT_OUT, "links only describe the network, and are left out",
                 writer->wiring, NULL);
    report_count(report, FINDING_LEFT_OUT, "fields of containers that have no row are left out",
                 writer->rowless_fields, NULL);
    report_count(report, FINDING_LEFT_OUT,
                 "messages arrive before they leave, so their arrows end when they begin",
                 writer->flow_order.delayed, NULL);
    report_wrapped_counts(report, writer->wrapped_counts);
    return output_take_buffer(writer->output, &writer->text, error);
}

int write_chrome(struct source *source, const struct write_options *options, struct error *error)
{
    if (!source)
        return -1;
    struct writer writer = {.definitions = source->definitions};
    struct rows *rows = NULL;
    struct outputs *outputs = outputs_create(source->run, error);
    writer.output = outputs ? outputs_add(outputs, options->path, error) : NULL;
    if (writer.output) {
        source = split_collectives(source, true, error);
        source = split_messages(settle_events(lay_out_events(source, &rows, error), error), error);
        source = prefetch_events(order_events_now(source, error), error);
        writer.rows = rows;
    }
    bool failed =
        !writer.output || !source || write_all(&writer, source, error) || outputs_commit(outputs, error);
    source_destroy(source);
    outputs_destroy(outputs);
    rows_destroy(rows);
    buffer_release(&writer.text);
    chrome_lanes_release(&writer.lanes);
    flow_order_release(&writer.flow_order);
    free(writer.labels);
    free(writer.channel_names);
    arena_release(&writer.arena);
    map_release(&writer.total_indexes);
    free(writer.totals);
    return failed ? -1 : 0;
}
