#include "analysis/check.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/open_states.h"
#include "model/spell.h"
#include "stages/observe.h"
#include "stages/order.h"
#include "stages/settle.h"

/* What is known of one channel in one container. */
struct history {
    int64_t latest;     /* in the trace's own order */
    uint64_t depth;     /* pushes that wait for their pop, in the order of time */
    struct event first; /* of those */
};

struct inspector {
    const struct definitions *definitions;
    struct report *report;
    struct tracks tracks;
    struct history *histories; /* by track */
    size_t capacity;
    bool has_events;
};

static void report_fault(const struct inspector *inspector, const char *what, uint64_t count,
                         const struct event *event, uint32_t channel)
{
    const struct definitions *definitions = inspector->definitions;
    const char *label = channel == event->channel ? definitions->values[event->value].label : "";
    char seconds[NUMBER_ROOM];
    *print_fixed(seconds, event->time, 9) = '\0';
    report_count(inspector->report, FINDING_REPAIRED, what, count, "%s at %s s, %s%s%s",
                 definitions->containers[event->container].name, seconds, definitions->channels[channel].name,
                 *label ? ": " : "", label);
}

static struct history *find_history(struct inspector *inspector, uint32_t container, uint32_t channel)
{
    uint32_t track = tracks_find(&inspector->tracks, container, channel);
    if (track)
        return &inspector->histories[track];
    if (ARRAY_RESERVE(inspector->histories, inspector->capacity, (size_t)inspector->tracks.count + 2))
        return NULL;
    track = tracks_add(&inspector->tracks, container, channel);
    inspector->histories[track].latest = INT64_MIN;
    return track ? &inspector->histories[track] : NULL;
}

static int check_order(struct inspector *inspector, const struct event *event, uint32_t channel)
{
    struct history *history = find_history(inspector, event->container, channel);
    if (!history)
        return -1;
    if (event->time < history->latest)
        report_fault(inspector, "records go back in time", 1, event, channel);
    history->latest = event->time;
    return 0;
}

/* Intervals, links and the like are often written when they end, so their order means nothing. */
static int inspect_as_read(void *context, const struct batch *batch, struct error *error)
{
    struct inspector *inspector = context;
    inspector->has_events |= batch->length > 0;
    FOR_EACH_EVENT(event, batch)
    {
        if (event_changes_stack(event) && check_order(inspector, event, event->channel))
            return fail_memory(error);
        for (size_t i = 0; event->kind == EVENT_SAMPLE && i < event->field_count; i++) {
            if (check_order(inspector, event, event_fields(event)[i].channel))
                return fail_memory(error);
        }
    }
    return 0;
}

static int inspect_in_order(void *context, const struct batch *batch, struct error *error)
{
    FOR_EACH_EVENT(event, batch)
    {
        if (!event_changes_stack(event))
            continue;
        struct history *history = find_history(context, event->container, event->channel);
        if (!history)
            return fail_memory(error);
        if (event->kind == EVENT_PUSH && history->depth++ == 0)
            history->first = *event;
        else if (event->kind == EVENT_POP)
            history->depth -= history->depth > 0;
        else if (event->kind != EVENT_PUSH)
            history->depth = 0;
    }
    return 0;
}

static int inspect_settled(void *context, const struct batch *batch, struct error *error)
{
    const struct inspector *inspector = context;
    (void)error;
    FOR_EACH_EVENT(event, batch)
    {
        if (event->kind == EVENT_MESSAGE) {
            const struct link *link = event_link(event);
            if (link->arrival.physical < link->physical)
                report_fault(inspector, "messages arrive before they leave", 1, event, event->channel);
            if (link->size < 0)
                report_fault(inspector, "messages have a negative size", 1, event, event->channel);
        }
        for (size_t i = 0; i < event->field_count; i++) {
            const struct field *field = &event_fields(event)[i];
            if (field_is_wrapped(inspector->definitions, field))
                report_fault(inspector, "counts are negative, or have wrapped around", 1, event,
                             field->channel);
        }
    }
    return 0;
}

int check_trace(struct source *source, struct error *error)
{
    if (!source)
        return -1;
    struct inspector inspector = {.definitions = source->definitions, .report = source->run->report};
    source = order_events(observe_events(source, inspect_as_read, &inspector, error), error);
    source = settle_events(observe_events(source, inspect_in_order, &inspector, error), error);
    int status = consume_events(source, inspect_settled, &inspector, error);
    if (status == 0) {
        for (uint32_t track = 1; track <= inspector.tracks.count; track++) {
            const struct history *history = &inspector.histories[track];
            if (history->depth)
                report_fault(&inspector, "regions are entered and never left", history->depth,
                             &history->first, history->first.channel);
        }
        if (!inspector.has_events)
            report_count(inspector.report, FINDING_REPAIRED, "trace has no events at all", 1, NULL);
    }
    source_destroy(source);
    tracks_release(&inspector.tracks);
    free(inspector.histories);
    return status;
}
