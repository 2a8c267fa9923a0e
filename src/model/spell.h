/* What fields and points say, as numbers or as text. */
#ifndef MODEL_SPELL_H
#define MODEL_SPELL_H

#include "base/number.h"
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

/* The same with its channel's precision applied. */
struct decimal field_amount(const struct definitions *definitions, const struct field *field);

void spell_field(struct spelling *spelling, const struct definitions *definitions, const struct event *event,
                 const struct field *field);
/* What a point with a channel says, as a field of that channel. */
struct field point_as_field(const struct event *point);

#endif
