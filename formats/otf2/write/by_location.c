#include "formats/otf2/write/by_location.h"

#include <stdlib.h>

#include "base/number.h"
#include "spill/sorter.h"
#include "stages/collectives.h"
#include "stages/match.h"
#include "stages/nest.h"

static void note_ranges(struct regrouping *regrouping, const struct event *event)
{
    const struct field *fields = event_fields(event);
    for (size_t i = 0; i < event->field_count; i++) {
        unsigned char *range = &regrouping->ranges[fields[i].channel];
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
static struct event *add_step(struct regrouping *regrouping, const struct event *event, bool has_fields,
                              uint32_t row, int64_t time)
{
    size_t size = has_fields ? event->size : sizeof *event + event_body_size(event->kind);
    struct event *step = batch_extend(&regrouping->output, size);
    if (!step)
        return NULL;
    memcpy(step, event, size);
    step->size = (uint32_t)size;
    step->field_count = has_fields ? event->field_count : 0;
    step->container = row;
    step->time = time;
    regrouping->row_acts[row] = true;
    return step;
}

static struct event *add_half(struct regrouping *regrouping, const struct event *event, enum event_kind kind,
                              struct end end, uint32_t peer)
{
    bool has_fields = (kind == EVENT_RECEIVE) == (event->kind == EVENT_RECEIVE);
    struct event *half = add_step(regrouping, event, has_fields, end.row, end.physical);
    if (!half)
        return NULL;
    half->kind = kind;
    struct link *link = event_link(half);
    link->physical = link->departure.physical = end.physical;
    link->departure.logical = end.logical;
    link->peer = peer;
    link->posting = regrouping->message_count;
    link->request = end.request;
    regrouping->row_acts[peer] = true;
    return half;
}

static int add_receive(struct regrouping *regrouping, const struct event *event, struct end end,
                       uint32_t peer)
{
    bool states_requests = regrouping->source->definitions->channels[event->channel].flags & CHANNEL_REQUESTS;
    if (end.logical < end.physical && !end.request && !states_requests) {
        struct event *posting = batch_add(&regrouping->output, EVENT_REQUEST, end.logical, end.row);
        if (!posting)
            return -1;
        posting->is_marked = true;
        *event_request(posting) =
            (struct request){.id = regrouping->message_count, .step = REQUEST_RECEIVE_POSTED};
    }
    return add_half(regrouping, event, EVENT_RECEIVE, end, peer) ? 0 : -1;
}

static int add_transfer(struct regrouping *regrouping, const struct event *event, struct end near,
                        struct end far)
{
    regrouping->has_transfers = true;
    struct end done = {near.row, near.logical, far.physical > near.physical ? far.physical : near.physical};
    for (enum event_kind kind = EVENT_SEND; kind <= EVENT_RECEIVE; kind++) {
        struct event *half = add_half(regrouping, event, kind, kind == EVENT_SEND ? near : done, far.row);
        if (!half)
            return -1;
        half->is_marked = true;
    }
    return 0;
}

/* A cut may have taken the end away. */
static int add_collective(struct regrouping *regrouping, const struct event *event, uint32_t row)
{
    const struct rows *rows = regrouping->rows;
    const struct collective *collective = event_collective(event);
    int64_t last = rows->origin + rows->duration, start = event->time + collective->delay;
    if (!add_step(regrouping, event, true, row, start < last ? start : last))
        return -1;
    if (collective->duration == NO_DURATION)
        return 0;
    if (collective->completer && rows->row_of[collective->completer] != NO_ROW)
        row = rows->row_of[collective->completer];
    int64_t end = start + collective->duration;
    struct event *step = add_step(regrouping, event, false, row, end < last ? end : last);
    if (step)
        step->is_marked = true;
    return step ? 0 : -1;
}

static int omit(struct regrouping *regrouping, enum omission omission)
{
    regrouping->omissions->counts[omission]++;
    return 0;
}

static int add_link(struct regrouping *regrouping, const struct event *event, uint32_t row)
{
    const struct definitions *definitions = regrouping->source->definitions;
    const struct link *link = event_link(event);
    uint32_t peer = link->peer ? regrouping->rows->row_of[link->peer] : NO_ROW;
    if (definitions->values[event->value].flags & VALUE_WIRING)
        return omit(regrouping, OMITTED_WIRING);
    if (definitions->channels[event->channel].flags & CHANNEL_LAUNCHES)
        return omit(regrouping, OMITTED_LAUNCHES);
    if (row == NO_ROW || peer == NO_ROW)
        return omit(regrouping, OMITTED_HALVES);

    regrouping->message_count++;
    struct end near = {row, event->time, link->physical, link->request};
    if (event->kind == EVENT_SEND)
        return add_half(regrouping, event, EVENT_SEND, near, peer) ? 0 : -1;
    if (event->kind == EVENT_RECEIVE)
        return add_receive(regrouping, event, near, peer);
    struct end far = {peer, link->arrival.logical, link->arrival.physical, link->peer_request};
    if (definitions->channels[event->channel].flags & CHANNEL_ONE_SIDED)
        return add_transfer(regrouping, event, near, far);
    return add_half(regrouping, event, EVENT_SEND, near, peer) ? add_receive(regrouping, event, far, row)
                                                               : -1;
}

/* For an event that is itself left out. */
static int add_fields(struct regrouping *regrouping, const struct event *event, int64_t time, uint32_t row)
{
    if (event->field_count == 0 || row == NO_ROW)
        return 0;
    struct event *point = batch_add(&regrouping->output, EVENT_POINT, time, row);
    return point && batch_attach(&regrouping->output, point, event_fields(event), event->field_count,
                                 event_texts(event))
               ? 0
               : -1;
}

static int add_event(struct regrouping *regrouping, const struct event *event)
{
    uint64_t *omitted = regrouping->omissions->counts;
    uint32_t row = regrouping->rows->row_of[event->container];
    bool is_state = event->kind == EVENT_PUSH || event->kind == EVENT_POP;
    note_ranges(regrouping, event);
    omitted[OMITTED_CPUS] += event->cpu != 0;
    if (event->kind == EVENT_RECEIVE && event->flags & EVENT_PAIRED)
        return add_fields(regrouping, event, event_link(event)->physical, row);
    if (event_is_link(event))
        return add_link(regrouping, event, row);
    if (event->kind == EVENT_CREATE || event->kind == EVENT_DESTROY || row == NO_ROW) {
        omitted[OMITTED_LIVES]++;
        return add_fields(regrouping, event, event->time, row);
    }
    if (is_state && regrouping->source->definitions->channels[event->channel].flags & CHANNEL_DERIVED) {
        omitted[OMITTED_DERIVED] += event->kind == EVENT_PUSH;
        return add_fields(regrouping, event, event->time, row);
    }
    if (event->kind == EVENT_COLLECTIVE)
        return add_collective(regrouping, event, row);
    struct event *copy = batch_copy(&regrouping->output, event);
    if (!copy)
        return -1;
    copy->container = row;
    regrouping->row_acts[row] |= is_state;
    return 0;
}

/* A cut or a filter may have taken a request's posting away, and readers of OTF2 count on finding it.
 * Gives 1 if the step stays, 0 or -1. Steps come in order of time. */
static int follow_request(struct regrouping *regrouping, struct event *step)
{
    const struct row *row = &regrouping->rows->items[step->container];
    uint64_t task = (uint64_t)row->application << 32 | row->task;
    struct map *open = &regrouping->open_requests;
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
    if (request->step == REQUEST_SEND_POSTED || request->step == REQUEST_RECEIVE_POSTED)
        return map_insert(open, task, request->id) ? 1 : -1;
    if (request->step == REQUEST_TESTED || map_remove(open, task, request->id))
        return 1;
    return omit(regrouping, OMITTED_COMPLETIONS);
}

static int add_in_time(struct regrouping *regrouping, struct event *step)
{
    int stays = event_is_link(step) || step->kind == EVENT_REQUEST ? follow_request(regrouping, step) : 1;
    return stays < 0 || (stays && !batch_copy(&regrouping->output, step)) ? -1 : 0;
}

static struct sort_key row_of_step(const struct event *step)
{
    return (struct sort_key){step->container, 0};
}

/* Sorts the source's steps by time, or those of `from` by row. */
static struct sorter *sort(struct regrouping *regrouping, struct sorter *from, struct error *error)
{
    struct run *run = regrouping->source->run;
    size_t memory = run->memory / 8;
    struct sorter *sorter =
        from ? sorter_create_keyed(run, memory, row_of_step, error) : sorter_create(run, memory, error);
    int status = sorter ? 1 : -1;
    while (status > 0) {
        regrouping->input.length = 0;
        status = from ? sorter_next(from, &regrouping->input, error)
                      : source_next(regrouping->source, &regrouping->input, error);
        for (struct event *event = batch_first(&regrouping->input); event && status > 0;
             event = batch_after(&regrouping->input, event)) {
            if (from ? add_in_time(regrouping, event) : add_event(regrouping, event))
                status = fail_memory(error);
        }
        if (status > 0 && sorter_add(sorter, &regrouping->output, error))
            status = -1;
    }
    if (status == 0 && sorter_finish(sorter, error) == 0)
        return sorter;
    sorter_destroy(sorter);
    return NULL;
}

int regroup(struct regrouping *regrouping, struct source *source, struct omissions *omissions,
            struct error *error)
{
    regrouping->omissions = omissions;
    source = nest_events(lay_out_events(source, &regrouping->rows, error), error);
    regrouping->source = match_events(match_collectives(source, error), error);
    if (!regrouping->source)
        return -1;
    regrouping->row_acts = calloc(regrouping->rows->count + 1U, sizeof(bool));
    regrouping->ranges = calloc(regrouping->source->definitions->channel_count + 1U, 1);
    if (!regrouping->row_acts || !regrouping->ranges)
        return fail_memory(error);

    struct sorter *by_time = sort(regrouping, NULL, error);
    if (by_time)
        regrouping->by_row = sort(regrouping, by_time, error);
    sorter_destroy(by_time);
    return regrouping->by_row ? 0 : -1;
}

void regrouping_release(struct regrouping *regrouping)
{
    sorter_destroy(regrouping->by_row);
    source_destroy(regrouping->source);
    rows_destroy(regrouping->rows);
    map_release(&regrouping->open_requests);
    free(regrouping->row_acts);
    free(regrouping->ranges);
    batch_release(&regrouping->input);
    batch_release(&regrouping->output);
}

int regrouping_next(struct regrouping *regrouping, const struct batch **batch, struct error *error)
{
    regrouping->output.length = 0;
    *batch = &regrouping->output;
    return sorter_next(regrouping->by_row, &regrouping->output, error);
}
