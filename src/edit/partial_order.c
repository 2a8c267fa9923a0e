#include "edit/partial_order.h"

#include <stdlib.h>

#include "stages/match.h"
#include "stages/prefetch.h"

/* Lends the partial_order's input or its sorter to the matching stage. */
struct loan {
    struct source source;
    struct partial_order *partial_order;
};

static int loan_next(struct source *source, struct batch *batch, struct error *error)
{
    struct partial_order *partial_order = ((struct loan *)source)->partial_order;
    if (!partial_order->sorter)
        return source_next(partial_order->stage.input, batch, error);
    int status = sorter_next(partial_order->sorter, batch, error);
    atomic_fetch_add_explicit(&source->run->done, batch->length, memory_order_relaxed);
    return status;
}

static void loan_destroy(struct source *source)
{
    free(source);
}

static int begin_order(struct partial_order *partial_order, struct error *error)
{
    struct loan *loan = malloc(sizeof *loan);
    if (!loan)
        return fail_memory(error);
    *loan = (struct loan){.source = *partial_order->stage.input, .partial_order = partial_order};
    loan->source.next = loan_next;
    loan->source.destroy = loan_destroy;
    loan->source.traits |= SOURCE_ORDERED;
    partial_order->ordered = match_events(&loan->source, error);
    /* With a sorter the input has ended, and so the definitions are final. */
    if (partial_order->sorter)
        partial_order->ordered = prefetch_events(partial_order->ordered, error);
    return partial_order->ordered ? 0 : -1;
}

int partial_order_start(struct partial_order *partial_order, bool needs_all, struct error *error)
{
    if (partial_order->stage.input->traits & SOURCE_ORDERED && !needs_all)
        return begin_order(partial_order, error);
    struct run *run = partial_order->stage.source.run;
    partial_order->sorter = sorter_create(run, run->memory / 8 * 3, error);
    return partial_order->sorter ? 0 : -1;
}

static int divide_next(struct partial_order *partial_order, struct batch *batch, struct error *error)
{
    int status = source_next(partial_order->stage.input, &partial_order->in, error);
    if (status < 0)
        return -1;
    if (status == 0) {
        if (sorter_finish(partial_order->sorter, error))
            return -1;
        run_begin_phase(partial_order->stage.source.run, "sorting", sorter_size(partial_order->sorter));
        return begin_order(partial_order, error);
    }
    partial_order->held.length = 0;
    if (partial_order->in.length > 0 &&
        partial_order->divide(partial_order, &partial_order->in, batch, &partial_order->held, error))
        return -1;
    return sorter_add(partial_order->sorter, &partial_order->held, error);
}

int partial_order_next(struct source *source, struct batch *batch, struct error *error)
{
    struct partial_order *partial_order = (struct partial_order *)source;
    if (partial_order->drained)
        return 0;
    if (!partial_order->ordered)
        return divide_next(partial_order, batch, error) ? -1 : 1;
    int status = source_next(partial_order->ordered, &partial_order->in, error);
    if (status < 0)
        return -1;
    if (status > 0)
        return partial_order->in.length > 0 &&
                       partial_order->proceed(partial_order, &partial_order->in, batch, error)
                   ? -1
                   : 1;
    partial_order->drained = true;
    partial_order_release(partial_order);
    return partial_order->proceed(partial_order, NULL, batch, error) ? -1 : 1;
}

void partial_order_release(struct partial_order *partial_order)
{
    source_destroy(partial_order->ordered);
    sorter_destroy(partial_order->sorter);
    partial_order->ordered = NULL;
    partial_order->sorter = NULL;
    batch_release(&partial_order->in);
    batch_release(&partial_order->held);
}
