/* The latest reading of each counter and gauge in each container. A zeroed one is empty. */
#ifndef MODEL_LATEST_READINGS_H
#define MODEL_LATEST_READINGS_H

#include "model/source.h"
#include "model/tracks.h"

struct latest_reading {
    uint32_t container;
    int64_t time;
    struct field reading; /* a gauge's is its level */
};

struct latest_readings {
    struct latest_reading *items; /* by track, less one */
    size_t capacity;
    struct tracks tracks;
};

/* Notes the event's fields of one kind of channel, and turns a gauge's changes into levels. */
MUST_CHECK int latest_readings_follow(struct latest_readings *readings, const struct definitions *definitions,
                                      enum channel_kind kind, struct event *event, struct error *error);
void latest_readings_release(struct latest_readings *readings);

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
