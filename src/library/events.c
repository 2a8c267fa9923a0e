#include "base/number.h"
#include "library/trace.h"
#include "model/spell.h"

static const struct event *inner(const tv_event *event)
{
    return (const struct event *)event;
}

enum tv_kind tv_event_kind(const tv_event *event)
{
    /* Sets and resets have become pushes and pops. */
    static const enum tv_kind kinds[EVENT_KIND_COUNT] = {
        [EVENT_CREATE] = TV_CREATE,     [EVENT_DESTROY] = TV_DESTROY,       [EVENT_PUSH] = TV_PUSH,
        [EVENT_POP] = TV_POP,           [EVENT_POINT] = TV_POINT,           [EVENT_SAMPLE] = TV_SAMPLE,
        [EVENT_SEND] = TV_SEND,         [EVENT_RECEIVE] = TV_RECEIVE,       [EVENT_MESSAGE] = TV_MESSAGE,
        [EVENT_INTERVAL] = TV_INTERVAL, [EVENT_COLLECTIVE] = TV_COLLECTIVE,
    };
    return kinds[inner(event)->kind];
}

int64_t tv_event_time(const tv_event *event)
{
    return inner(event)->time;
}

int64_t tv_event_end(const tv_event *event)
{
    return inner(event)->kind == EVENT_INTERVAL ? *interval_end(inner(event)) : inner(event)->time;
}

uint32_t tv_event_container(const tv_event *event)
{
    return inner(event)->container;
}

uint32_t tv_event_channel(const tv_event *event)
{
    return inner(event)->channel;
}

uint32_t tv_event_value(const tv_event *event)
{
    return inner(event)->value;
}

int64_t tv_event_number(const tv_event *event)
{
    return inner(event)->kind == EVENT_POINT && !inner(event)->value ? *point_number(inner(event)) : 0;
}

static const struct link *link_or_blank(const tv_event *event)
{
    static const struct link blank;
    return event_is_link(inner(event)) ? event_link(inner(event)) : &blank;
}

uint32_t tv_message_peer(const tv_event *event)
{
    return link_or_blank(event)->peer;
}

int64_t tv_message_size(const tv_event *event)
{
    return link_or_blank(event)->size;
}

int64_t tv_message_tag(const tv_event *event)
{
    return link_or_blank(event)->tag;
}

int64_t tv_message_arrival(const tv_event *event)
{
    return inner(event)->kind == EVENT_MESSAGE ? event_link(inner(event))->arrival.physical : 0;
}

static const struct collective *collective_or_blank(const tv_event *event)
{
    static const struct collective blank;
    return inner(event)->kind == EVENT_COLLECTIVE ? event_collective(inner(event)) : &blank;
}

uint32_t tv_event_communicator(const tv_event *event)
{
    return event_is_link(inner(event)) ? event_link(inner(event))->communicator
                                       : collective_or_blank(event)->communicator;
}

const char *tv_collective_operation(const tv_event *event)
{
    enum collective_operation operation = collective_or_blank(event)->operation;
    return inner(event)->kind == EVENT_COLLECTIVE ? collective_operation_names[operation] : NULL;
}

uint64_t tv_collective_instance(const tv_event *event)
{
    return collective_or_blank(event)->instance;
}

uint32_t tv_collective_root(const tv_event *event)
{
    return collective_or_blank(event)->root;
}

int64_t tv_collective_sent(const tv_event *event)
{
    return collective_or_blank(event)->sent;
}

int64_t tv_collective_received(const tv_event *event)
{
    return collective_or_blank(event)->received;
}

static const struct field *field_at(const tv_event *event, size_t index)
{
    return index < inner(event)->field_count ? &event_fields(inner(event))[index] : NULL;
}

uint32_t tv_field_channel(const tv_event *event, size_t index)
{
    const struct field *field = field_at(event, index);
    return field ? field->channel : 0;
}

double tv_field_number(const tv_trace *trace, const tv_event *event, size_t index)
{
    const struct field *field = field_at(event, index);
    if (!field || !field_is_number(field))
        return 0;
    return decimal_to_double(field_amount(trace->source->definitions, field));
}

const char *tv_field_text(tv_trace *trace, const tv_event *event, size_t index)
{
    const struct field *field = field_at(event, index);
    if (!field)
        return NULL;
    struct spelling spelling;
    spell_field(&spelling, trace->source->definitions, inner(event), field);
    trace->field.length = 0;
    buffer_append(&trace->field, spelling.text.bytes, spelling.text.length);
    return trace_hand_out(trace, &trace->field);
}
