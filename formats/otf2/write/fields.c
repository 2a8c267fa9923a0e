#include "formats/otf2/write/fields.h"

#include "model/spell.h"

/* libotf2's own limit. */
enum { ATTRIBUTE_LIMIT = 1024 };

struct readings {
    uint32_t channels[UINT8_MAX];
    OTF2_Type types[UINT8_MAX];
    OTF2_MetricValue values[UINT8_MAX];
    uint8_t count;
};

static void add_reading(struct location_writer *location, struct readings *readings, uint32_t channel,
                        const struct total *total)
{
    OTF2_Type type = metric_type(location->global_defs, channel);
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

static void flush_readings(struct location_writer *location, struct readings *readings)
{
    if (readings->count == 0)
        return;
    OTF2_MetricRef class = class_of(location->global_defs, readings->channels, readings->count);
    RECORD(location, Metric, class, readings->count, readings->types, readings->values);
    readings->count = 0;
}

void write_readings(struct location_writer *location, struct total *totals, const struct event *event)
{
    const struct field *fields = event_fields(event);
    struct readings readings;
    struct readings baselines;
    readings.count = baselines.count = 0;
    for (size_t i = 0; i < event->field_count; i++) {
        const struct field *field = &fields[i];
        uint32_t channel = field->channel;
        struct total *total = &totals[channel];
        if (!is_reading(location, field))
            continue;
        if (field_is_wrapped(location->global_defs->definitions, field)) {
            location_omit(location, OMITTED_WRAPPED);
            continue;
        }
        if (!has_room(&readings, channel)) {
            flush_readings(location, &baselines);
            flush_readings(location, &readings);
        }
        bool is_counter = location->global_defs->definitions->channels[channel].kind == CHANNEL_COUNTER;
        /* Readers take a counter's first reading for a baseline, so it must count nothing. */
        if (is_counter && total->row != location->row + 1 && field->number != 0)
            add_reading(location, &baselines, channel, &(struct total){0});
        if (!is_counter || total->row != location->row + 1)
            *total = (struct total){.row = location->row + 1};
        if (metric_type(location->global_defs, channel) == OTF2_TYPE_DOUBLE) {
            total->real = decimal_add(total->real, field_decimal(field));
        } else {
            int64_t integer = field->number;
            if (field->exponent != 0)
                (void)decimal_to_integer(field_decimal(field), 0, &integer);
            total->integer += (uint64_t)integer; /* modulo 2^64 */
        }
        add_reading(location, &readings, channel, total);
    }
    flush_readings(location, &baselines);
    flush_readings(location, &readings);
}

struct typed_value {
    OTF2_Type type;
    OTF2_AttributeValue value;
    struct decimal real; /* for a double */
};

static struct typed_value text_value(struct location_writer *location, struct text text)
{
    return (struct typed_value){.type = OTF2_TYPE_STRING,
                                .value.stringRef = string_of_text(location->global_defs, text)};
}

static struct typed_value value_of(struct location_writer *location, const struct event *event,
                                   const struct field *field)
{
    const struct definitions *definitions = location->global_defs->definitions;
    const struct channel *channel = &definitions->channels[field->channel];
    if (field->type == FIELD_TEXT)
        return text_value(location, field_text(event, field));
    if (field->type == FIELD_VALUE)
        return text_value(location, text_of(definitions->values[field->number].label));
    if (field->type == FIELD_UNSIGNED)
        return (struct typed_value){.type = OTF2_TYPE_UINT64, .value.uint64 = (uint64_t)field->number};
    if (channel->flags & CHANNEL_COMMUNICATORS && field->number > 0 &&
        field->number <= definitions->communicator_count)
        return text_value(location, text_of(definitions->communicators[field->number].name));

    struct decimal real = field_decimal(field);
    real.exponent -= channel->precision > 0 ? channel->precision : 0;
    int64_t integer = 0;
    if (decimal_reduce(real).exponent >= 0 && decimal_to_integer(real, 0, &integer))
        return (struct typed_value){.type = OTF2_TYPE_INT64, .value.int64 = integer};
    return (struct typed_value){OTF2_TYPE_DOUBLE, {.float64 = decimal_to_double(real)}, real};
}

void add_attribute(struct location_writer *location, const struct event *event, const struct field *field)
{
    struct typed_value typed = value_of(location, event, field);
    OTF2_AttributeRef attribute = attribute_of(location->global_defs, field->channel, typed.type);
    if (OTF2_AttributeList_GetNumberOfElements(location->attributes) >= ATTRIBUTE_LIMIT ||
        OTF2_AttributeList_TestAttributeByID(location->attributes, attribute))
        location_omit(location, OMITTED_FIELDS);
    else
        check_call(location->global_defs,
                   OTF2_AttributeList_AddAttribute(location->attributes, attribute, typed.type, typed.value));
}

/* No parameter is a real number, so that becomes text. */
void write_parameter(struct location_writer *location, const struct event *event, const struct field *field)
{
    struct global_defs *global_defs = location->global_defs;
    struct typed_value typed = value_of(location, event, field);
    if (typed.type == OTF2_TYPE_DOUBLE) {
        char digits[NUMBER_ROOM];
        typed =
            text_value(location, (struct text){digits, (size_t)(print_decimal(digits, typed.real) - digits)});
    }
    if (typed.type == OTF2_TYPE_STRING)
        RECORD(location, ParameterString,
               parameter_of(global_defs, field->channel, OTF2_PARAMETER_TYPE_STRING), typed.value.stringRef);
    else if (typed.type == OTF2_TYPE_UINT64)
        RECORD(location, ParameterUnsignedInt,
               parameter_of(global_defs, field->channel, OTF2_PARAMETER_TYPE_UINT64), typed.value.uint64);
    else
        RECORD(location, ParameterInt, parameter_of(global_defs, field->channel, OTF2_PARAMETER_TYPE_INT64),
               typed.value.int64);
}
