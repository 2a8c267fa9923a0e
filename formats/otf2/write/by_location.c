#include "formats/otf2/write/by_location.h"

#include <stdlib.h>

#include "base/number.h"
#include "spill/sorter.h"
#include "stages/collectives.h"
#include "stages/match.h"
#include "stages/nest.h"

static void note_ranges(struct sorted_steps *steps, const struct event *event)
{
    const struct field *fields = event_fields(event);
    for (size_t i = 0; i < event->field_count; i++) {
        unsigned char *range = &steps->ranges[fields[i].channel];
        int64_t integer = 0;
        if (fields[i].type == FIELD_UNSIGNED)
            *range |= RANGE_HUGE;
        if (fields[i].type != FIELD_NUMBER)
            continue;
        struct decimal number = decimal_reduce((struct decimal){fields[i].number, fields[i].exponent});
        if (number.exponent < 0 || !decimal_to_integer(number, 0, &integer))
            *range |= RANGE_REAL;
        else if (integer < 0)
            *range |= RANGE_NEGATIVE;
    }
}

/* One end of a link. */
struct end {
    uint32_t row;
    int64_t logical, physical;
    uint64_t request;
};

/* Only the step that stands for the event itself keeps its fields. */
static struct event *add_step(struct sorted_steps *steps, const struct event *event, bool has_fields,
                              uint32_t row, int64_t time)
{
    size_t size = has_fields ? event->size : sizeof *event + event_body_size(event->kind);
    struct event *step = batch_extend(&steps->output, size);
    if (!step)
        return NULL;
    memcpy(step, event, size);
    step->size = (uint32_t)size;
    step->field_count = has_fields ? event->field_count : 0;
    step->container = row;
    step->time = time;
    steps->row_acts[row] = true;
    return step;
}

static struct event *add_half(struct sorted_steps *steps, const struct event *event, enum event_kind kind,
                              struct end end, uint32_t peer)
{
    bool has_fields = (kind == EVENT_RECEIVE) == (event->kind == EVENT_RECEIVE);
    struct event *half = add_step(steps, event, has_fields, end.row, end.physical);
    if (!half)
        return NULL;
    half->kind = kind;
    struct link *link = event_link(half);
    link->physical = link->departure.physical = end.physical;
    link->departure.logical = end.logical;
    link->peer = peer;
    link->posting = steps->message_count;
    link->request = end.request;
    steps->row_acts[peer] = true;
    return half;
}

static int add_receive(struct sorted_steps *steps, const struct event *event, struct end end, uint32_t peer)
{
    bool states_requests = steps->source->definitions->channels[event->channel].flags & CHANNEL_REQUESTS;
    if (end.logical < end.physical && !end.request && !states_requests) {
        struct event *posting = batch_add(&steps->output, EVENT_REQUEST, end.logical, end.row);
        if (!posting)
            return -1;
        posting->is_marked = true;
        *event_request(posting) =
            (struct request){.id = steps->message_count, .step = REQUEST_RECEIVE_POSTED};
    }
    return add_half(steps, event, EVENT_RECEIVE, end, peer) ? 0 : -1;
}

/* A cut may have taken the end away. */
static int add_collective(struct sorted_steps *steps, const struct event *event, uint32_t row)
{
    const struct rows *rows = steps->rows;
    const struct collective *collective = event_collective(event);
    int64_t last = rows->origin + rows->duration, start = event->time + collective->delay;
    if (!add_step(steps, event, true, row, start < last ? start : last))
        return -1;
    if (collective->duration == NO_DURATION)
        return 0;
    if (collective->completer && rows->row_of[collective->completer] != NO_ROW)
        row = rows->row_of[collective->completer];
    int64_t end = start + collective->duration;
    struct event *step = add_step(steps, event, false, row, end < last ? end : last);
    if (step)
        step->is_marked = true;
    return step ? 0 : -1;
}

static int omit(struct sorted_steps *steps, enum omission omission)
{
    steps->omissions->counts[omission]++;
    return 0;
}

static int add_link(struct sorted_steps *steps, const struct event *event, uint32_t row)
{
    const struct definitions *definitions = steps->source->definitions;
    const struct link *link = event_link(event);
    uint32_t peer = link->peer ? steps->rows->row_of[link->peer] : NO_ROW;
    if (definitions->values[event->value].flags & VALUE_WIRING)
        return omit(steps, OMITTED_WIRING);
    if (definitions->channels[event->channel].flags & CHANNEL_LAUNCHES)
        return omit(steps, OMITTED_LAUNCHES);
    if (row == NO_ROW || peer == NO_ROW)
        return omit(steps, OMITTED_HALVES);

    steps->message_count++;
    struct end near = {row, event->time, link->physical, link->request};
    if (event->kind == EVENT_SEND)
        return add_half(steps, event, EVENT_SEND, near, peer) ? 0 : -1;
    if (event->kind == EVENT_RECEIVE)
        return add_receive(steps, event, near, peer);
    struct end far = {peer, link->arrival.logical, link->arrival.physical, link->peer_request};
    if (!(definitions->channels[event->channel].flags & CHANNEL_ONE_SIDED))
        return add_half(steps, event, EVENT_SEND, near, peer) ? add_receive(steps, event, far, row) : -1;

    steps->has_transfers = true;
    struct end done = {near.row, near.logical, far.physical > near.physical ? far.physical : near.physical};
    for (enum event_kind kind = EVENT_SEND; kind <= EVENT_RECEIVE; kind++) {
        struct event *half = add_half(steps, event, kind, kind == EVENT_SEND ? near : done, far.row);
        if (!half)
            return -1;
        half->is_marked = true;
    }
    return 0;
}

/* For an event that is itself left out. */
static int add_fields(struct sorted_steps *steps, const struct event *event, int64_t time, uint32_t row)
{
    if (event->field_count == 0 || row == NO_ROW)
        return 0;
    struct event *point = batch_add(&steps->output, EVENT_POINT, time, row);
    return point && batch_attach(&steps->output, point, event_fields(event), event->field_count,
                                 event_texts(event))
               ? 0
               : -1;
}

static int add_event(struct sorted_steps *steps, const struct event *event)
{
    uint64_t *omitted = steps->omissions->counts;
    uint32_t row = steps->rows->row_of[event->container];
    bool is_state = event->kind == EVENT_PUSH || event->kind == EVENT_POP;
    note_ranges(steps, event);
    omitted[OMITTED_CPUS] += event->cpu != 0;
    if (event->kind == EVENT_RECEIVE && event->flags & EVENT_PAIRED)
        return add_fields(steps, event, event_link(event)->physical, row);
    if (event_is_link(event))
        return add_link(steps, event, row);
    if (event->kind == EVENT_CREATE || event->kind == EVENT_DESTROY || row == NO_ROW) {
        omitted[OMITTED_LIVES]++;
        return add_fields(steps, event, event->time, row);
    }
    if (is_state && steps->source->definitions->channels[event->channel].flags & CHANNEL_DERIVED) {
        omitted[OMITTED_DERIVED] += event->kind == EVENT_PUSH;
        return add_fields(steps, event, event->time, row);
    }
    if (event->kind == EVENT_COLLECTIVE)
        return add_collective(steps, event, row);
    struct event *copy = batch_copy(&steps->output, event);
    if (!copy)
        return -1;
    copy->container = row;
    steps->row_acts[row] |= is_state;
    return 0;
}

/* A cut or a filter may have taken a request's posting away, and readers of OTF2 count on finding it.
 * Gives 1 if the step stays, 0 or -1. Steps come in order of time. */
static int follow_request(struct sorted_steps *steps, struct event *step)
{
    const struct row *row = &steps->rows->items[step->container];
    uint64_t task = (uint64_t)row->application << 32 | row->task;
    struct map *open = &steps->open_requests;
    struct link *link = event_link(step);
    const struct request *request = event_request(step);
    if (step->is_marked || (event_is_link(step) && !link->request))
        return 1;
    if (step->kind == EVENT_SEND)
        return map_insert(open, task, link->request) ? 1 : -1;
    if (step->kind == EVENT_RECEIVE) {
        if (!map_remove(open, task, link->request) && link->departure.logical < step->time)
            link->request = 0;
        return 1;
    }
    if (request->step == REQUEST_SEND_POSTED && !request->peer)
        return omit(steps, OMITTED_HALVES);
    if (request->step == REQUEST_SEND_POSTED || request->step == REQUEST_RECEIVE_POSTED)
        return map_insert(open, task, request->id) ? 1 : -1;
    if (request->step == REQUEST_TESTED || map_remove(open, task, request->id))
        return 1;
    return omit(steps, OMITTED_COMPLETIONS);
}

static int add_in_time(struct sorted_steps *steps, struct event *step)
{
    int stays = event_is_link(step) || step->kind == EVENT_REQUEST ? follow_request(steps, step) : 1;
    return stays < 0 || (stays && !batch_copy(&steps->output, step)) ? -1 : 0;
}

static struct sort_key row_of_step(const struct event *step)
{
    return (struct sort_key){step->container, 0};
}

/* Sorts the source's steps by time, or those of `from` by row. */
static struct sorter *sort_steps(struct sorted_steps *steps, struct sorter *from, struct error *error)
{
    struct run *run = steps->source->run;
    size_t memory = run_share(run, SHARE_WRITER_SORTER);
    struct sorter *sorter =
        from ? sorter_create_keyed(run, memory, row_of_step, error) : sorter_create(run, memory, error);
    int status = sorter ? 1 : -1;
    while (status > 0) {
        steps->input.length = 0;
        status =
            from ? sorter_next(from, &steps->input, error) : source_next(steps->source, &steps->input, error);
        for (struct event *event = batch_first(&steps->input); event && status > 0;
             event = batch_after(&steps->input, event)) {
            if (from ? add_in_time(steps, event) : add_event(steps, event))
                status = fail_memory(error);
        }
        if (status > 0 && sorter_add(sorter, &steps->output, error))
            status = -1;
    }
    if (status == 0 && sorter_finish(sorter, error) == 0)
        return sorter;
    sorter_destroy(sorter);
    return NULL;
}

int sorted_steps_read(struct sorted_steps *steps, struct source *source, struct omissions *omissions,
                      struct error *error)
{
    steps->omissions = omissions;
    source = nest_events(lay_out_events(source, &steps->rows, error), error);
    steps->source = match_events(match_collectives(source, error), error);
    if (!steps->source)
        return -1;
    steps->row_acts = calloc(steps->rows->count + 1U, sizeof(bool));
    steps->ranges = calloc(steps->source->definitions->channel_count + 1U, 1);
    if (!steps->row_acts || !steps->ranges)
        return fail_memory(error);

    struct sorter *by_time = sort_steps(steps, NULL, error);
    if (by_time)
        steps->by_row = sort_steps(steps, by_time, error);
    sorter_destroy(by_time);
    return steps->by_row ? 0 : -1;
}

void sorted_steps_release(struct sorted_steps *steps)
{
    sorter_destroy(steps->by_row);
    source_destroy(steps->source);
    rows_destroy(steps->rows);
    map_release(&steps->open_requests);
    free(steps->row_acts);
    free(steps->ranges);
    batch_release(&steps->input);
    batch_release(&steps->output);
}
