/* Finds how long each state lasts, and marks its entry if it meets the criterion. Events come in order. */
#include "edit/filter/state.h"

static int end_state(struct filter *filter, const struct open_state *state, int64_t time)
{
    struct event spare;
    struct event *entry = backlog_reach(&filter->backlog, state->mark, &spare, sizeof spare, filter->error);
    if (!entry)
        return -1;
    int64_t container_end = lifetimes_end(&filter->lifetimes, filter_definitions(filter), entry->container);
    int verdict = evaluate_state(filter, entry, time < container_end ? time : container_end);
    if (verdict < 0)
        return -1;
    entry->is_marked = verdict;
    return backlog_fill(&filter->backlog, state->mark, entry, sizeof *entry, filter->error);
}

static int end_states(struct filter *filter, struct state_stack *stack, int64_t time)
{
    while (stack->depth > 0) {
        if (end_state(filter, &stack->states[--stack->depth], time))
            return -1;
    }
    return 0;
}

static int time_state(struct filter *filter, struct event *event)
{
    struct state_stack *stack = open_states_find(&filter->timed_states, event, filter->error);
    if (!stack)
        return -1;
    if (event->kind == EVENT_POP) {
        struct open_state *state = state_stack_ended_by(stack, event);
        if (!state)
            return 0;
        int status = end_state(filter, state, event->time);
        state_stack_remove(stack, state);
        return status;
    }
    if (event->kind != EVENT_PUSH && end_states(filter, stack, event->time))
        return -1;
    if (event->kind == EVENT_RESET)
        return 0;
    return state_stack_push(stack, event, backlog_open_hole(&filter->backlog, event), filter->error);
}

int timing_add(struct filter *filter, struct batch *batch)
{
    struct batch *open = &filter->backlog.open.batch;
    batch_swap(batch, open);
    FOR_EACH_EVENT(event, open)
    {
        if (event_changes_stack(event) && time_state(filter, event))
            return -1;
        if (event->kind == EVENT_DESTROY && lifetimes_follow(&filter->lifetimes, event, filter->error))
            return -1;
    }
    return backlog_push(&filter->backlog, filter->error);
}

int timing_finish(struct filter *filter)
{
    for (size_t i = 0; i < filter->timed_states.tracks.count; i++) {
        if (end_states(filter, &filter->timed_states.items[i], filter->whole->last))
            return -1;
    }
    return 0;
}
