#include "stages/order.h"

#include "stages/intake.h"
#include "stages/stage.h"

struct order {
    struct stage stage;
    struct sorter *sorter;
};

static int read_input(struct order *order, struct error *error)
{
    struct run *run = order->stage.source.run;
    order->sorter = sorter_create(run, run_share(run, SHARE_SORTER), error);
    if (!order->sorter || take_into_sorter(order->stage.input, order->sorter, error) ||
        sorter_finish(order->sorter, error))
        return -1;
    run_begin_phase(run, "sorting", sorter_size(order->sorter));
    return 0;
}

static int order_next(struct source *source, struct batch *batch, struct error *error)
{
    struct order *order = (struct order *)source;
    if (!order->sorter && read_input(order, error))
        return -1;
    int status = sorter_next(order->sorter, batch, error);
    atomic_fetch_add_explicit(&source->run->done, batch->length, memory_order_relaxed);
    return status;
}

static void order_release(struct stage *stage)
{
    sorter_destroy(((struct order *)stage)->sorter);
}

static const struct stage_class order_class = {sizeof(struct order), order_next, order_release,
                                               SOURCE_ORDERED};

struct source *order_events(struct source *input, struct error *error)
{
    if (input && input->traits & SOURCE_ORDERED)
        return input;
    return stage_create(&order_class, input, error);
}

struct source *order_events_now(struct source *input, struct error *error)
{
    struct source *source = stage_create(&order_class, input, error);
    if (source && read_input((struct order *)source, error)) {
        source_destroy(source);
        return NULL;
    }
    return source;
}
