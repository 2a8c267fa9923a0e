/* Presents events to the criterion. */
#include "base/number.h"
#include "edit/filter/state.h"

static int64_t difference(int64_t later, int64_t earlier)
{
    return (int64_t)((uint64_t)later - (uint64_t)earlier);
}

static struct subject subject_of(const struct filter *filter, const struct event *event, uint32_t channel,
                                 uint32_t value)
{
    const struct definitions *definitions = filter_definitions(filter);
    return (struct subject){
        .definitions = definitions,
        .kind = channel ? definitions->channels[channel].kind : CHANNEL_EVENT,
        .container = event->container,
        .channel = channel,
        .value = value,
        .time = difference(event->time, filter->whole->origin),
        .has_number = definitions->values[value].number != NO_NUMBER,
        .number = definitions->values[value].number,
    };
}

static int evaluate_subject(struct filter *filter, const struct subject *subject)
{
    return filter->criterion->holds(filter->criterion, subject, filter->error);
}

int evaluate_event(struct filter *filter, const struct event *event)
{
    struct subject subject = subject_of(filter, event, event->channel, event->value);
    if (event_is_link(event)) {
        /* A receive is evaluated as the message that it belongs to, as far as it knows. */
        const struct link *link = event_link(event);
        subject.link = link;
        subject.peer = link->peer;
        subject.has_duration = event->kind == EVENT_MESSAGE || event->flags & EVENT_PAIRED;
        if (event->kind == EVENT_MESSAGE)
            subject.duration = difference(link->arrival.physical, link->physical);
        if (event->kind == EVENT_RECEIVE && link->peer) {
            subject.container = link->peer;
            subject.peer = event->container;
        }
        if (event->kind == EVENT_RECEIVE && event->flags & EVENT_PAIRED) {
            subject.time = difference(link->departure.logical, filter->whole->origin);
            subject.duration = difference(link->physical, link->departure.physical);
        }
    } else if (event->kind == EVENT_REQUEST) {
        subject.kind = CHANNEL_LINK;
    } else if (event->kind == EVENT_INTERVAL) {
        subject.has_duration = true;
        subject.duration = difference(*interval_end(event), event->time);
    } else if (event->kind == EVENT_POINT && event->channel && !event->value) {
        subject.has_number = !(event->flags & EVENT_UNSIGNED);
        subject.number = *point_number(event);
    }
    return evaluate_subject(filter, &subject);
}

int evaluate_state(struct filter *filter, const struct event *entry, int64_t end)
{
    struct subject subject = subject_of(filter, entry, entry->channel, entry->value);
    subject.has_duration = true;
    subject.duration = end > entry->time ? difference(end, entry->time) : 0;
    return evaluate_subject(filter, &subject);
}

int evaluate_field(struct filter *filter, const struct event *event, const struct field *field)
{
    uint32_t value = field->type == FIELD_VALUE ? (uint32_t)field->number : 0;
    struct subject subject = subject_of(filter, event, field->channel, value);
    if (field->type == FIELD_TEXT)
        subject.text = field_text(event, field);
    else if (field->type == FIELD_NUMBER)
        subject.has_number =
            decimal_to_integer((struct decimal){field->number, field->exponent}, 0, &subject.number);
    return evaluate_subject(filter, &subject);
}
