#include "formats/chrome/flow_order.h"

#include <stdlib.h>

#include "base/array.h"
#include "stages/split.h"

/* An instant of more bytes is ordered piece by piece. */
enum { INSTANT_LIMIT = 4 << 20 };

/* What `messages` says of a serial. */
enum {
    SENT,   /* the send is written, and the receive is not */
    OWED,   /* the receive could not wait, so it is to follow the send */
    IN_RUN, /* the run, from 1, that holds the send */
};

/* The held events of one container. */
struct held_run {
    size_t next, end; /* offsets in `held` */
    size_t waiter;    /* the run that waits for this one, or 0 */
    bool is_active;   /* it is being written, or it waits */
};

static bool takes_no_time(const struct event *event, enum event_kind half)
{
    return event->kind == half && half_peer_time(event) == event->time;
}

static bool lacks_send(const struct flow_order *order, const struct event *event)
{
    return takes_no_time(event, EVENT_RECEIVE) && !map_find(&order->messages, half_serial(event), SENT);
}

static int write_receive_of(struct flow_order *order, const struct event *send)
{
    order->scratch.length = 0;
    struct event *receive = batch_add(&order->scratch, EVENT_RECEIVE, send->time, event_link(send)->peer);
    if (!receive)
        return -1;
    receive->cpu = event_link(send)->peer_cpu;
    receive->channel = send->channel;
    receive->value = send->value;
    *event_link(receive) = *event_link(send);
    order->write(order->context, receive);
    return 0;
}

static int write_event(struct flow_order *order, const struct event *event)
{
    if (event->kind == EVENT_RECEIVE && half_peer_time(event) > event->time) {
        order->delayed++;
        return 0;
    }
    order->write(order->context, event);
    if (takes_no_time(event, EVENT_RECEIVE))
        map_remove(&order->messages, half_serial(event), SENT);
    if (event->kind != EVENT_SEND || half_peer_time(event) > event->time)
        return 0;
    uint64_t serial = half_serial(event);
    map_remove(&order->messages, serial, IN_RUN);
    if (half_peer_time(event) < event->time || map_remove(&order->messages, serial, OWED))
        return write_receive_of(order, event);
    return map_insert(&order->messages, serial, SENT) ? 0 : -1;
}

/* A message arrives in the call that waits for it. If that begins and ends at this instant, the receives
 * stand before its end. Otherwise they come first, within whatever was open. */
static const struct event *place_of_receives(const struct flow_order *order, const struct event *first,
                                             const struct event *end)
{
    bool has_begun = false;
    for (const struct event *event = first; event != end; event = batch_after(&order->instant, event)) {
        enum activity activity = order->definitions->values[event->value].activity;
        if (activity != ACTIVITY_RECEIVING && activity != ACTIVITY_WAITING && activity != ACTIVITY_EXCHANGING)
            continue;
        if (event->kind == EVENT_POP)
            return has_begun ? event : first;
        has_begun |= event->kind == EVENT_PUSH;
    }
    return first;
}

/* Holds either the receives in a range, or all else. */
static int hold(struct flow_order *order, size_t run, const struct event *first, const struct event *end,
                bool receives)
{
    for (const struct event *event = first; event != end; event = batch_after(&order->instant, event)) {
        if ((event->kind == EVENT_RECEIVE) != receives)
            continue;
        if (!batch_copy(&order->held, event))
            return -1;
        if (takes_no_time(event, EVENT_SEND)) {
            uint64_t *holder = map_insert(&order->messages, half_serial(event), IN_RUN);
            if (!holder)
                return -1;
            *holder = run;
        }
    }
    return 0;
}

static int hold_run(struct flow_order *order, size_t run, const struct event *first, const struct event *end)
{
    const struct event *place = place_of_receives(order, first, end);
    size_t start = order->held.length;
    if (hold(order, run, first, place, false) || hold(order, run, first, end, true) ||
        hold(order, run, place, end, false))
        return -1;
    order->runs[run] = (struct held_run){.next = start, .end = order->held.length};
    return 0;
}

static int hold_runs(struct flow_order *order, size_t *count)
{
    order->held.length = 0;
    for (const struct event *first = batch_first(&order->instant), *end = first; first; first = end) {
        while (end && end->container == first->container)
            end = batch_after(&order->instant, end);
        if (ARRAY_RESERVE(order->runs, order->run_capacity, *count + 2) ||
            hold_run(order, ++*count, first, end))
            return -1;
    }
    return 0;
}

static const struct event *next_of(const struct flow_order *order, size_t run)
{
    return (const struct event *)(order->held.bytes + order->runs[run].next);
}

/* At a receive that lacks its send, the sender's run goes on as far as that send. If the sender itself is
 * waiting, the messages form a circle, which this receive breaks. */
static int write_run(struct flow_order *order, size_t at)
{
    while (at) {
        struct held_run *run = &order->runs[at];
        run->is_active =
            run->next < run->end && (!run->waiter || lacks_send(order, next_of(order, run->waiter)));
        if (!run->is_active) {
            at = run->waiter;
            run->waiter = 0;
            continue;
        }
        const struct event *event = next_of(order, at);
        bool is_early = lacks_send(order, event);
        const uint64_t *sender = is_early ? map_find(&order->messages, half_serial(event), IN_RUN) : NULL;
        if (sender && !order->runs[*sender].is_active) {
            order->runs[*sender].waiter = at;
            at = (size_t)*sender;
            continue;
        }
        run->next += event->size;
        if (is_early ? !map_insert(&order->messages, half_serial(event), OWED) : write_event(order, event))
            return -1;
    }
    return 0;
}

static int write_instant(struct flow_order *order)
{
    if (!order->has_receives) {
        FOR_EACH_EVENT(event, &order->instant)
        {
            if (write_event(order, event))
                return -1;
        }
        return 0;
    }
    size_t count = 0;
    int status = hold_runs(order, &count);
    for (size_t run = 1; status == 0 && run <= count; run++)
        status = write_run(order, run);
    return status;
}

int flow_order_flush(struct flow_order *order)
{
    int status = write_instant(order);
    order->instant.length = 0;
    order->has_receives = false;
    return status;
}

int flow_order_add(struct flow_order *order, const struct event *event)
{
    const struct event *first = batch_first(&order->instant);
    if (first && (first->time != event->time || order->instant.length > INSTANT_LIMIT) &&
        flow_order_flush(order))
        return -1;
    order->has_receives |= event->kind == EVENT_RECEIVE;
    return batch_copy(&order->instant, event) ? 0 : -1;
}

void flow_order_release(struct flow_order *order)
{
    map_release(&order->messages);
    batch_release(&order->instant);
    batch_release(&order->held);
    batch_release(&order->scratch);
    free(order->runs);
}
