#include "formats/paraver/selection.h"

#include <stdlib.h>

#include "formats/paraver/extrae.h"

static bool is_in(struct range range, int64_t number)
{
    return number >= range.low && number <= range.high;
}

/* Paraver counts tasks from 1, and MPI counts ranks from 0. */
static bool is_in_tasks(const struct selection *selection, const struct definitions *definitions, uint32_t id)
{
    while (id && definitions->containers[id].role != ROLE_PROCESS)
        id = definitions->containers[id].parent;
    const struct container *process = &definitions->containers[id];
    if (process->number < 0 || process->number == INT64_MAX)
        return false;
    for (size_t i = 0; i < selection->task_count; i++) {
        if (is_in(selection->tasks[i], process->number + !(process->flags & CONTAINER_PLACED)))
            return true;
    }
    return false;
}

static bool lasts(const struct subject *subject, int64_t least)
{
    return !subject->has_duration || subject->duration >= least;
}

static bool selects_event(const struct selection *selection, const struct subject *subject)
{
    if (selection->discards_events || selection->rule_count == 0)
        return !selection->discards_events;
    const struct channel *channel = &subject->definitions->channels[subject->channel];
    int64_t type = extrae_type_wanted(channel);
    int64_t value = subject->has_number ? subject->number : NO_NUMBER;
    const struct value *state = &subject->definitions->values[subject->value];
    if (channel->kind == CHANNEL_STATE && !(channel->flags & CHANNEL_CODED) &&
        state->paradigm == PARADIGM_MPI) {
        struct extrae_call call = extrae_mpi_call(state->operation);
        type = call.type;
        value = call.value;
    }
    for (const struct type_rule *rule = selection->rules; rule < selection->rules + selection->rule_count;
         rule++) {
        if (is_in(rule->types, type) && (rule->value == NO_NUMBER || rule->value == value))
            return !selection->rules_discard && lasts(subject, rule->least_duration);
    }
    return selection->rules_discard;
}

/* The states of other formats become both records and events. A list of types makes them events. */
static bool is_state(const struct selection *selection, const struct subject *subject)
{
    unsigned flags = subject->definitions->channels[subject->channel].flags;
    if (flags & CHANNEL_CODED)
        return flags & CHANNEL_ACTIVITIES;
    return subject->kind == CHANNEL_STATE && (selection->rule_count == 0 || selection->discards_events);
}

static int selection_holds(struct criterion *criterion, const struct subject *subject, struct error *error)
{
    (void)error;
    const struct selection *selection = (const struct selection *)criterion;
    if (selection->task_count > 0)
        return is_in_tasks(selection, subject->definitions, subject->container) &&
               (!subject->peer || is_in_tasks(selection, subject->definitions, subject->peer));
    if (subject->link)
        return !selection->discards_messages &&
               (selection->least_size <= 0 || subject->link->size >= selection->least_size);
    if (!is_state(selection, subject))
        return selects_event(selection, subject);
    const char *label = subject->definitions->values[subject->value].label;
    return !selection->discards_states && lasts(subject, selection->least_state_duration) &&
           (selection->states.count == 0 || names_find(&selection->states, 0, text_of(label)));
}

static void selection_destroy(struct criterion *criterion)
{
    struct selection *selection = (struct selection *)criterion;
    names_release(&selection->states);
    free(selection->rules);
    free(selection->tasks);
    free(selection);
}

struct selection *selection_create(struct error *error)
{
    struct selection *selection = calloc(1, sizeof *selection);
    if (selection)
        selection->criterion = (struct criterion){.holds = selection_holds, .destroy = selection_destroy};
    else
        fail_memory(error);
    return selection;
}

struct criterion *selection_finish(struct selection *selection)
{
    unsigned aspects = ASPECT_CONTAINER | ASPECT_LINK;
    if (selection->task_count == 0)
        aspects = ASPECT_CHANNEL | ASPECT_VALUE | ASPECT_LINK |
                  (selection->least_state_duration > 0 ? ASPECT_DURATION : 0);
    for (size_t i = 0; i < selection->rule_count; i++)
        aspects |= selection->rules[i].least_duration > 0 ? ASPECT_DURATION : 0;
    selection->criterion.aspects = aspects;
    return &selection->criterion;
}
