#include "formats/paraver/write/endpoints.h"

#include <stdlib.h>

#include "base/array.h"
#include "formats/paraver/write/ties.h"
#include "stages/stage.h"

/* The values of the first type. */
enum endpoint_kind { LOGICAL_SEND = 0, LOGICAL_RECEIVE = 2, PHYSICAL_RECEIVE = 3 };

/* Ids tell apart the messages of one tag that are under way between two tasks, and are best short. */
enum { ID_COUNT = 9973 };

static int add_receives_next(struct source *source, struct batch *batch, struct error *error)
{
    int status = source_next(((struct stage *)source)->input, batch, error);
    for (size_t at = 0, length = status > 0 ? batch->length : 0; at < length;) {
        struct event *event = (struct event *)(batch->bytes + at);
        at += event->size;
        if (!event_is_link(event) || source->definitions->channels[event->channel].flags & NO_MESSAGES)
            continue;
        /* One that only holds fields must not count as a second end. */
        if (event->flags & EVENT_PAIRED)
            event_link(event)->peer = 0;
        if (event->kind != EVENT_MESSAGE || !event_link(event)->peer)
            continue;
        const struct event message = *event;
        const struct link link = *event_link(event);
        struct event *receive = batch_add(batch, EVENT_RECEIVE, link.arrival.logical, link.peer);
        if (!receive)
            return fail_memory(error);
        receive->cpu = link.peer_cpu;
        receive->channel = message.channel;
        receive->value = message.value;
        receive->flags = EVENT_PAIRED;
        *event_link(receive) = (struct link){.physical = link.arrival.physical,
                                             .size = link.size,
                                             .tag = link.tag,
                                             .peer = message.container,
                                             .departure = {message.time, link.physical}};
    }
    return status;
}

struct source *add_receives(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct stage), add_receives_next, .maps_batches = true};
    struct stage *stage = stage_create(&class, input, error);
    if (!stage)
        return NULL;
    stage->source.traits &= ~(unsigned)(SOURCE_ORDERED | SOURCE_NESTED);
    return &stage->source;
}

int endpoints_init(struct endpoint_writer *writer)
{
    if (!writer->mapping->has_endpoints)
        return 0;
    writer->of_rows = calloc(writer->rows->count + 1, sizeof *writer->of_rows);
    return writer->of_rows ? 0 : fail_memory(writer->builder->error);
}

void endpoints_release(struct endpoint_writer *writer)
{
    for (uint32_t row = 0; writer->of_rows && row < writer->rows->count; row++) {
        schedule_release(&writer->of_rows[row].arrivals);
        free(writer->of_rows[row].ends.items);
    }
    free(writer->of_rows);
}

void endpoints_note_call(struct endpoint_writer *writer, const struct event *step)
{
    if (!writer->of_rows)
        return;
    writer->has_exit |= step->kind == EVENT_POP;
    writer->first_call = writer->first_call ? writer->first_call : step->value;
    writer->of_rows[writer->builder->row].open_call = step->kind == EVENT_PUSH ? step->value : 0;
}

static uint32_t clamp(int64_t number)
{
    return (uint32_t)(number < 0 ? 0 : number > INT32_MAX ? INT32_MAX : number);
}

int endpoints_note_link(struct endpoint_writer *writer, const struct event *event)
{
    const struct link *link = event_link(event);
    uint32_t peer = writer->rows->row_of[link->peer];
    if (!writer->of_rows || peer == NO_ROW || writer->mapping->values[event->value].is_wiring ||
        writer->mapping->channels[event->channel].flags & NO_MESSAGES)
        return 0;
    struct endpoint_queue *ends = &writer->of_rows[writer->builder->row].ends;
    if (ARRAY_RESERVE(ends->items, ends->capacity, ends->count + 1))
        return fail_memory(writer->builder->error);
    int64_t due = event->time + link->call_delay;
    writer->has_links = true;
    bool is_send = event->kind == EVENT_MESSAGE;
    int64_t arrival = is_send ? link->arrival.physical : link->physical;
    uint32_t id = (uint32_t)((uint64_t)(arrival - writer->rows->origin) % ID_COUNT);
    uint32_t task = writer->rows->items[peer].task - 1;
    ends->items[ends->count++] = (struct endpoint){
        .due = due,
        /* Receives have no order of their own, which a whole message would have lost. */
        .place = is_send ? writer->serial++ : UINT64_C(1) << 63 | (uint64_t)task << 32 | clamp(link->tag),
        .arrival = link->physical,
        .task = task,
        .size = clamp(link->size),
        .tag = clamp(link->tag),
        .id = id,
        .is_send = is_send,
    };
    return 0;
}

/* A line has room for one. */
static int write_endpoint(struct endpoint_writer *writer, enum endpoint_kind kind, const struct endpoint *end)
{
    const uint32_t numbers[ENDPOINT_PARTS] = {kind, end->task, end->size, end->tag, end->id};
    struct line_pair *pairs = builder_add_pairs(writer->builder, ENDPOINT_PARTS);
    if (!pairs)
        return -1;
    for (size_t i = 0; i < ENDPOINT_PARTS; i++) {
        pairs[i] = (struct line_pair){.value = numbers[i], .type = writer->mapping->endpoint_types[i]};
        writer->mapping->legend.types[pairs[i].type].label = dimemas_endpoint_parts[i].label;
    }
    builder_break_line(writer->builder);
    return 0;
}

static int await_arrival(struct endpoint_writer *writer, const struct endpoint *end)
{
    struct deadline arrival = {key_of(end->arrival, 0, 0), (uint64_t)end->size << 32 | end->tag, end->task,
                               end->id};
    return schedule_add(&writer->of_rows[writer->builder->row].arrivals, arrival)
               ? fail_memory(writer->builder->error)
               : 0;
}

static int write_arrivals(struct endpoint_writer *writer)
{
    struct schedule *arrivals = &writer->of_rows[writer->builder->row].arrivals;
    while (schedule_is_due(arrivals, key_of(writer->builder->time + writer->rows->origin, 1, 0))) {
        struct deadline arrival = schedule_take(arrivals);
        struct endpoint end = {.task = arrival.track,
                               .size = (uint32_t)(arrival.serial >> 32),
                               .tag = (uint32_t)arrival.serial,
                               .id = arrival.cpu};
        if (write_endpoint(writer, PHYSICAL_RECEIVE, &end))
            return -1;
    }
    return 0;
}

static int compare_ends(const void *left, const void *right)
{
    const struct endpoint *a = left;
    const struct endpoint *b = right;
    if (a->due != b->due)
        return a->due < b->due ? -1 : 1;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->size > b->size) - (a->size < b->size);
}

/* MPI_Sendrecv must post its receive before it sends, or two that exchange large messages would block each
 * other. Where the source only has the arrival, the send waits for that. The trace's first end cannot wait.
 */
static bool awaits_receive(const struct endpoint_writer *writer, uint32_t call)
{
    const struct row_endpoints *row = &writer->of_rows[writer->builder->row];
    const struct mapping *mapping = writer->mapping;
    return mapping->values[call].abilities == (CAN_SEND | CAN_POST | CAN_WAIT) && row->open_call == call &&
           row->ends.count == row->ends.first + 1 && row->ends.items[row->ends.first].is_send &&
           !writer->has_exit && mapping->legend.types[mapping->endpoint_types[0]].label;
}

/* prv2dim gives them to the first call of the instant. It gets none that this call cannot have. */
int endpoints_write(struct endpoint_writer *writer)
{
    uint32_t call = writer->first_call ? writer->first_call : writer->of_rows[writer->builder->row].open_call;
    if (awaits_receive(writer, call))
        return 0;
    unsigned can = writer->mapping->values[call].abilities;
    int64_t now = writer->builder->time + writer->rows->origin;
    struct endpoint_queue *ends = &writer->of_rows[writer->builder->row].ends;
    if (writer->has_links && ends->count - ends->first > 1)
        qsort(ends->items + ends->first, ends->count - ends->first, sizeof *ends->items, compare_ends);
    while (ends->first < ends->count && ends->items[ends->first].due <= now) {
        const struct endpoint *end = &ends->items[ends->first++];
        if (can & (end->is_send ? CAN_SEND : CAN_RECEIVE | CAN_POST) &&
            write_endpoint(writer, end->is_send ? LOGICAL_SEND : LOGICAL_RECEIVE, end))
            return -1;
        bool is_awaited = !(can & CAN_RECEIVE) && (can || end->arrival > now);
        if (!end->is_send && is_awaited && await_arrival(writer, end))
            return -1;
    }
    if (ends->first == ends->count)
        ends->first = ends->count = 0;
    return can & CAN_WAIT ? write_arrivals(writer) : 0;
}
