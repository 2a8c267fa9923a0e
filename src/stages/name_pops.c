#include "stages/name_pops.h"

#include "model/open_states.h"
#include "stages/stage.h"

struct namer {
    struct stage stage;
    struct open_states open_states;
};

static int namer_next(struct source *source, struct batch *batch, struct error *error)
{
    struct namer *namer = (struct namer *)source;
    int status = source_next(namer->stage.input, batch, error);
    if (status <= 0)
        return status;
    FOR_EACH_EVENT(event, batch)
    {
        if (!event_changes_stack(event))
            continue;
        struct state_stack *stack = open_states_find(&namer->open_states, event, error);
        if (!stack)
            return -1;
        if (event->kind == EVENT_POP && !event->value && stack->depth > 0) {
            event->value = stack->states[stack->depth - 1].value;
            event->flags |= EVENT_ENDS_TOP;
        }
        if (state_stack_follow(stack, event, error))
            return -1;
    }
    return 1;
}

static void namer_release(struct stage *stage)
{
    open_states_release(&((struct namer *)stage)->open_states);
}

struct source *name_pops(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct namer), namer_next, namer_release, 0};
    return stage_create(&class, input, error);
}
