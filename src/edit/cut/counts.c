/* Counts are shared among the sides of an edge in proportion to time. Each share is a difference
 * of running totals, so that those of adjacent cuts add up exactly. */
#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "edit/cut/cutter.h"

static uint64_t count_until(const struct field *field, struct span span, int64_t time)
{
    if (time >= span.to)
        return (uint64_t)field->number;
    if (time <= span.from)
        return 0;
    unsigned halvings = field->type == FIELD_UNSIGNED;
    int64_t count = halvings ? (int64_t)((uint64_t)field->number >> 1) : field->number;
    int64_t share = 0;
    multiply_divide(count, (uint64_t)time - (uint64_t)span.from, (uint64_t)span.to - (uint64_t)span.from,
                    &share);
    return (uint64_t)share << halvings;
}

static void take_share(struct field *field, struct span span, struct span kept)
{
    int64_t whole;
    if (field->type == FIELD_NUMBER && field->exponent > 0 &&
        decimal_to_integer((struct decimal){field->number, field->exponent}, 0, &whole))
        *field = (struct field){.number = whole, .channel = field->channel};
    field->number = (int64_t)(count_until(field, span, kept.to) - count_until(field, span, kept.from));
    if (field->number >= 0)
        field->type = FIELD_NUMBER;
}

static void take_shares(const struct cutter *cutter, struct event *event, struct span span)
{
    for (size_t i = 0; i < event->field_count; i++) {
        if (field_is(cutter_definitions(cutter), &event_fields(event)[i], CHANNEL_COUNTER))
            take_share(&event_fields(event)[i], span, cutter_span(cutter, event->container));
    }
    event->flags |= EVENT_EDGE;
}

void counts_clip_interval(const struct cutter *cutter, struct event *interval)
{
    int64_t *end = interval_end(interval);
    struct span kept = cutter_span(cutter, interval->container);
    take_shares(cutter, interval, (struct span){interval->time, *end});
    if (interval->time < kept.from) {
        interval->time = kept.from;
        interval->flags = EVENT_EDGE | EVENT_CONTINUES;
    }
    if (*end > kept.to)
        *end = kept.to;
}

/* Makes a sample of the first `count` of the cutter's fields, at the time and place of `like`. */
static int add_sample(struct cutter *cutter, struct edge *edge, const struct event *like, size_t count)
{
    struct edge_place place = {.step = EDGE_READING};
    struct event *sample = edge_make(edge, EVENT_SAMPLE, like->time, like->container, place, cutter->error);
    if (!sample)
        return -1;
    sample->flags |= EVENT_CONTINUES;
    sample->cpu = like->cpu;
    return batch_attach(&edge->events, sample, cutter->fields, count, text_of(""))
               ? 0
               : fail_memory(cutter->error);
}

int counts_follow(struct cutter *cutter, struct event *event, enum side side)
{
    struct span kept = cutter_span(cutter, event->container);
    struct cut_container *container = &cutter->containers[event->container];
    if (event->time != container->reading) {
        container->reading_before = container->reading;
        container->reading = event->time;
    }
    if (side == SIDE_BEFORE) {
        container->baseline = event->time;
        return latest_readings_follow(&cutter->readings, cutter_definitions(cutter), CHANNEL_COUNTER, event,
                                      cutter->error);
    }

    /* A first reading covers no known time, and stays whole: on an edge, with the time before it. */
    struct span span = {container->reading_before, event->time};
    if (span.from == INT64_MIN)
        span.from = event->time - 1;
    if (span.from >= kept.to)
        return 0;
    if (side == SIDE_AFTER) {
        if (ARRAY_RESERVE(cutter->fields, cutter->field_capacity, event->field_count))
            return fail_memory(cutter->error);
        size_t count = 0;
        for (size_t i = 0; i < event->field_count; i++) {
            cutter->fields[count] = event_fields(event)[i];
            if (field_is(cutter_definitions(cutter), &cutter->fields[count], CHANNEL_COUNTER))
                take_share(&cutter->fields[count++], span, kept);
        }
        struct event like = {.time = kept.to, .container = event->container, .cpu = event->cpu};
        return add_sample(cutter, &cutter->closing, &like, count);
    }
    if (span.from < kept.from)
        take_shares(cutter, event, span);
    return 0;
}

static int compare_latest_readings(const void *left, const void *right)
{
    const struct latest_reading *a = left;
    const struct latest_reading *b = right;
    if (a->container != b->container)
        return a->container < b->container ? -1 : 1;
    return a->reading.channel < b->reading.channel ? -1 : 1;
}

/* Counters of a set that is no longer read get no baseline. */
static int open_latest_readings(struct cutter *cutter, const struct latest_reading *latest,
                                size_t latest_reading_count, enum channel_kind kind)
{
    struct event like = {.time = cutter_span(cutter, latest->container).from, .container = latest->container};
    size_t count = 0;
    for (const struct latest_reading *end = latest + latest_reading_count; latest < end; latest++) {
        if (!field_is(cutter_definitions(cutter), &latest->reading, kind))
            continue;
        if (kind == CHANNEL_GAUGE)
            cutter->fields[count++] = latest->reading;
        else if (latest->time == cutter->containers[latest->container].baseline)
            cutter->fields[count++] = (struct field){.channel = latest->reading.channel};
    }
    return count ? add_sample(cutter, &cutter->opening, &like, count) : 0;
}

int counts_open(struct cutter *cutter)
{
    struct latest_reading *readings = cutter->readings.items;
    size_t total = cutter->readings.tracks.count;
    if (total == 0)
        return 0;
    if (ARRAY_RESERVE(cutter->fields, cutter->field_capacity, UINT16_MAX))
        return fail_memory(cutter->error);
    qsort(readings, total, sizeof *readings, compare_latest_readings);
    for (size_t first = 0, count; first < total; first += count) {
        count = 1;
        while (first + count < total && count < UINT16_MAX &&
               readings[first + count].container == readings[first].container)
            count++;
        if (lifetimes_end(&cutter->lifetimes, cutter_definitions(cutter), readings[first].container) <
            cutter_span(cutter, readings[first].container).from)
            continue;
        if (open_latest_readings(cutter, readings + first, count, CHANNEL_COUNTER) ||
            open_latest_readings(cutter, readings + first, count, CHANNEL_GAUGE))
            return -1;
    }
    latest_readings_release(&cutter->readings);
    return 0;
}
