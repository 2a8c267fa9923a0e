#include "analysis/stats/early_points.h"

#include <stdlib.h>

#include "base/array.h"
#include "stages/stage.h"

struct point_counter {
    struct stage stage;
    struct early_points *points;
};

/* Formats with coded channels destroy no containers, so no repair would have dropped these. */
static bool is_only_counted(const struct definitions *definitions, const struct event *event)
{
    if (event->kind != EVENT_POINT || event->field_count)
        return false;
    const struct channel *channel = &definitions->channels[event->channel];
    return channel->kind == CHANNEL_EVENT && channel->flags & CHANNEL_CODED && !channel->argument;
}

static int count_point(struct early_points *points, const struct event *event)
{
    uint32_t container = points->per_container ? event->container : 0;
    uint32_t track = tracks_find(&points->tracks, container, event->channel);
    if (UNLIKELY(!track)) {
        track = tracks_add(&points->tracks, container, event->channel);
        if (!track || ARRAY_RESERVE(points->counts, points->capacity, track + 1))
            return -1;
    }
    points->counts[track]++;
    return 0;
}

static int point_counter_next(struct source *source, struct batch *batch, struct error *error)
{
    struct point_counter *counter = (struct point_counter *)source;
    int status = source_next(counter->stage.input, batch, error);
    if (status <= 0 || batch->length == 0)
        return status;
    size_t kept = 0;
    size_t start = 0; /* of the events that are still to be moved there */
    for (size_t at = 0; at < batch->length;) {
        const struct event *event = (const struct event *)(batch->bytes + at);
        size_t end = at + event->size;
        if (event->kind == EVENT_REQUEST || is_only_counted(source->definitions, event)) {
            if (event->kind == EVENT_POINT && count_point(counter->points, event))
                return fail_memory(error);
            memmove(batch->bytes + kept, batch->bytes + start, at - start);
            kept += at - start;
            start = end;
        }
        at = end;
    }
    if (start) {
        memmove(batch->bytes + kept, batch->bytes + start, batch->length - start);
        batch->length -= start - kept;
    }
    return 1;
}

struct source *count_early_points(struct source *input, struct early_points *points, struct error *error)
{
    static const struct stage_class class = {sizeof(struct point_counter), point_counter_next, NULL, 0};
    struct point_counter *counter = stage_create(&class, input, error);
    if (!counter)
        return NULL;
    counter->points = points;
    return &counter->stage.source;
}

void early_points_release(struct early_points *points)
{
    tracks_release(&points->tracks);
    free(points->counts);
}
