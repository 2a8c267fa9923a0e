/* Perfetto drops a flow whose end precedes its start in the file, even at one time. This puts each
 * receive after its send, and keeps the order of each container's other events. */
#ifndef FORMATS_CHROME_FLOW_ORDER_H
#define FORMATS_CHROME_FLOW_ORDER_H

#include "base/map.h"
#include "model/batch.h"
#include "model/definitions.h"

struct flow_order {
    void (*write)(void *context, const struct event *event);
    void *context;
    const struct definitions *definitions;
    uint64_t delayed; /* receives that were earlier than their send, and now have its time */

    /* The rest is private. It is about one instant. */
    struct map messages;
    bool has_receives;
    struct batch instant, held, scratch;
    struct held_run *runs;
    size_t run_capacity;
};

/* Takes the halves of split_messages and all other events, ordered. These fail only for lack of memory. */
MUST_CHECK int flow_order_add(struct flow_order *order, const struct event *event);
MUST_CHECK int flow_order_flush(struct flow_order *order);
void flow_order_release(struct flow_order *order);

#endif
