#include "edit/partial_order.h"

#include <stdlib.h>

#include "stages/match.h"
#include "stages/prefetch.h"

/* Lets the matching stage read the input or the sorter without owning it. */
struct borrowed_source {
    struct source source;
    struct partial_order *order;
};

static int borrowed_source_next(struct source *source, struct batch *batch, struct error *error)
{
    struct partial_order *order = ((struct borrowed_source *)source)->order;
    if (!order->sorter)
        return source_next(order->stage.input, batch, error);
    int status = sorter_next(order->sorter, batch, error);
    atomic_fetch_add_explicit(&source->run->done, batch->length, memory_order_relaxed);
    return status;
}

static void borrowed_source_destroy(struct source *source)
{
    free(source);
}

static int begin_order(struct partial_order *order, struct error *error)
{
    struct borrowed_source *borrowed = malloc(sizeof *borrowed);
    if (!borrowed)
        return fail_memory(error);
    *borrowed = (struct borrowed_source){.source = *order->stage.input, .order = order};
    borrowed->source.verifier = NULL;
    borrowed->source.next = borrowed_source_next;
    borrowed->source.destroy = borrowed_source_destroy;
    borrowed->source.traits |= SOURCE_ORDERED;
    order->ordered = match_events(&borrowed->source, error);
    /* With a sorter the input has ended, and so the definitions are final. */
    if (order->sorter)
        order->ordered = prefetch_events(order->ordered, error);
    return order->ordered ? 0 : -1;
}

int partial_order_start(struct partial_order *order, bool needs_all, struct error *error)
{
    if (order->stage.input->traits & SOURCE_ORDERED && !needs_all)
        return begin_order(order, error);
    struct run *run = order->stage.source.run;
    order->sorter = sorter_create(run, run_share(run, SHARE_SORTER), error);
    return order->sorter ? 0 : -1;
}

static int pull_unordered(struct partial_order *order, struct batch *batch, struct error *error)
{
    int status = source_next(order->stage.input, &order->in, error);
    if (status < 0)
        return -1;
    if (status == 0) {
        if (sorter_finish(order->sorter, error))
            return -1;
        run_begin_phase(order->stage.source.run, "sorting", sorter_size(order->sorter));
        return begin_order(order, error);
    }
    order->held.length = 0;
    if (order->in.length > 0 && order->take_unordered(order, &order->in, batch, &order->held, error))
        return -1;
    return sorter_add(order->sorter, &order->held, error);
}

int partial_order_next(struct source *source, struct batch *batch, struct error *error)
{
    struct partial_order *order = (struct partial_order *)source;
    if (order->drained)
        return 0;
    if (!order->ordered)
        return pull_unordered(order, batch, error) ? -1 : 1;
    int status = source_next(order->ordered, &order->in, error);
    if (status < 0)
        return -1;
    if (status > 0)
        return order->in.length > 0 && order->take_ordered(order, &order->in, batch, error) ? -1 : 1;
    order->drained = true;
    partial_order_release(order);
    return order->take_ordered(order, NULL, batch, error) ? -1 : 1;
}

void partial_order_release(struct partial_order *order)
{
    source_destroy(order->ordered);
    sorter_destroy(order->sorter);
    order->ordered = NULL;
    order->sorter = NULL;
    batch_release(&order->in);
    batch_release(&order->held);
}
