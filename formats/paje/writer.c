/* Writes Pajé in the order of time, in the plain form that every reader takes. */
#include "formats/paje/writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "formats/common/losses.h"
#include "formats/paje/layouts.h"
#include "formats/paje/types.h"
#include "io/output.h"
#include "layout/rows.h"
#include "layout/survey.h"
#include "model/spell.h"
#include "stages/collectives.h"
#include "stages/observe.h"
#include "stages/prefetch.h"
#include "stages/settle.h"
#include "stages/split.h"

/* Readers hold times in doubles, which keep nanoseconds for about this long: 13 days. */
#define EXACT_TIME_LIMIT (UINT64_C(1) << 50)

struct life {
    int64_t end; /* its own or an ancestor's destruction, or INT64_MAX */
    bool is_created;
};

struct writer {
    const struct definitions *definitions;
    struct output *output;
    struct rows *rows;
    struct paje_lines lines;
    struct paje_layouts layouts;
    struct paje_types types;
    struct map set_variables;
    uint64_t events_with_cpu;
    uint64_t wrapped_counts;

    struct life *lives; /* by container */
    /* A destroy hides all later records of the descendants, so it waits for its instant's end. */
    uint32_t *ending;
    size_t ending_count, ending_capacity;

    int64_t origin, time;
    char time_text[NUMBER_ROOM];
    size_t time_length;
};

static const struct paje_layout no_user_fields = {0, 0};

static void set_time(struct writer *writer, int64_t time)
{
    writer->time = time;
    writer->time_text[0] = ' ';
    writer->time_length =
        (size_t)(print_fixed(writer->time_text + 1, time - writer->origin, 9) - writer->time_text);
}

static uint32_t alias_of(const struct writer *writer, uint32_t container)
{
    return writer->types.of_container[container] ? container : 0;
}

static void begin_record(struct writer *writer, uint32_t id, uint32_t type, uint32_t container)
{
    paje_begin(&writer->lines, id);
    buffer_append(&writer->lines.text, writer->time_text, writer->time_length);
    paje_alias(&writer->lines, type);
    paje_alias(&writer->lines, alias_of(writer, container));
}

static void write_creation(struct writer *writer, uint32_t layout, uint32_t id)
{
    const struct container *container = &writer->definitions->containers[id];
    writer->lives[id].is_created = true;
    begin_record(writer, layout, writer->types.of_container[id], container->parent);
    paje_alias(&writer->lines, id);
    paje_name(&writer->lines, container->name);
}

/* With its ancestors, the oldest first. */
static void ensure_created(struct writer *writer, uint32_t id)
{
    const struct container *containers = writer->definitions->containers;
    while (UNLIKELY(!writer->lives[id].is_created)) {
        uint32_t oldest = id;
        while (!writer->lives[containers[oldest].parent].is_created)
            oldest = containers[oldest].parent;
        write_creation(writer, PAJE_CREATE, oldest);
    }
}

static void write_destruction(struct writer *writer, uint32_t container)
{
    if (alias_of(writer, container))
        begin_record(writer, PAJE_DESTROY, writer->types.of_container[container], container);
}

static void end_instant(struct writer *writer)
{
    while (writer->ending_count)
        write_destruction(writer, writer->ending[--writer->ending_count]);
}

static void write_spelling(struct writer *writer, const struct event *event, const struct field *field)
{
    struct spelling spelling;
    spell_field(&spelling, writer->definitions, event, field);
    if (spelling.is_number)
        paje_word(&writer->lines, spelling.text);
    else
        paje_text(&writer->lines, spelling.text);
}

static void write_new_event(struct writer *writer, uint32_t layout, const struct event *event,
                            const struct field *what)
{
    struct paje_use use = {
        .definition = PAJE_EVENT_TYPE, .channel = what->channel, .owner = event->container};
    uint32_t type = paje_type_of(&writer->types, use);
    uint32_t value = what->type == FIELD_VALUE
                         ? paje_value_of(&writer->types, type, what->channel, (uint32_t)what->number)
                         : 0;
    begin_record(writer, layout, type, event->container);
    if (value)
        paje_alias(&writer->lines, value);
    else
        write_spelling(writer, event, what);
}

/* A counter becomes its running total, which readers let grow only once it is set. */
static void write_reading(struct writer *writer, const struct event *event, const struct field *field)
{
    struct paje_use use = {
        .definition = PAJE_VARIABLE_TYPE, .channel = field->channel, .owner = event->container};
    if (field_is_wrapped(writer->definitions, field)) {
        writer->wrapped_counts++;
        return;
    }
    enum paje_record record = PAJE_SET_VARIABLE;
    if (writer->definitions->channels[field->channel].kind == CHANNEL_COUNTER) {
        if (map_find(&writer->set_variables, event->container, field->channel))
            record = PAJE_ADD_VARIABLE;
        else
            writer->lines.text.failed |=
                !map_insert(&writer->set_variables, event->container, field->channel);
    }
    begin_record(writer, record, paje_type_of(&writer->types, use), event->container);
    write_spelling(writer, event, field);
}

/* Ends the event's own line, if it has one, with its user fields. Its other fields follow as lines. */
static void write_fields(struct writer *writer, const struct event *event, struct paje_layout layout)
{
    const struct field *fields = event_fields(event);
    size_t first_loose = 0;
    for (size_t written = 0; written < layout.field_count; first_loose++) {
        if (field_is_reading(writer->definitions, &fields[first_loose]))
            continue;
        write_spelling(writer, event, &fields[first_loose]);
        written++;
    }
    for (size_t i = 0; i < event->field_count; i++) {
        if (field_is_reading(writer->definitions, &fields[i]))
            write_reading(writer, event, &fields[i]);
        else if (i >= first_loose)
            write_new_event(writer, PAJE_EVENT, event, &fields[i]);
    }
}

static struct paje_layout write_create(struct writer *writer, const struct event *event)
{
    if (writer->lives[event->container].is_created)
        return no_user_fields;
    struct paje_layout layout = paje_layout_of(&writer->layouts, PAJE_CREATE, event);
    ensure_created(writer, writer->definitions->containers[event->container].parent);
    write_creation(writer, layout.id, event->container);
    return layout;
}

static struct paje_layout write_state(struct writer *writer, const struct event *event)
{
    bool is_push = event->kind == EVENT_PUSH;
    bool is_derived = writer->definitions->channels[event->channel].flags & CHANNEL_DERIVED;
    struct paje_layout layout = is_derived
                                    ? (struct paje_layout){PAJE_DERIVED_STEP, 0}
                                    : paje_layout_of(&writer->layouts, is_push ? PAJE_PUSH : PAJE_POP, event);
    struct paje_use use = {
        .definition = PAJE_STATE_TYPE, .channel = event->channel, .owner = event->container};
    uint32_t type = paje_type_of(&writer->types, use);
    uint32_t value = is_push ? paje_value_of(&writer->types, type, event->channel, event->value) : 0;
    begin_record(writer, layout.id, type, event->container);
    if (is_push || is_derived)
        paje_alias(&writer->lines, value);
    return layout;
}

static struct paje_layout write_half(struct writer *writer, const struct event *half)
{
    const struct link *link = event_link(half);
    bool is_send = half->kind == EVENT_SEND;
    /* Readers ignore a link that outlives its owner, so the root takes those. */
    int64_t end = writer->lives[link->owner].end;
    uint32_t owner = half->time <= end && half_peer_time(half) <= end ? link->owner : 0;
    struct paje_use use = {PAJE_LINK_TYPE, half->channel, owner, is_send ? half->container : link->peer,
                           is_send ? link->peer : half->container};
    struct paje_layout layout =
        paje_layout_of(&writer->layouts, is_send ? PAJE_START_LINK : PAJE_END_LINK, half);
    ensure_created(writer, use.owner);
    uint32_t type = paje_type_of(&writer->types, use);
    uint32_t value = paje_value_of(&writer->types, type, half->channel, half->value);

    begin_record(writer, layout.id, type, use.owner);
    paje_alias(&writer->lines, value);
    paje_alias(&writer->lines, alias_of(writer, half->container));
    paje_unsigned(&writer->lines, half_serial(half));
    if (is_send) {
        paje_decimal(&writer->lines, (struct decimal){link->size, 0});
        paje_decimal(&writer->lines, (struct decimal){link->tag, 0});
    }
    return layout;
}

static struct paje_layout write_record(struct writer *writer, const struct event *event)
{
    if (event->kind == EVENT_CREATE)
        return write_create(writer, event);
    ensure_created(writer, event->container);
    if (event->kind == EVENT_PUSH || event->kind == EVENT_POP)
        return write_state(writer, event);
    if (event_is_link(event))
        return write_half(writer, event);
    if (event->kind == EVENT_POINT && event->channel) {
        struct paje_layout layout = paje_layout_of(&writer->layouts, PAJE_EVENT, event);
        struct field what = point_as_field(event);
        write_new_event(writer, layout.id, event, &what);
        return layout;
    }
    if (event->kind == EVENT_DESTROY) {
        if (ARRAY_RESERVE(writer->ending, writer->ending_capacity, writer->ending_count + 1))
            writer->lines.text.failed = true;
        else
            writer->ending[writer->ending_count++] = event->container;
    }
    return no_user_fields;
}

static int write_batch(void *context, const struct batch *batch, struct error *error)
{
    struct writer *writer = context;
    FOR_EACH_EVENT(event, batch)
    {
        if (event->time != writer->time) {
            end_instant(writer);
            set_time(writer, event->time);
        }
        writer->events_with_cpu += event->cpu != 0;
        struct paje_layout layout = write_record(writer, event);
        if (event->field_count)
            write_fields(writer, event, layout);
    }
    return output_take_buffer(writer->output, &writer->lines.text, error);
}

static int begin_lives(struct writer *writer, struct error *error)
{
    const struct definitions *definitions = writer->definitions;
    writer->lives = calloc((size_t)definitions->container_count + 1, sizeof *writer->lives);
    if (!writer->lives)
        return fail_memory(error);
    writer->lives[0] = (struct life){INT64_MAX, true};
    for (uint32_t id = 1; id <= definitions->container_count; id++) {
        const struct container_use *use = &writer->rows->survey->containers[id];
        bool is_root = alias_of(writer, id) == 0;
        int64_t end = writer->lives[definitions->containers[id].parent].end;
        if (use->flags & USE_DESTROYED && use->destroyed < end && !is_root)
            end = use->destroyed;
        writer->lives[id] = (struct life){end, is_root};
        if (!(use->flags & USE_CREATED))
            ensure_created(writer, id);
    }
    return 0;
}

static int write_all(struct writer *writer, struct source *source, struct error *error)
{
    int64_t start = writer->rows->survey->first;
    int64_t end = writer->rows->survey->last;
    facts_widen_span(&writer->definitions->facts, &start, &end);
    if (start > end)
        start = end = 0;
    writer->origin = magnitude_of(start) < EXACT_TIME_LIMIT ? 0 : start;
    set_time(writer, start);

    struct buffer *text = &writer->lines.text;
    buffer_append_string(text, "# travert paje 1\n# Times are in seconds");
    if (writer->origin)
        buffer_printf(text, ", from %" PRId64 " ns on the source's clock", writer->origin);
    paje_layouts_declare(&writer->layouts, text);
    if (paje_types_init(&writer->types, writer->definitions, &writer->lines, error) ||
        begin_lives(writer, error) || consume_events(source, write_batch, writer, error))
        return -1;

    end_instant(writer);
    set_time(writer, end);
    for (uint32_t id = writer->definitions->container_count; id > 0; id--) {
        if (writer->lives[id].end == INT64_MAX)
            write_destruction(writer, id);
    }
    buffer_append_string(text, "\n");

    struct report *report = source->run->report;
    report_wrapped_counts(report, writer->wrapped_counts);
    losses_report(writer->events_with_cpu, writer->definitions, report);
    report_count(report, FINDING_LEFT_OUT, "names have quotes or control characters, which are replaced",
                 writer->lines.altered_names, NULL);
    return output_take_buffer(writer->output, text, error);
}

int write_paje(struct source *source, const struct write_options *options, struct error *error)
{
    if (!source)
        return -1;
    struct writer writer = {.definitions = source->definitions, .layouts.definitions = source->definitions};
    struct outputs *outputs = outputs_create(source->run, error);
    writer.output = outputs ? outputs_add(outputs, options->path, error) : NULL;
    if (writer.output) {
        /* The header depends on all events. Laying them out reads them first, and finds the containers'
         * lifetimes. */
        source = split_messages(settle_events(split_collectives(source, true, error), error), error);
        source = observe_events(source, paje_layouts_observe, &writer.layouts, error);
        source = prefetch_events(lay_out_events(source, &writer.rows, error), error);
    }
    bool failed =
        !writer.output || !source || write_all(&writer, source, error) || outputs_commit(outputs, error);
    source_destroy(source);
    outputs_destroy(outputs);
    rows_destroy(writer.rows);
    buffer_release(&writer.lines.text);
    paje_layouts_release(&writer.layouts);
    paje_types_release(&writer.types);
    map_release(&writer.set_variables);
    free(writer.lives);
    free(writer.ending);
    return failed ? -1 : 0;
}
