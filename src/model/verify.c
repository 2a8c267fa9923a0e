#include "model/verify.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"

/* These give what is wrong, or NULL. */

static const char *fault_of_field(const struct definitions *definitions, const struct field *field)
{
    if (field->channel - 1 >= definitions->channel_count)
        return "has a field of no defined channel";
    enum channel_kind kind = definitions->channels[field->channel].kind;
    if (kind == CHANNEL_STATE || kind == CHANNEL_LINK ||
        (field->type == FIELD_CHANGE && kind != CHANNEL_GAUGE) ||
        (field->type >= FIELD_VALUE && kind != CHANNEL_EVENT))
        return "has a field that does not suit its channel";
    if (magnitude_of(field->exponent) > DECIMAL_EXPONENT_LIMIT)
        return "has a field whose exponent is too large";
    if (field->type == FIELD_VALUE && ((uint64_t)field->number > definitions->value_count ||
                                       definitions->values[field->number].channel != field->channel))
        return "has a field with no value of its channel";
    return NULL;
}

static const char *fault_of_link(const struct definitions *definitions, const struct event *event)
{
    const struct link *link = event_link(event);
    uint32_t containers = definitions->container_count;
    if (link->peer > containers || link->peer_cpu > containers || link->owner > containers)
        return "refers to no defined container";
    if (link->communicator > definitions->communicator_count)
        return "has no defined communicator";
    return event->kind == EVENT_MESSAGE && !link->peer ? "has no receiver" : NULL;
}

static const char *fault_of_call(const struct definitions *definitions, const struct event *event)
{
    const struct collective *collective = event_collective(event);
    const struct request *request = event_request(event);
    bool is_request = event->kind == EVENT_REQUEST;
    uint32_t containers = definitions->container_count;
    if (is_request ? request->peer > containers
                   : collective->root > containers || collective->completer > containers)
        return "refers to no defined container";
    if ((is_request ? request->communicator : collective->communicator) > definitions->communicator_count)
        return "has no defined communicator";
    if (is_request)
        return request->id ? NULL : "has no id";
    int64_t room = TIME_LIMIT - event->time;
    bool fits = collective->delay >= 0 && collective->delay <= room && collective->duration >= NO_DURATION &&
                collective->duration <= room - collective->delay;
    return fits ? NULL : "lies outside its call";
}

static bool suits_channel(const struct definitions *definitions, const struct event *event)
{
    if (event->channel == 0)
        return !kind_has_channel(event->kind) || event->kind == EVENT_POINT;
    enum channel_kind kind = definitions->channels[event->channel].kind;
    if (event->kind <= EVENT_INTERVAL)
        return kind == CHANNEL_STATE;
    return kind == (event->kind == EVENT_POINT ? CHANNEL_EVENT : CHANNEL_LINK);
}

static const char *fault_of_event(const struct definitions *definitions, const struct event *event)
{
    if (event->container - 1 >= definitions->container_count || event->cpu > definitions->container_count)
        return "refers to no defined container";
    if (event->channel > definitions->channel_count || !suits_channel(definitions, event))
        return "has no channel of its kind";
    bool enters = event->kind == EVENT_PUSH || event->kind == EVENT_SET || event->kind == EVENT_INTERVAL;
    if ((enters || event->value) &&
        (event->value > definitions->value_count ||
         definitions->values[event->value].channel != event->channel || !event->channel))
        return "has no value of its channel";
    if (event->kind == EVENT_INTERVAL && *interval_end(event) < event->time)
        return "ends before it begins";
    int64_t first = -TIME_LIMIT;
    int64_t last = TIME_LIMIT;
    event_widen_span(event, &first, &last);
    if (first < -TIME_LIMIT || last > TIME_LIMIT)
        return "has a time beyond 146 years";
    const char *fault = event_is_link(event) ? fault_of_link(definitions, event) : NULL;
    if (event->kind >= EVENT_COLLECTIVE)
        fault = fault_of_call(definitions, event);
    for (size_t i = 0; !fault && i < event->field_count; i++)
        fault = fault_of_field(definitions, &event_fields(event)[i]);
    return fault;
}

static bool changes_gauge(const struct event *event)
{
    for (size_t i = 0; i < event->field_count; i++) {
        if (event_fields(event)[i].type == FIELD_CHANGE)
            return true;
    }
    return false;
}

static int refuse(const struct event *event, const char *fault, struct error *error)
{
    return fail(error, "the %s event at %" PRId64 " ns %s", event_kind_names[event->kind], event->time,
                fault);
}

static int verify_nesting(struct verifier *verifier, const struct event *event, struct error *error)
{
    struct state_stack *stack = NULL;
    if (event->kind == EVENT_PUSH || event->kind == EVENT_POP) {
        stack = open_states_find(&verifier->open_states, event, error);
        if (!stack)
            return -1;
    }
    bool misses_top = stack && event->kind == EVENT_POP &&
                      (stack->depth == 0 || stack->states[stack->depth - 1].value != event->value);
    if (misses_top || (event->kind >= EVENT_SET && event->kind <= EVENT_INTERVAL) || changes_gauge(event))
        return refuse(event, "breaks the stream's promise of sound stacks", error);
    return stack ? state_stack_follow(stack, event, error) : 0;
}

struct event *verify_events(struct verifier *verifier, const struct batch *batch, struct event *event,
                            struct error *error)
{
    for (; event; event = batch_after(batch, event)) {
        const char *fault = verifier->definitions ? fault_of_event(verifier->definitions, event) : NULL;
        if (!fault && (verifier->traits & SOURCE_ORDERED) && event->time < verifier->latest)
            fault = "breaks the stream's promise of order";
        if (UNLIKELY(fault)) {
            refuse(event, fault, error);
            return event;
        }
        if ((verifier->traits & SOURCE_NESTED) && verify_nesting(verifier, event, error))
            return event;
        verifier->latest = event->time;
    }
    return NULL;
}

int verify_end(const struct verifier *verifier, struct error *error)
{
    for (size_t i = 0; i < verifier->open_states.tracks.count; i++) {
        if (verifier->open_states.items[i].depth > 0)
            return fail(error, "a state is left open, which breaks the stream's promise of sound stacks");
    }
    return 0;
}

void verifier_release(struct verifier *verifier)
{
    open_states_release(&verifier->open_states);
}

#ifdef CHECKED_BUILD
void source_assert_traits(struct source *source, const struct batch *batch, int status)
{
    if (!source->verifier) {
        source->verifier = malloc(sizeof *source->verifier);
        if (source->verifier)
            *source->verifier = (struct verifier){.traits = source->traits, .latest = INT64_MIN};
    }
    struct verifier *verifier = source->verifier;
    if (!verifier || status < 0)
        return;
    struct error error;
    bool keeps_promises =
        status ? !verify_events(verifier, batch, batch_first(batch), &error) : !verify_end(verifier, &error);
    if (!keeps_promises)
        (void)fprintf(stderr, "%s\n", error.text);
    assert(keeps_promises);
}

void source_end_assertions(struct source *source)
{
    if (source->verifier)
        verifier_release(source->verifier);
    free(source->verifier);
}
#endif
