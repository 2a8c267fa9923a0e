#include "formats/paraver/selection.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/split.h"
#include "formats/paraver/extrae.h"

bool range_parse(struct text text, struct range *range)
{
    struct text high = text;
    struct text low = text_take_until(&high, '-');
    return parse_integer(text_trim(low), &range->low) &&
           parse_integer(text_trim(low.length < text.length ? high : low), &range->high) &&
           range->low <= range->high;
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
        if (range_holds(rule->types, type) && (rule->value == NO_NUMBER || rule->value == value))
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
    unsigned aspects = ASPECT_CHANNEL | ASPECT_VALUE | ASPECT_LINK |
                       (selection->least_state_duration > 0 ? ASPECT_DURATION : 0);
    for (size_t i = 0; i < selection->rule_count; i++)
        aspects |= selection->rules[i].least_duration > 0 ? ASPECT_DURATION : 0;
    selection->criterion.aspects = aspects;
    return &selection->criterion;
}
