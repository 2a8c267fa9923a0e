#include "stages/detour.h"

#include <stdlib.h>

#include "stages/match.h"
#include "stages/prefetch.h"

/* Lends the detour's input or its sorter to the matching stage. */
struct loan {
    struct source source;
    struct detour *detour;
};

static int loan_next(struct source *source, struct batch *batch, struct error *error)
{
    struct detour *detour = ((struct loan *)source)->detour;
    if (!detour->sorter)
        return source_next(detour->stage.input, batch, error);
    int status = sorter_next(detour->sorter, batch, error);
    atomic_fetch_add_explicit(&source->run->done, batch->length, memory_order_relaxed);
    return status;
}

static void loan_destroy(struct source *source)
{
    free(source);
}

static int begin_order(struct detour *detour, struct error *error)
{
    struct loan *loan = malloc(sizeof *loan);
    if (!loan)
        return fail_memory(error);
    *loan = (struct loan){.source = *detour->stage.input, .detour = detour};
    loan->source.next = loan_next;
    loan->source.destroy = loan_destroy;
    loan->source.traits |= SOURCE_ORDERED;
    detour->ordered = match_events(&loan->source, error);
    /* With a sorter the input has ended, and so the definitions are final. */
    if (detour->sorter)
        detour->ordered = prefetch_events(detour->ordered, error);
    return detour->ordered ? 0 : -1;
}

int detour_start(struct detour *detour, bool needs_all, struct error *error)
{
    if (detour->stage.input->traits & SOURCE_ORDERED && !needs_all)
        return begin_order(detour, error);
    struct run *run = detour->stage.source.run;
    detour->sorter = sorter_create(run, run->memory / 8 * 3, error);
    return detour->sorter ? 0 : -1;
}

static int divide_next(struct detour *detour, struct batch *batch, struct error *error)
{
    int status = source_next(detour->stage.input, &detour->in, error);
    if (status < 0)
        return -1;
    if (status == 0) {
        if (sorter_finish(detour->sorter, error))
            return -1;
        run_begin_phase(detour->stage.source.run, "sorting", sorter_size(detour->sorter));
        return begin_order(detour, error);
    }
    detour->held.length = 0;
    if (detour->in.length > 0 && detour->divide(detour, &detour->in, batch, &detour->held, error))
        return -1;
    return sorter_add(detour->sorter, &detour->held, error);
}

int detour_next(struct source *source, struct batch *batch, struct error *error)
{
    struct detour *detour = (struct detour *)source;
    if (detour->drained)
        return 0;
    if (!detour->ordered)
        return divide_next(detour, batch, error) ? -1 : 1;
    int status = source_next(detour->ordered, &detour->in, error);
    if (status < 0)
        return -1;
    if (status > 0)
        return detour->in.length > 0 && detour->proceed(detour, &detour->in, batch, error) ? -1 : 1;
    detour->drained = true;
    detour_release(detour);
    return detour->proceed(detour, NULL, batch, error) ? -1 : 1;
}

void detour_release(struct detour *detour)
{
    source_destroy(detour->ordered);
    sorter_destroy(detour->sorter);
    detour->ordered = NULL;
    detour->sorter = NULL;
    batch_release(&detour->in);
    batch_release(&detour->held);
}
