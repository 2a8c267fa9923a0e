#include "stages/meters.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/spell.h"

static struct meter *find_meter(struct meters *meters, uint32_t container, uint32_t channel)
{
    uint32_t track = tracks_find(&meters->tracks, container, channel);
    if (track)
        return &meters->items[track - 1];
    if (ARRAY_RESERVE(meters->items, meters->capacity, meters->tracks.count + 1))
        return NULL;
    track = tracks_add(&meters->tracks, container, channel);
    if (!track)
        return NULL;
    meters->items[track - 1].container = container;
    return &meters->items[track - 1];
}

static void add_level(struct field *change, const struct field *level)
{
    struct decimal sum = decimal_add(field_decimal(level), field_decimal(change));
    change->number = sum.mantissa;
    change->exponent = (int16_t)sum.exponent;
    change->type = FIELD_NUMBER;
}

int meters_follow(struct meters *meters, const struct definitions *definitions, enum channel_kind kind,
                  struct event *event, struct error *error)
{
    for (size_t i = 0; i < event->field_count; i++) {
        struct field *field = &event_fields(event)[i];
        if (!field_is(definitions, field, kind))
            continue;
        struct meter *meter = find_meter(meters, event->container, field->channel);
        if (!meter)
            return fail_memory(error);
        if (field->type == FIELD_CHANGE)
            add_level(field, &meter->reading);
        meter->time = event->time;
        meter->reading = *field;
    }
    return 0;
}

void meters_release(struct meters *meters)
{
    free(meters->items);
    tracks_release(&meters->tracks);
    *meters = (struct meters){0};
}
