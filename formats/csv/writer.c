/* Writes one tidy table, as travert-convert(1) describes. Columns may only be added at the end. */
#include "formats/csv/writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/names.h"
#include "io/output.h"
#include "model/open_states.h"
#include "model/spell.h"
#include "stages/collectives.h"
#include "stages/intervals.h"
#include "stages/nest.h"
#include "stages/observe.h"
#include "stages/prefetch.h"
#include "stages/settle.h"

const char *const csv_rows_names[CSV_ROWS_COUNT] = {"", "states", "messages", "events", "samples"};

static const char *const headers[CSV_ROWS_COUNT] = {
    [CSV_STATES] = "name,resource,start,end,duration,channel,depth,activity,rank,resumed\n",
    [CSV_MESSAGES] = "channel,name,sender,receiver,sender_rank,receiver_rank,send_called,sent,receive_called,"
                     "received,size,tag,communicator\n",
    [CSV_EVENTS] = "time,resource,rank,channel,name,value,state\n",
    [CSV_SAMPLES] = "time,resource,rank,channel,kind,value,unit\n",
};

enum { SECOND_DECIMALS = 9 };

struct writer {
    const struct definitions *definitions;
    const struct rows *rows;
    enum csv_rows table;
    int64_t origin;
    struct output *output;
    struct buffer text;

    /* Cells, by id. Those of labels are made on first use. */
    struct text *containers, *channels, *labels;
    struct arena arena;
    struct buffer cell;

    struct open_states open; /* by their ends */
    uint64_t left_out[CSV_ROWS_COUNT], wiring, wrapped_counts;
};

/* Names. */

static struct text make_cell(struct writer *writer, struct text text)
{
    writer->cell.length = 0;
    escape_csv_data(&writer->cell, text);
    const char *copy = arena_copy(&writer->arena, buffer_text(&writer->cell));
    writer->text.failed |= !copy || writer->cell.failed;
    return copy ? (struct text){copy, writer->cell.length} : text_of("");
}

/* The cells that are taken, and how often each was wanted. */
struct taken {
    struct names cells;
    struct map repeats;
};

/* A table has only names to tell things apart by, so a second "main" becomes "main #2". */
static struct text make_distinct(struct writer *writer, struct taken *taken, uint64_t scope, const char *name)
{
    struct text cell = make_cell(writer, text_of(name));
    uint32_t wanted = names_find(&taken->cells, scope, cell);
    uint64_t *repeats = wanted ? map_insert(&taken->repeats, wanted, 0) : NULL;
    struct buffer numbered = {0};
    while (repeats && !numbered.failed && !writer->text.failed && names_find(&taken->cells, scope, cell)) {
        numbered.length = 0;
        buffer_printf(&numbered, "%s #%" PRIu64, name, ++*repeats + 1);
        cell = make_cell(writer, buffer_text(&numbered));
    }
    writer->text.failed |= (wanted && !repeats) || numbered.failed || !names_add(&taken->cells, scope, cell);
    buffer_release(&numbered);
    return cell;
}

static int name_all(struct writer *writer)
{
    const struct definitions *definitions = writer->definitions;
    writer->containers = calloc(definitions->container_count + (size_t)1, sizeof *writer->containers);
    writer->channels = calloc(definitions->channel_count + (size_t)1, sizeof *writer->channels);
    writer->labels = calloc(definitions->value_count + (size_t)1, sizeof *writer->labels);
    if (!writer->containers || !writer->channels || !writer->labels)
        return -1;
    writer->containers[0] = writer->channels[0] = text_of("");
    struct taken taken = {0};
    const struct rows *rows = writer->rows;
    for (const struct row *row = rows->items; row < rows->items + rows->count; row++)
        writer->containers[row->container] = make_distinct(writer, &taken, CHANNEL_KIND_COUNT, row->name);
    for (uint32_t id = 1; id <= definitions->container_count; id++) {
        if (!writer->containers[id].bytes)
            writer->containers[id] =
                make_distinct(writer, &taken, CHANNEL_KIND_COUNT, definitions->containers[id].name);
    }
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        const struct channel *channel = &definitions->channels[id];
        writer->channels[id] = rows->survey->channels[id].used
                                   ? make_distinct(writer, &taken, channel->kind, channel->name)
                                   : make_cell(writer, text_of(channel->name));
    }
    names_release(&taken.cells);
    map_release(&taken.repeats);
    return writer->text.failed ? -1 : 0;
}

/* Each of these adds a cell and a comma. */

static void put_cell(struct writer *writer, struct text cell)
{
    char *room = buffer_room(&writer->text, cell.length + 1);
    if (!room)
        return;
    memcpy(room, cell.bytes, cell.length);
    room[cell.length] = ',';
    writer->text.length += cell.length + 1;
}

static void put_word(struct writer *writer, const char *word)
{
    put_cell(writer, text_of(word));
}

static void put_text(struct writer *writer, struct text text)
{
    escape_csv_data(&writer->text, text);
    put_word(writer, "");
}

static void put_label(struct writer *writer, uint32_t value)
{
    if (!writer->labels[value].bytes)
        writer->labels[value] = make_cell(writer, text_of(writer->definitions->values[value].label));
    put_cell(writer, writer->labels[value]);
}

static void put_number(struct writer *writer, int64_t number)
{
    char digits[NUMBER_ROOM];
    put_cell(writer, (struct text){
                         digits, number == NO_NUMBER ? 0 : (size_t)(print_integer(digits, number) - digits)});
}

static void put_seconds(struct writer *writer, int64_t nanoseconds)
{
    char digits[NUMBER_ROOM];
    put_cell(writer,
             (struct text){digits, (size_t)(print_fixed(digits, nanoseconds, SECOND_DECIMALS) - digits)});
}

static void put_time(struct writer *writer, bool is_known, int64_t time)
{
    if (is_known)
        put_seconds(writer, time - writer->origin);
    else
        put_word(writer, "");
}

static void end_row(struct writer *writer)
{
    if (!writer->text.failed)
        writer->text.bytes[writer->text.length - 1] = '\n';
}

/* Rows. */

static int write_state(struct writer *writer, const struct event *interval, struct error *error)
{
    const struct definitions *definitions = writer->definitions;
    int64_t end = *interval_end(interval);
    struct state_stack *stack = open_states_find(&writer->open, interval, error);
    if (!stack)
        return -1;
    while (stack->depth && state_stack_top(stack)->until <= interval->time)
        stack->depth--;
    enum activity activity = value_activity(&definitions->values[interval->value]);
    bool decides = definitions->channels[interval->channel].priority && activity != ACTIVITY_INHERITED;

    put_label(writer, interval->value);
    put_cell(writer, writer->containers[interval->container]);
    put_time(writer, true, interval->time);
    put_time(writer, true, end);
    put_seconds(writer, end - interval->time);
    put_cell(writer, writer->channels[interval->channel]);
    put_number(writer, stack->depth);
    put_word(writer, decides ? activity_names[activity] : "");
    put_number(writer, process_rank(definitions, interval->container));
    put_number(writer, (interval->flags & EVENT_CONTINUES) != 0);
    end_row(writer);

    if (state_stack_push(stack, interval, 0, error))
        return -1;
    state_stack_top(stack)->until = end;
    return 0;
}

/* A message to a process reaches its first thread. */
static struct text end_name(const struct writer *writer, uint32_t container)
{
    uint32_t row = writer->rows->row_of[container];
    return writer->containers[row == NO_ROW ? container : writer->rows->items[row].container];
}

static void write_message(struct writer *writer, const struct event *event)
{
    const struct link *link = event_link(event);
    bool is_receive = event->kind == EVENT_RECEIVE;
    uint32_t sender = is_receive ? link->peer : event->container;
    uint32_t receiver = is_receive ? event->container : link->peer;
    put_cell(writer, writer->channels[event->channel]);
    put_label(writer, event->value);
    put_cell(writer, end_name(writer, sender));
    put_cell(writer, end_name(writer, receiver));
    put_number(writer, process_rank(writer->definitions, sender));
    put_number(writer, process_rank(writer->definitions, receiver));
    put_time(writer, !is_receive, event->time);
    put_time(writer, !is_receive, link->physical);
    put_time(writer, event->kind != EVENT_SEND, is_receive ? event->time : link->arrival.logical);
    put_time(writer, event->kind != EVENT_SEND, is_receive ? link->physical : link->arrival.physical);
    put_number(writer, link->size);
    put_number(writer, link->tag);
    put_text(writer, text_of(writer->definitions->communicators[link->communicator].name));
    end_row(writer);
}

static void write_field(struct writer *writer, const struct event *event, const struct field *field)
{
    const struct definitions *definitions = writer->definitions;
    const struct channel *channel = &definitions->channels[field->channel];
    enum csv_rows table = field_is_reading(definitions, field) ? CSV_SAMPLES : CSV_EVENTS;
    if (table != writer->table) {
        writer->left_out[table]++;
        return;
    }
    if (field_is_wrapped(definitions, field)) {
        writer->wrapped_counts++;
        return;
    }
    struct spelling spelling;
    spell_field(&spelling, definitions, event, field);
    put_time(writer, true, event->time);
    put_cell(writer, writer->containers[event->container]);
    put_number(writer, process_rank(definitions, event->container));
    put_cell(writer, writer->channels[field->channel]);
    if (table == CSV_SAMPLES) {
        put_word(writer, channel_kind_names[channel->kind]);
        put_cell(writer, spelling.text);
        put_text(writer, text_of(channel->unit));
    } else {
        put_text(writer, spelling.is_number ? text_of("") : spelling.text);
        if (field->type == FIELD_VALUE)
            put_number(writer, definitions->values[field->number].number);
        else
            put_cell(writer, spelling.is_number ? spelling.text : text_of(""));
        put_label(writer, event_changes_stack(event) ? event->value : 0);
    }
    end_row(writer);
}

static int write_event(struct writer *writer, const struct event *event, struct error *error)
{
    if (event->kind == EVENT_POINT && event->channel) {
        struct field own = point_as_field(event);
        write_field(writer, event, &own);
    }
    for (size_t i = 0; i < event->field_count; i++)
        write_field(writer, event, &event_fields(event)[i]);
    if (event->kind == EVENT_INTERVAL)
        return write_state(writer, event, error);
    writer->left_out[CSV_STATES] += event->kind == EVENT_PUSH;
    if (!event_is_link(event) || event->flags & EVENT_PAIRED)
        return 0;
    if (writer->definitions->values[event->value].flags & VALUE_WIRING)
        writer->wiring++;
    else if (writer->table == CSV_MESSAGES)
        write_message(writer, event);
    else
        writer->left_out[CSV_MESSAGES]++;
    return 0;
}

static int write_batch(void *context, const struct batch *batch, struct error *error)
{
    struct writer *writer = context;
    FOR_EACH_EVENT(event, batch)
    {
        if (write_event(writer, event, error))
            return -1;
        /* Long names can make a batch's rows far larger than the batch. */
        if (writer->text.length >= BATCH_TARGET_SIZE &&
            output_take_buffer(writer->output, &writer->text, error))
            return -1;
    }
    return 0;
}

static void report_losses(const struct writer *writer, struct report *report)
{
    static const char *const others[CSV_ROWS_COUNT] = {
        [CSV_STATES] = "states are in another table: --rows states",
        [CSV_MESSAGES] = "sends and receives are in another table: --rows messages",
        [CSV_EVENTS] = "events are in another table: --rows events",
        [CSV_SAMPLES] = "readings are in another table: --rows samples",
    };
    for (unsigned table = CSV_STATES; table < CSV_ROWS_COUNT; table++)
        report_count(report, ROUTINE_LEFT_OUT, others[table], writer->left_out[table], NULL);
    report_count(report, ROUTINE_LEFT_OUT, "links only describe the network, and are left out",
                 writer->wiring, NULL);
    report_wrapped_counts(report, writer->wrapped_counts);
}

static int write_table(struct writer *writer, struct source *source, struct error *error)
{
    int64_t last = writer->rows->survey->last;
    writer->origin = writer->rows->survey->first;
    facts_widen_span(&writer->definitions->facts, &writer->origin, &last);
    if (name_all(writer))
        return fail_memory(error);
    buffer_append_string(&writer->text, headers[writer->table]);
    if (consume_events(source, write_batch, writer, error))
        return -1;
    report_losses(writer, source->run->report);
    return output_take_buffer(writer->output, &writer->text, error);
}

int write_csv(struct source *source, const struct write_options *options, struct error *error)
{
    if (!source)
        return -1;
    struct writer writer = {.definitions = source->definitions,
                            .table = options->rows ? options->rows : CSV_STATES};
    struct rows *rows = NULL;
    struct outputs *outputs = outputs_create(source->run, error);
    writer.output = outputs ? outputs_add(outputs, options->path, error) : NULL;
    if (writer.output) {
        source = lay_out_events(split_collectives(source, true, error), &rows, error);
        source = writer.table == CSV_MESSAGES ? settle_events(source, error) : nest_events(source, error);
        source = prefetch_events(writer.table == CSV_STATES ? join_intervals(source, error) : source, error);
        writer.rows = rows;
    }
    bool failed =
        !writer.output || !source || write_table(&writer, source, error) || outputs_commit(outputs, error);
    source_destroy(source);
    outputs_destroy(outputs);
    rows_destroy(rows);
    buffer_release(&writer.text);
    buffer_release(&writer.cell);
    free(writer.containers);
    free(writer.channels);
    free(writer.labels);
    arena_release(&writer.arena);
    open_states_release(&writer.open);
    return failed ? -1 : 0;
}
