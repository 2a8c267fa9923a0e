#include "formats/otf2/write/calls.h"

#include <stdlib.h>

#include "base/array.h"

/* Keeps a send's made-up request apart from its receive's, which may be in the same process. */
#define SEND_REQUEST_BIT (UINT64_C(1) << 62U)

void calls_release(struct calls *calls)
{
    free(calls->postings);
    map_release(&calls->blocking);
}

static enum activity activity_of(const struct location_writer *location, const struct frame *call)
{
    return location->global_defs->definitions->values[call ? call->value : 0].activity;
}

/* A receive that is posted as its call begins needs no request, unless that call returns at once. */
void calls_end_instant(struct calls *calls, struct location_writer *location, const struct frame *call)
{
    enum activity activity =
        call && call->entered == location->now ? activity_of(location, call) : ACTIVITY_UNKNOWN;
    bool blocks = activity == ACTIVITY_RECEIVING || activity == ACTIVITY_EXCHANGING;
    for (size_t i = 0; i < calls->posting_count; i++) {
        uint64_t id = made_up_request(location->layout->steps, calls->postings[i]);
        if (!blocks)
            check_call(location->global_defs,
                       OTF2_EvtWriter_MpiIrecvRequest(location->events, NULL, location->now, id));
        else if (!map_insert(&calls->blocking, calls->postings[i], 0))
            note_no_memory(location->global_defs);
    }
    calls->posting_count = 0;
}

struct envelope {
    struct address peer;
    uint32_t tag;
    uint64_t size;
};

static struct envelope envelope_of(const struct location_writer *location, const struct link *link,
                                   bool counts)
{
    bool tag_fits = link->tag >= 0 && link->tag <= UINT32_MAX;
    if (counts && (!tag_fits || link->size < 0))
        location_omit(location, OMITTED_TAGS);
    return (struct envelope){layout_address(location->layout, link->communicator, location->row, link->peer),
                             tag_fits ? (uint32_t)link->tag : 0, link->size < 0 ? 0 : (uint64_t)link->size};
}

/* The model's requests count from 1, and OTF2's from 0. */
static void write_send(struct location_writer *location, const struct frame *call, const struct event *event)
{
    const struct link *link = event_link(event);
    struct envelope to = envelope_of(location, link, true);
    OTF2_TimeStamp logical = location->now - (OTF2_TimeStamp)(event->time - link->departure.logical);
    if (logical != location->now && (!call || call->entered != logical))
        location_omit(location, OMITTED_SEND_TIMES);
    bool states_requests =
        location->global_defs->definitions->channels[event->channel].flags & CHANNEL_REQUESTS;
    if (link->request) {
        RECORD(location, MpiIsend, to.peer.rank, to.peer.communicator, to.tag, to.size, link->request - 1);
    } else if (states_requests || activity_of(location, call) != ACTIVITY_POSTING_SEND) {
        RECORD(location, MpiSend, to.peer.rank, to.peer.communicator, to.tag, to.size);
    } else {
        uint64_t id = made_up_request(location->layout->steps, link->posting) | SEND_REQUEST_BIT;
        RECORD(location, MpiIsend, to.peer.rank, to.peer.communicator, to.tag, to.size, id);
        RECORD(location, MpiIsendComplete, id);
    }
}

static void write_receive(struct calls *calls, struct location_writer *location, const struct link *link)
{
    struct envelope from = envelope_of(location, link, false);
    if (link->request || (link->posting && !map_remove(&calls->blocking, link->posting, 0)))
        RECORD(location, MpiIrecv, from.peer.rank, from.peer.communicator, from.tag, from.size,
               link->request ? link->request - 1 : made_up_request(location->layout->steps, link->posting));
    else
        RECORD(location, MpiRecv, from.peer.rank, from.peer.communicator, from.tag, from.size);
}

static void write_request(struct location_writer *location, const struct request *request)
{
    uint64_t id = request->id - 1;
    if (request->step == REQUEST_SEND_POSTED) {
        struct link link = {.size = request->size,
                            .tag = request->tag,
                            .communicator = request->communicator,
                            .peer = layout_row_of_member(location->layout, request->peer)};
        struct envelope to = envelope_of(location, &link, true);
        RECORD(location, MpiIsend, to.peer.rank, to.peer.communicator, to.tag, to.size, id);
    } else if (request->step == REQUEST_SEND_COMPLETED) {
        RECORD(location, MpiIsendComplete, id);
    } else if (request->step == REQUEST_RECEIVE_POSTED) {
        RECORD(location, MpiIrecvRequest, id);
    } else if (request->step == REQUEST_TESTED) {
        RECORD(location, MpiRequestTest, id);
    } else {
        RECORD(location, MpiRequestCancelled, id);
    }
}

static bool has_request(const struct collective *collective)
{
    return collective->request && collective->duration != NO_DURATION;
}

static void end_collective(struct location_writer *location, const struct collective *collective)
{
    uint32_t root = layout_row_of_member(location->layout, collective->root);
    if (root == NO_ROW && collective_has_root(collective->operation))
        location_omit(location, OMITTED_ROOTS);
    struct address address = layout_address(location->layout, collective->communicator, location->row,
                                            root == NO_ROW ? location->row : root);
    uint32_t rank = root == NO_ROW ? OTF2_UNDEFINED_UINT32 : address.rank;
    /* The model lists the operations in OTF2's order, after the unknown one. */
    OTF2_CollectiveOp operation = collective->operation ? (OTF2_CollectiveOp)(collective->operation - 1)
                                                        : OTF2_COLLECTIVE_OP_CREATE_HANDLE;
#if OTF2_VERSION_MAJOR >= 3
    if (has_request(collective)) {
        RECORD(location, NonBlockingCollectiveComplete, operation, address.communicator, rank,
               (uint64_t)collective->sent, (uint64_t)collective->received, collective->request - 1);
        return;
    }
#else
    /* Here a collective that does not block can only stand where it completes. */
    if (has_request(collective))
        check_call(location->global_defs,
                   OTF2_EvtWriter_MpiCollectiveBegin(location->events, NULL, location->now));
#endif
    check_call(location->global_defs,
               OTF2_EvtWriter_MpiCollectiveEnd(location->events, NULL, location->now, operation,
                                               address.communicator, rank, (uint64_t)collective->sent,
                                               (uint64_t)collective->received));
}

static void begin_collective(struct calls *calls, struct location_writer *location, const struct frame *call,
                             const struct collective *collective)
{
    if (has_request(collective)) {
#if OTF2_VERSION_MAJOR >= 3
        RECORD(location, NonBlockingCollectiveRequest, collective->request - 1);
#endif
        return;
    }
    if (calls->open_call)
        end_collective(location, &calls->open);
    check_call(location->global_defs,
               OTF2_EvtWriter_MpiCollectiveBegin(location->events, location->attributes, location->now));
    calls->open = *collective;
    calls->open_call = call && collective->duration == NO_DURATION ? call->value : 0;
    if (!call && collective->duration == NO_DURATION)
        end_collective(location, collective);
}

void calls_write_step(struct calls *calls, struct location_writer *location, const struct frame *call,
                      const struct event *event)
{
    const struct link *link = event_link(event);
    if (event->kind == EVENT_SEND && event->is_marked) {
        RECORD(location, RmaPut, TRANSFER_WINDOW, link->peer, envelope_of(location, link, false).size,
               link->posting);
    } else if (event->kind == EVENT_SEND) {
        write_send(location, call, event);
    } else if (event->kind == EVENT_RECEIVE && event->is_marked) {
        RECORD(location, RmaOpCompleteBlocking, TRANSFER_WINDOW, link->posting);
    } else if (event->kind == EVENT_RECEIVE) {
        write_receive(calls, location, link);
    } else if (event->kind == EVENT_COLLECTIVE && event->is_marked) {
        end_collective(location, event_collective(event));
    } else if (event->kind == EVENT_COLLECTIVE) {
        begin_collective(calls, location, call, event_collective(event));
    } else if (!event->is_marked) {
        write_request(location, event_request(event));
    } else if (ARRAY_RESERVE(calls->postings, calls->posting_capacity, calls->posting_count + 1)) {
        note_no_memory(location->global_defs);
    } else {
        calls->postings[calls->posting_count++] = event_request(event)->id;
    }
}

void calls_leave(struct calls *calls, struct location_writer *location, const struct frame *call)
{
    if (call->entered == location->now)
        calls_end_instant(calls, location, NULL);
    if (calls->open_call != call->value)
        return;
    end_collective(location, &calls->open);
    calls->open_call = 0;
}
