/* Writes the fields of events: readings as metrics, the others as attributes or parameters. */
#ifndef FORMATS_OTF2_WRITER_FIELDS_H
#define FORMATS_OTF2_WRITER_FIELDS_H

#include "base/number.h"
#include "formats/otf2/writer/pen.h"

/* OTF2's counters are running totals. */
struct total {
    uint32_t row; /* plus 1: whose it is */
    uint64_t integer;
    struct decimal real;
};

/* `totals` is indexed by channel. */
void write_readings(struct pen *pen, struct total *totals, const struct event *event);
void add_attribute(struct pen *pen, const struct event *event, const struct field *field);
void write_parameter(struct pen *pen, const struct event *event, const struct field *field);

static inline bool is_reading(const struct pen *pen, const struct field *field)
{
    enum channel_kind kind = pen->lexicon->definitions->channels[field->channel].kind;
    return (kind == CHANNEL_COUNTER || kind == CHANNEL_GAUGE) && field->type <= FIELD_UNSIGNED;
}

#endif
