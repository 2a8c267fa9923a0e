#include "model/latest_readings.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/spell.h"

static struct latest_reading *find_latest_reading(struct latest_readings *readings, uint32_t container,
                                                  uint32_t channel)
{
    uint32_t track = tracks_find(&readings->tracks, container, channel);
    if (track)
        return &readings->items[track - 1];
    if (ARRAY_RESERVE(readings->items, readings->capacity, readings->tracks.count + 1))
        return NULL;
    track = tracks_add(&readings->tracks, container, channel);
    if (!track)
        return NULL;
    readings->items[track - 1].container = container;
    return &readings->items[track - 1];
}

int latest_readings_follow(struct latest_readings *readings, const struct definitions *definitions,
                           enum channel_kind kind, struct event *event, struct error *error)
{
    for (size_t i = 0; i < event->field_count; i++) {
        struct field *field = &event_fields(event)[i];
        if (!field_is(definitions, field, kind))
            continue;
        struct latest_reading *latest = find_latest_reading(readings, event->container, field->channel);
        if (!latest)
            return fail_memory(error);
        if (field->type == FIELD_CHANGE) {
            struct decimal sum = decimal_add(field_decimal(&latest->reading), field_decimal(field));
            field->number = sum.mantissa;
            field->exponent = (int16_t)sum.exponent;
            field->type = FIELD_NUMBER;
        }
        latest->time = event->time;
        latest->reading = *field;
    }
    return 0;
}

void latest_readings_release(struct latest_readings *readings)
{
    free(readings->items);
    tracks_release(&readings->tracks);
    *readings = (struct latest_readings){0};
}
