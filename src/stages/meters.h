/* The latest reading of each counter and gauge in each container. Zeroed meters are empty. */
#ifndef STAGES_METERS_H
#define STAGES_METERS_H

#include "model/source.h"
#include "stages/tracks.h"

struct meter {
    uint32_t container;
    int64_t time;
    struct field reading; /* a gauge's is its level */
};

struct meters {
    struct meter *items; /* by track, less one */
    size_t capacity;
    struct tracks tracks;
};

/* Notes the event's fields of one kind of channel, and turns a gauge's changes into levels. */
MUST_CHECK int meters_follow(struct meters *meters, const struct definitions *definitions,
                             enum channel_kind kind, struct event *event, struct error *error);
void meters_release(struct meters *meters);

static inline bool field_is(const struct definitions *definitions, const struct field *field,
                            enum channel_kind kind)
{
    return definitions->channels[field->channel].kind == kind;
}

static inline bool event_reads(const struct definitions *definitions, const struct event *event,
                               enum channel_kind kind)
{
    for (size_t i = 0; i < event->field_count; i++) {
        if (field_is(definitions, &event_fields(event)[i], kind))
            return true;
    }
    return false;
}

#endif
