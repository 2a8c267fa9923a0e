#include "stages/intervals.h"

#include "model/latest_readings.h"
#include "model/open_states.h"
#include "spill/backlog.h"
#include "stages/stage.h"

struct joiner {
    struct stage stage;
    struct batch in;
    struct backlog backlog;  /* an interval's end is a hole until its pop comes */
    struct open_states open; /* a state's mark is the address of that hole */
};

static struct event *add_like(struct batch *out, enum event_kind kind, const struct event *step,
                              bool with_fields)
{
    struct event *event = batch_add(out, kind, step->time, step->container);
    if (!event)
        return NULL;
    event->cpu = step->cpu;
    return with_fields ? batch_attach(out, event, event_fields(step), step->field_count, event_texts(step))
                       : event;
}

static int join_step(struct joiner *joiner, const struct event *step, struct error *error)
{
    struct batch *out = &joiner->backlog.open.batch;
    struct state_stack *stack = open_states_find(&joiner->open, step, error);
    if (!stack)
        return -1;
    bool parts_fields =
        step->field_count &&
        (step->kind == EVENT_POP || event_reads(joiner->stage.source.definitions, step, CHANNEL_COUNTER));
    if (parts_fields && !add_like(out, EVENT_POINT, step, true))
        return fail_memory(error);
    if (step->kind == EVENT_POP)
        return backlog_fill(&joiner->backlog, stack->states[--stack->depth].mark, &step->time,
                            sizeof step->time, error);

    struct event *interval = add_like(out, EVENT_INTERVAL, step, step->field_count && !parts_fields);
    if (!interval)
        return fail_memory(error);
    interval->channel = step->channel;
    interval->value = step->value;
    interval->flags = step->flags;
    return state_stack_push(stack, step, backlog_open_hole(&joiner->backlog, interval_end(interval)), error);
}

static int joiner_next(struct source *source, struct batch *batch, struct error *error)
{
    struct joiner *joiner = (struct joiner *)source;
    int status = backlog_take(&joiner->backlog, batch, error);
    if (status)
        return status;
    status = source_next(joiner->stage.input, &joiner->in, error);
    if (status <= 0)
        return status;
    FOR_EACH_EVENT(event, &joiner->in)
    {
        if (event_changes_stack(event) ? join_step(joiner, event, error)
                                       : batch_put(&joiner->backlog.open.batch, event, error))
            return -1;
    }
    return backlog_push(&joiner->backlog, error) ? -1 : 1;
}

static void joiner_release(struct stage *stage)
{
    struct joiner *joiner = (struct joiner *)stage;
    batch_release(&joiner->in);
    backlog_release(&joiner->backlog);
    open_states_release(&joiner->open);
}

struct source *join_intervals(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct joiner), joiner_next, joiner_release, 0};
    struct joiner *joiner = stage_create(&class, input, error);
    if (!joiner)
        return NULL;
    struct source *source = &joiner->stage.source;
    joiner->backlog = (struct backlog){.run = source->run, .memory = run_share(source->run, SHARE_BACKLOG)};
    source->traits &= ~(unsigned)(SOURCE_NESTED | SOURCE_ORDERED);
    return source;
}
