/* Writes the fields of events: readings as metrics, the others as attributes or parameters. */
#ifndef FORMATS_OTF2_WRITE_FIELDS_H
#define FORMATS_OTF2_WRITE_FIELDS_H

#include "base/number.h"
#include "formats/otf2/write/location.h"

/* OTF2's counters are running totals. */
struct total {
    uint32_t row; /* plus 1: whose it is */
    uint64_t integer;
    struct decimal real;
};

/* `totals` is indexed by channel. */
void write_readings(struct location_writer *location, struct total *totals, const struct event *event);
void add_attribute(struct location_writer *location, const struct event *event, const struct field *field);
void write_parameter(struct location_writer *location, const struct event *event, const struct field *field);

static inline bool is_reading(const struct location_writer *location, const struct field *field)
{
    enum channel_kind kind = location->global_defs->definitions->channels[field->channel].kind;
    return (kind == CHANNEL_COUNTER || kind == CHANNEL_GAUGE) && field->type <= FIELD_UNSIGNED;
}

#endif
