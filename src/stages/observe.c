#include "stages/observe.h"

#include "stages/stage.h"

struct observation {
    struct stage stage;
    observer *observe;
    void *context;
};

static int observation_next(struct source *source, struct batch *batch, struct error *error)
{
    struct observation *observation = (struct observation *)source;
    int status = source_next(observation->stage.input, batch, error);
    return status > 0 && observation->observe(observation->context, batch, error) ? -1 : status;
}

struct source *observe_events(struct source *input, observer *observe, void *context, struct error *error)
{
    static const struct stage_class class = {.size = sizeof(struct observation), .next = observation_next};
    struct observation *observation = stage_create(&class, input, error);
    if (!observation)
        return NULL;
    observation->observe = observe;
    observation->context = context;
    return &observation->stage.source;
}

int consume_events(struct source *source, observer *observe, void *context, struct error *error)
{
    struct batch batch = {0};
    int status = source ? 1 : -1;
    while (status > 0) {
        status = source_next(source, &batch, error);
        if (status > 0 && observe(context, &batch, error))
            status = -1;
    }
    batch_release(&batch);
    return status;
}
