#include "model/spell.h"

static int32_t exponent_of(const struct definitions *definitions, const struct field *field)
{
    const struct channel *channel = &definitions->channels[field->channel];
    bool is_scaled = channel->precision > 0 && field->exponent == 0;
    return is_scaled ? -channel->precision : field->exponent;
}

struct decimal field_scaled_amount(const struct definitions *definitions, const struct field *field)
{
    struct decimal amount = field_decimal(field);
    amount.exponent += exponent_of(definitions, field) - field->exponent;
    return amount;
}

void report_wrapped_counts(struct report *report, uint64_t count)
{
    report_count(report, FINDING_REPAIRED,
                 "counts are negative or have wrapped around, and are left out of the totals", count, NULL);
}

static char *print_field(char *out, const struct definitions *definitions, const struct field *field)
{
    if (field->type == FIELD_UNSIGNED && exponent_of(definitions, field) == 0)
        return print_unsigned(out, (uint64_t)field->number);
    /* A communicator's id is ours. People know it by the source's number. */
    if (definitions->channels[field->channel].flags & CHANNEL_COMMUNICATORS && field->number > 0 &&
        field->number <= definitions->communicator_count &&
        definitions->communicators[field->number].number != NO_NUMBER)
        return print_integer(out, definitions->communicators[field->number].number);
    return print_decimal(out, field_amount(definitions, field));
}

void spell_field(struct spelling *spelling, const struct definitions *definitions, const struct event *event,
                 const struct field *field)
{
    spelling->is_number = field_is_number(field);
    if (field->type == FIELD_TEXT) {
        spelling->text = field_text(event, field);
    } else if (field->type == FIELD_VALUE) {
        spelling->text = text_of(definitions->values[field->number].label);
    } else {
        const char *end = print_field(spelling->room, definitions, field);
        spelling->text = (struct text){spelling->room, (size_t)(end - spelling->room)};
    }
}

struct field point_as_field(const struct event *point)
{
    if (point->value)
        return (struct field){.number = point->value, .channel = point->channel, .type = FIELD_VALUE};
    uint16_t type = point->flags & EVENT_UNSIGNED ? FIELD_UNSIGNED : FIELD_NUMBER;
    return (struct field){.number = *point_number(point), .channel = point->channel, .type = type};
}
