#include "formats/paraver/write/body.h"

#include "formats/paraver/write/endpoints.h"
#include "formats/paraver/write/fields.h"
#include "formats/paraver/write/steps.h"
#include "stages/observe.h"

enum omission {
    OMITTED_WIRING,
    OMITTED_ONE_SIDED,
    OMITTED_METERS, /* the last that is routine */
    OMITTED_EMPTY_STATE,
    OMITTED_ROWLESS,
    OMISSION_COUNT,
};

static const char *const omission_phrases[OMISSION_COUNT] = {
    [OMITTED_WIRING] = "links only describe the network's wiring, and are left out",
    [OMITTED_ONE_SIDED] = "one-sided transfers are left out of the communications; --one-sided adds them",
    [OMITTED_EMPTY_STATE] = "state records are empty or run backwards, and are left out",
    [OMITTED_ROWLESS] = "records refer to a container that has no row, and are left out",
    [OMITTED_METERS] = "records of meters are left out, as --meters none asks",
};

struct body {
    const struct rows *rows;
    const struct mapping *mapping;
    bool one_sided;

    struct line_builder builder;
    struct state_writer states;
    struct step_writer steps;
    struct endpoint_writer endpoints;
    struct field_writer fields;
    bool state_may_change; /* at this instant */
    bool line_has_mpi;
    /* In a Paraver trace that travert wrote, the channel that closes each end of a message; or 0. prv2dim
     * needs the lines of such a trace to break where they did. */
    uint32_t endpoint_closer;
    uint64_t omitted[OMISSION_COUNT];
};

/* Paraver drops a record whose cpu is not on its node, but its own traces are kept as they are. */
static inline uint32_t cpu_of(const struct rows *rows, uint32_t row, uint32_t container)
{
    const struct row *item = &rows->items[row];
    if (!container)
        return item->cpu;
    uint32_t cpu = rows->cpu_of[container];
    return item->is_placed || rows->cpus[cpu].node == item->node ? cpu : item->cpu;
}

static inline int end_instant(struct body *body)
{
    if (endpoints_end_instant(&body->endpoints))
        return -1;
    if (!body->state_may_change)
        return 0;
    body->state_may_change = false;
    return states_update(&body->states);
}

static inline int move_to(struct body *body, uint32_t row, const struct event *event)
{
    struct line_builder *builder = &body->builder;
    int64_t time = event->time - body->rows->origin;
    uint32_t cpu = cpu_of(body->rows, row, event->cpu);
    if (time == builder->time && row == builder->row && !builder_is_overfull(builder)) {
        builder_set_cpu(builder, cpu);
        return 0;
    }
    body->line_has_mpi = false;
    if (end_instant(body))
        return -1;
    if (UNLIKELY(body->states.next_milestone->time < event->time) &&
        states_advance(&body->states, event->time))
        return -1;
    return builder_begin_instant(builder, row, cpu, time);
}

/* A collective's arguments are found on its line, so no other call may share that. */
static inline void separate_collective(struct body *body, enum call_class call)
{
    if (UNLIKELY(call == CALL_COLLECTIVE && body->line_has_mpi))
        builder_break_line(&body->builder);
    body->line_has_mpi |= call != CALL_NONE;
}

static inline int write_step(struct body *body, const struct event *event)
{
    enum call_class call = body->mapping->values[event->value].call;
    body->state_may_change = true;
    struct line_builder *builder = &body->builder;
    /* prv2dim gives a call the messages of its last instant only if the exit begins a line. */
    bool leaves_call = call != CALL_NONE && event->kind == EVENT_POP;
    if (leaves_call && body->line_has_mpi)
        builder_break_line(builder);
    separate_collective(body, call);
    if (call != CALL_NONE)
        endpoints_note_call(&body->endpoints, event);
    size_t line = leaves_call ? builder->last_line : NO_LINE;
    uint32_t earlier = line == NO_LINE ? 0 : builder_line(builder, line)->pair_count;
    if (activities_apply(body->states.activities, event, builder->error) || steps_write(&body->steps, event))
        return -1;
    if (earlier && builder_line(builder, line)->pair_count > earlier) {
        struct line_pair *pairs = (struct line_pair *)(builder_line(builder, line) + 1);
        struct line_pair leaving = pairs[earlier];
        memmove(pairs + 1, pairs, earlier * sizeof *pairs);
        pairs[0] = leaving;
    }
    return 0;
}

static int write_state_record(struct body *body, const struct event *event)
{
    if (event->kind != EVENT_INTERVAL) {
        body->state_may_change = true;
        return states_follow_records(&body->states, event);
    }
    if (*interval_end(event) <= event->time) {
        body->omitted[OMITTED_EMPTY_STATE]++;
        return 0;
    }
    return builder_add_state(&body->builder, body->mapping->values[event->value].state,
                             *interval_end(event) - body->rows->origin);
}

static int write_verbatim_step(struct body *body, const struct event *event)
{
    const struct mapped_channel *channel = &body->mapping->channels[event->channel];
    const struct mapped_value *value = &body->mapping->values[event->value];
    if (channel->flags & CHANNEL_ACTIVITIES)
        return write_state_record(body, event);
    /* A cut or a filter only leaves this one to keep the row. */
    if (event->kind == EVENT_RESET && (event->flags & (EVENT_EDGE | EVENT_CONTINUES)) == EVENT_EDGE)
        return 0;
    bool enters = event->kind == EVENT_PUSH || event->kind == EVENT_SET;
    if (body->endpoint_closer && channel->call != CALL_NONE && !enters)
        builder_break_line(&body->builder);
    separate_collective(body, channel->call);
    return builder_add_pair(&body->builder, channel->type, enters ? value->number : 0);
}

static int write_message(struct body *body, const struct event *event)
{
    unsigned flags = body->mapping->channels[event->channel].flags;
    if (flags & CHANNEL_ONE_SIDED && !body->one_sided) {
        body->omitted[OMITTED_ONE_SIDED]++;
        return 0;
    }
    const struct mapped_value *value = &body->mapping->values[event->value];
    if (value->type && builder_add_pair(&body->builder, value->type, value->number))
        return -1;

    const struct rows *rows = body->rows;
    const struct link *link = event_link(event);
    uint32_t peer = rows->row_of[link->peer];
    if (peer == NO_ROW) {
        body->omitted[rows->is_meter[link->peer] ? OMITTED_METERS : OMITTED_ROWLESS]++;
        return 0;
    }
    struct line_message *message = builder_add_message(&body->builder);
    if (!message)
        return -1;
    *message = (struct line_message){
        .physical_send = link->physical - rows->origin,
        .logical_receive = link->arrival.logical - rows->origin,
        .physical_receive = link->arrival.physical - rows->origin,
        .size = link->size,
        .tag = link->tag,
        .row = peer,
        .cpu = cpu_of(rows, peer, link->peer_cpu),
    };
    if (flags & CHANNEL_LAUNCHES && !link->tag)
        message->tag = link->size ? TAG_COPY_LAUNCH : TAG_KERNEL_LAUNCH;
    return 0;
}

/* Halves without a partner have been counted by the stage that pairs them. */
static inline int write_kind(struct body *body, const struct event *event)
{
    if (event->kind >= EVENT_PUSH && event->kind <= EVENT_INTERVAL) {
        bool is_verbatim = body->mapping->channels[event->channel].flags & CHANNEL_VERBATIM;
        return is_verbatim ? write_verbatim_step(body, event) : write_step(body, event);
    }
    if (event->kind == EVENT_MESSAGE)
        return write_message(body, event) || endpoints_note_link(&body->endpoints, event) ? -1 : 0;
    if (event->kind == EVENT_RECEIVE && event->flags & EVENT_PAIRED)
        return endpoints_note_link(&body->endpoints, event);
    if (event->kind != EVENT_POINT || !event->channel)
        return 0;
    int status = fields_write_point(&body->fields, event);
    if (UNLIKELY(event->channel == body->endpoint_closer))
        builder_break_line(&body->builder);
    return status;
}

static int write_batch(void *context, const struct batch *events, struct error *error)
{
    (void)error; /* the line builder fills the same one */
    struct body *body = context;
    const struct batch batch = *events;
    const uint32_t *row_of = body->rows->row_of;
    const bool *meters = body->rows->is_meter;
    const struct mapped_value *values = body->mapping->values;
    FOR_EACH_EVENT(event, &batch)
    {
        if (event->kind == EVENT_RECEIVE && event->field_count == 0 && !body->mapping->has_endpoints)
            continue;
        uint32_t row = row_of[event->container];
        bool is_meter = meters[event->container];
        if (UNLIKELY(row == NO_ROW || values[event->value].is_wiring)) {
            if (values[event->value].is_wiring)
                body->omitted[OMITTED_WIRING] += event->kind == EVENT_MESSAGE;
            else
                body->omitted[is_meter ? OMITTED_METERS : OMITTED_ROWLESS] +=
                    event->kind > EVENT_DESTROY || event->field_count;
            continue;
        }
        body->fields.meter = is_meter ? event->container : 0;
        if (move_to(body, row, event) || write_kind(body, event))
            return -1;
        if (event->field_count && fields_write(&body->fields, event))
            return -1;
    }
    return 0;
}

static int write_events(struct body *body, struct source *source, struct error *error)
{
    if (consume_events(source, write_batch, body, error) || end_instant(body) ||
        states_advance(&body->states, INT64_MAX))
        return -1;
    if (builder_is_blank(&body->builder) && states_show_lives(&body->states))
        return -1;
    return builder_finish(&body->builder);
}

static uint32_t find_endpoint_closer(const struct definitions *definitions)
{
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        const struct channel *channel = &definitions->channels[id];
        if (channel->flags & CHANNEL_VERBATIM &&
            strcmp(channel->name, dimemas_endpoint_parts[ENDPOINT_PARTS - 1].label) == 0)
            return id;
    }
    return 0;
}

int body_write(struct output *output, struct source *source, const struct rows *rows, struct mapping *mapping,
               struct census *census, bool one_sided, struct error *error)
{
    struct run *run = source->run;
    struct printer *printer = printer_create(rows, &mapping->legend, census, output, run, error);
    if (!printer)
        return -1;
    struct body body = {.rows = rows, .mapping = mapping, .one_sided = one_sided};
    body.endpoint_closer = find_endpoint_closer(mapping->definitions);
    builder_init(&body.builder, printer, run, error);
    body.states = (struct state_writer){.rows = rows, .mapping = mapping, .builder = &body.builder};
    body.fields = (struct field_writer){.mapping = mapping, .builder = &body.builder};
    body.endpoints = (struct endpoint_writer){.rows = rows, .mapping = mapping, .builder = &body.builder};

    bool failed =
        states_init(&body.states) || steps_init(&body.steps, &body.states) || endpoints_init(&body.endpoints);
    int status = failed ? -1 : write_events(&body, source, error);
    /* Without this line, the file would look as if it had been cut short. */
    if (status == 0 && body.builder.reach < rows->duration / 10 * 9)
        output_string(output, "#travert:end\n");
    for (size_t i = 0; i < OMISSION_COUNT; i++)
        report_count(run->report, i <= OMITTED_METERS ? ROUTINE_LEFT_OUT : FINDING_LEFT_OUT,
                     omission_phrases[i], body.omitted[i], NULL);
    fields_report(&body.fields, run->report);

    endpoints_release(&body.endpoints);
    steps_release(&body.steps);
    states_release(&body.states);
    builder_release(&body.builder);
    printer_destroy(printer);
    return status;
}
