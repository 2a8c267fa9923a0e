#include "formats/otf2/writer/fields.h"

#include "model/spell.h"

/* libotf2's own limit. */
enum { ATTRIBUTE_LIMIT = 1024 };

/* Modulo 2^64. */
static uint64_t integer_of(const struct field *field)
{
    int64_t integer = field->number;
    if (field->exponent != 0)
        (void)decimal_to_integer(field_decimal(field), 0, &integer);
    return (uint64_t)integer;
}

struct readings {
    uint32_t channels[UINT8_MAX];
    OTF2_Type types[UINT8_MAX];
    OTF2_MetricValue values[UINT8_MAX];
    uint8_t count;
};

static void add_reading(struct pen *pen, struct readings *readings, uint32_t channel,
                        const struct total *total)
{
    OTF2_Type type = metric_type(pen->lexicon, channel);
    if (type == OTF2_TYPE_DOUBLE)
        readings->values[readings->count].floating_point = decimal_to_double(total->real);
    else
        readings->values[readings->count].unsigned_int = total->integer;
    readings->types[readings->count] = type;
    readings->channels[readings->count++] = channel;
}

static bool has_room(const struct readings *readings, uint32_t channel)
{
    for (size_t i = 0; i < readings->count; i++) {
        if (readings->channels[i] == channel)
            return false;
    }
    return readings->count < UINT8_MAX;
}

static void flush_readings(struct pen *pen, struct readings *readings)
{
    if (readings->count == 0)
        return;
    OTF2_MetricRef class = class_of(pen->lexicon, readings->channels, readings->count);
    RECORD(pen, Metric, class, readings->count, readings->types, readings->values);
    readings->count = 0;
}

static void take_reading(struct pen *pen, struct total *total, const struct field *field, bool is_counter)
{
    if (!is_counter || total->row != pen->row + 1)
        *total = (struct total){.row = pen->row + 1};
    if (metric_type(pen->lexicon, field->channel) == OTF2_TYPE_DOUBLE)
        total->real = decimal_add(total->real, field_decimal(field));
    else
        total->integer += integer_of(field);
}

void write_readings(struct pen *pen, struct total *totals, const struct event *event)
{
    const struct field *fields = event_fields(event);
    struct readings readings;
    struct readings baselines;
    readings.count = baselines.count = 0;
    for (size_t i = 0; i < event->field_count; i++) {
        uint32_t channel = fields[i].channel;
        if (!is_reading(pen, &fields[i]))
            continue;
        if (!has_room(&readings, channel)) {
            flush_readings(pen, &baselines);
            flush_readings(pen, &readings);
        }
        bool is_counter = pen->lexicon->definitions->channels[channel].kind == CHANNEL_COUNTER;
        /* Readers take a counter's first reading for a baseline, so it must count nothing. */
        if (is_counter && totals[channel].row != pen->row + 1 && fields[i].number != 0)
            add_reading(pen, &baselines, channel, &(struct total){0});
        take_reading(pen, &totals[channel], &fields[i], is_counter);
        add_reading(pen, &readings, channel, &totals[channel]);
    }
    flush_readings(pen, &baselines);
    flush_readings(pen, &readings);
}

struct typed_value {
    OTF2_Type type;
    OTF2_AttributeValue value;
    struct decimal real; /* for a double */
};

static struct typed_value text_value(struct pen *pen, struct text text)
{
    return (struct typed_value){.type = OTF2_TYPE_STRING,
                                .value.stringRef = string_of_text(pen->lexicon, text)};
}

static struct typed_value value_of(struct pen *pen, const struct event *event, const struct field *field)
{
    const struct definitions *definitions = pen->lexicon->definitions;
    const struct channel *channel = &definitions->channels[field->channel];
    if (field->type == FIELD_TEXT)
        return text_value(pen, field_text(event, field));
    if (field->type == FIELD_VALUE)
        return text_value(pen, text_of(definitions->values[field->number].label));
    if (field->type == FIELD_UNSIGNED)
        return (struct typed_value){.type = OTF2_TYPE_UINT64, .value.uint64 = (uint64_t)field->number};
    if (channel->flags & CHANNEL_COMMUNICATORS && field->number > 0 &&
        field->number <= definitions->communicator_count)
        return text_value(pen, text_of(definitions->communicators[field->number].name));

    struct decimal real = field_decimal(field);
    real.exponent -= channel->precision > 0 ? channel->precision : 0;
    int64_t integer = 0;
    if (decimal_reduce(real).exponent >= 0 && decimal_to_integer(real, 0, &integer))
        return (struct typed_value){.type = OTF2_TYPE_INT64, .value.int64 = integer};
    return (struct typed_value){OTF2_TYPE_DOUBLE, {.float64 = decimal_to_double(real)}, real};
}

void add_attribute(struct pen *pen, const struct event *event, const struct field *field)
{
    struct typed_value typed = value_of(pen, event, field);
    OTF2_AttributeRef attribute = attribute_of(pen->lexicon, field->channel, typed.type);
    if (OTF2_AttributeList_GetNumberOfElements(pen->attributes) >= ATTRIBUTE_LIMIT ||
        OTF2_AttributeList_TestAttributeByID(pen->attributes, attribute))
        pen_omit(pen, OMITTED_FIELDS);
    else
        check_call(pen->lexicon,
                   OTF2_AttributeList_AddAttribute(pen->attributes, attribute, typed.type, typed.value));
}

/* No parameter is a real number, so that becomes text. */
void write_parameter(struct pen *pen, const struct event *event, const struct field *field)
{
    struct lexicon *lexicon = pen->lexicon;
    struct typed_value typed = value_of(pen, event, field);
    if (typed.type == OTF2_TYPE_DOUBLE) {
        char digits[NUMBER_ROOM];
        typed = text_value(pen, (struct text){digits, (size_t)(print_decimal(digits, typed.real) - digits)});
    }
    if (typed.type == OTF2_TYPE_STRING)
        RECORD(pen, ParameterString, parameter_of(lexicon, field->channel, OTF2_PARAMETER_TYPE_STRING),
               typed.value.stringRef);
    else if (typed.type == OTF2_TYPE_UINT64)
        RECORD(pen, ParameterUnsignedInt, parameter_of(lexicon, field->channel, OTF2_PARAMETER_TYPE_UINT64),
               typed.value.uint64);
    else
        RECORD(pen, ParameterInt, parameter_of(lexicon, field->channel, OTF2_PARAMETER_TYPE_INT64),
               typed.value.int64);
}
