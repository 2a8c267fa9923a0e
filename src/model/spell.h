/* What fields and points say, as numbers or as text. */
#ifndef MODEL_SPELL_H
#define MODEL_SPELL_H

#include "base/number.h"
#include "base/report.h"
#include "model/definitions.h"
#include "model/event.h"

struct spelling {
    struct text text; /* borrowed, or in `room` */
    bool is_number;
    char room[NUMBER_ROOM];
};

static inline bool field_is_number(const struct field *field)
{
    return field->type != FIELD_VALUE && field->type != FIELD_TEXT;
}

/* Whether it is a counter's or a gauge's number, and not an attribute of its event. */
static inline bool field_is_reading(const struct definitions *definitions, const struct field *field)
{
    enum channel_kind kind = definitions->channels[field->channel].kind;
    return (kind == CHANNEL_COUNTER || kind == CHANNEL_GAUGE) && field_is_number(field);
}

/* Of a field that is a number, as it is stored. One above INT64_MAX loses its last digit. */
static inline struct decimal field_decimal(const struct field *field)
{
    if (field->type == FIELD_UNSIGNED)
        return (struct decimal){(int64_t)((uint64_t)field->number / 10), field->exponent + 1};
    return (struct decimal){field->number, field->exponent};
}

/* What field_amount does on a channel that has a precision. */
struct decimal field_scaled_amount(const struct definitions *definitions, const struct field *field);

/* field_decimal with the channel's precision applied. */
static inline struct decimal field_amount(const struct definitions *definitions, const struct field *field)
{
    return definitions->channels[field->channel].precision > 0 ? field_scaled_amount(definitions, field)
                                                               : field_decimal(field);
}

/* A count below 0, as multiplexed counters give, also if it is printed without a sign. For a hardware
 * counter, likewise one below 0 in a register of 48 bits, or beyond what years could count. Whoever adds
 * counts up leaves these out, and reports how many there were. */
static inline bool field_is_wrapped(const struct definitions *definitions, const struct field *field)
{
    uint64_t top = (uint64_t)field->number >> 40U;
    if (LIKELY(top < 0xff) || !field_is_number(field))
        return false;
    const struct channel *channel = &definitions->channels[field->channel];
    bool is_impossible = *channel->identity && field->exponent == 0 && (top == 0xff || top >> 20U);
    return channel->kind == CHANNEL_COUNTER && (field->number < 0 || is_impossible);
}

void report_wrapped_counts(struct report *report, uint64_t count);

void spell_field(struct spelling *spelling, const struct definitions *definitions, const struct event *event,
                 const struct field *field);
/* What a point with a channel says, as a field of that channel. */
struct field point_as_field(const struct event *point);

#endif
