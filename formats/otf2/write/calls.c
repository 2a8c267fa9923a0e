#include "formats/otf2/write/calls.h"

#include <stdlib.h>

#include "base/array.h"
#include "formats/otf2/write/collectives.h"
#include "model/mpi.h"

enum {
    ARGUMENT_SENT = 50100001,
    ARGUMENT_RECEIVED,
    ARGUMENT_ROOT,
    ARGUMENT_COMMUNICATOR,
};

void calls_release(struct calls *calls)
{
    free(calls->postings);
    map_release(&calls->requests);
}

static const struct value *value_of(const struct location_writer *location, const struct frame *call)
{
    return &location->global_defs->definitions->values[call ? call->value : 0];
}

/* A receive that is posted as its call begins needs no request, unless that call returns at once. */
static void write_postings(struct calls *calls, struct location_writer *location, const struct frame *call)
{
    if (calls->posting_count == 0)
        return;
    enum activity activity =
        call && call->entered == location->now ? value_activity(value_of(location, call)) : ACTIVITY_UNKNOWN;
    bool blocks = activity == ACTIVITY_RECEIVING || activity == ACTIVITY_EXCHANGING;
    for (size_t i = 0; i < calls->posting_count && !blocks; i++) {
        if (!map_insert(&calls->requests, calls->postings[i], 0))
            note_no_memory(location->global_defs);
        check_call(location->global_defs,
                   OTF2_EvtWriter_MpiIrecvRequest(location->events, NULL, location->now, calls->postings[i]));
    }
    calls->posting_count = 0;
}

struct envelope {
    struct address peer;
    uint32_t tag;
    uint64_t size;
};

static struct envelope envelope_of(const struct location_writer *location, const struct link *link)
{
    bool tag_fits = link->tag >= 0 && link->tag <= UINT32_MAX;
    if (link_step(link) == STEP_SEND && (!tag_fits || link->size < 0))
        location_omit(location, OMITTED_TAGS);
    return (struct envelope){layout_address(location->layout, link->communicator, location->row, link->peer),
                             tag_fits ? (uint32_t)link->tag : 0, link->size < 0 ? 0 : (uint64_t)link->size};
}

static void write_send(struct location_writer *location, const struct frame *call, const struct event *event)
{
    const struct link *link = event_link(event);
    struct envelope to = envelope_of(location, link);
    OTF2_TimeStamp logical = location->now - (OTF2_TimeStamp)(event->time - link->physical);
    if (logical != location->now && (!call || call->entered != logical))
        location_omit(location, OMITTED_SEND_TIMES);
    if (!call || value_activity(value_of(location, call)) != ACTIVITY_POSTING_SEND) {
        RECORD(location, MpiSend, to.peer.rank, to.peer.communicator, to.tag, to.size);
        return;
    }
    /* Apart from the receive's request, which may be in the same process. */
    uint64_t request = link->posting | UINT64_C(1) << 62U;
    RECORD(location, MpiIsend, to.peer.rank, to.peer.communicator, to.tag, to.size, request);
    RECORD(location, MpiIsendComplete, request);
}

static void write_arrival(struct calls *calls, struct location_writer *location, const struct link *link)
{
    struct envelope from = envelope_of(location, link);
    if (map_remove(&calls->requests, link->posting, 0))
        RECORD(location, MpiIrecv, from.peer.rank, from.peer.communicator, from.tag, from.size,
               link->posting);
    else
        RECORD(location, MpiRecv, from.peer.rank, from.peer.communicator, from.tag, from.size);
}

void calls_write_step(struct calls *calls, struct location_writer *location, const struct frame *call,
                      const struct event *event)
{
    const struct link *link = event_link(event);
    switch (link_step(link)) {
    case STEP_SEND:
        write_send(location, call, event);
        break;
    case STEP_POST:
        if (ARRAY_RESERVE(calls->postings, calls->posting_capacity, calls->posting_count + 1))
            note_no_memory(location->global_defs);
        else
            calls->postings[calls->posting_count++] = link->posting;
        break;
    case STEP_ARRIVE:
        write_arrival(calls, location, link);
        break;
    case STEP_PUT:
        RECORD(location, RmaPut, TRANSFER_WINDOW, link->peer, envelope_of(location, link).size,
               link->posting);
        break;
    case STEP_PUT_DONE:
        RECORD(location, RmaOpCompleteBlocking, TRANSFER_WINDOW, link->posting);
        break;
    }
}

static uint32_t communicator_of(const struct location_writer *location, const struct field *field,
                                int64_t number)
{
    if (location->global_defs->definitions->channels[field->channel].flags & CHANNEL_COMMUNICATORS)
        return (uint32_t)number;
    const uint64_t *id = map_find(&location->layout->numbers, (uint64_t)number, 0);
    return id ? (uint32_t)*id : 0;
}

bool calls_gather(struct calls *calls, const struct location_writer *location, const struct field *field)
{
    const struct definitions *definitions = location->global_defs->definitions;
    int64_t argument = definitions->channels[field->channel].number;
    if (argument < ARGUMENT_SENT || argument > ARGUMENT_COMMUNICATOR || field->type == FIELD_TEXT ||
        location->layout->processes[location->layout->process_of_row[location->row]].rank == NO_RANK)
        return false;
    int64_t number = field->type == FIELD_VALUE ? definitions->values[field->number].number : field->number;
    calls->has_gathered = true;
    if (argument == ARGUMENT_SENT)
        calls->gathered.sent = (uint64_t)number;
    else if (argument == ARGUMENT_RECEIVED)
        calls->gathered.received = (uint64_t)number;
    else if (argument == ARGUMENT_ROOT)
        calls->gathered.is_root = number != 0;
    else
        calls->gathered.communicator = communicator_of(location, field, number);
    return true;
}

static void end_collective(struct calls *calls, struct location_writer *location)
{
    const struct collective *collective = &calls->open;
    struct address self =
        layout_address(location->layout, collective->communicator, location->row, location->row);
    check_call(location->global_defs,
               OTF2_EvtWriter_MpiCollectiveEnd(location->events, NULL, location->now, calls->operation,
                                               self.communicator,
                                               collective->is_root ? self.rank : OTF2_UNDEFINED_UINT32,
                                               collective->sent, collective->received));
    calls->is_open = false;
}

static void begin_collective(struct calls *calls, struct location_writer *location, const struct frame *call)
{
    if (calls->is_open)
        end_collective(calls, location);
    struct collective_kind kind = collective_named(text_of(value_of(location, call)->label));
    bool has_root = kind.role == OTF2_REGION_ROLE_COLL_ONE2ALL || kind.role == OTF2_REGION_ROLE_COLL_ALL2ONE;
    if (has_root && !calls->gathered.is_root)
        location_omit(location, OMITTED_ROOTS);
    check_call(location->global_defs,
               OTF2_EvtWriter_MpiCollectiveBegin(location->events, NULL, location->now));
    calls->open = calls->gathered;
    calls->operation = kind.operation;
    calls->open_call = call ? call->value : 0;
    calls->is_open = true;
    calls->gathered = (struct collective){0};
    calls->has_gathered = false;
    if (!call)
        end_collective(calls, location);
}

void calls_end_instant(struct calls *calls, struct location_writer *location, const struct frame *call)
{
    write_postings(calls, location, call);
    if (calls->has_gathered)
        begin_collective(calls, location, call);
}

void calls_leave(struct calls *calls, struct location_writer *location, const struct frame *call)
{
    if (call->entered == location->now) {
        write_postings(calls, location, NULL);
        calls_end_instant(calls, location, call);
    }
    if (calls->is_open && calls->open_call == call->value)
        end_collective(calls, location);
}
