#include "edit/cut/edge.h"

#include <stdlib.h>

#include "base/array.h"

struct edge_entry {
    int64_t time;
    uint32_t container, channel;
    struct edge_place place;
    size_t offset;
};

static struct event *enter(struct edge *edge, struct event *event, struct edge_place place,
                           struct error *error)
{
    if (!event || ARRAY_RESERVE(edge->entries, edge->capacity, edge->count + 1)) {
        fail_memory(error);
        return NULL;
    }
    edge->entries[edge->count++] =
        (struct edge_entry){.place = place, .offset = (size_t)((char *)event - edge->events.bytes)};
    return event;
}

struct event *edge_copy(struct edge *edge, const struct event *event, struct edge_place place,
                        struct error *error)
{
    return enter(edge, batch_copy(&edge->events, event), place, error);
}

struct event *edge_make(struct edge *edge, enum event_kind kind, int64_t time, uint32_t container,
                        struct edge_place place, struct error *error)
{
    struct event *event = enter(edge, batch_add(&edge->events, kind, time, container), place, error);
    if (event)
        event->flags = EVENT_EDGE;
    return event;
}

static const struct event *event_of(const struct edge *edge, const struct edge_entry *entry)
{
    return (const struct event *)(edge->events.bytes + entry->offset);
}

static int compare_entries(const void *left, const void *right)
{
    const struct edge_entry *a = left;
    const struct edge_entry *b = right;
    const int64_t keys[][2] = {
        {a->time, b->time},
        {a->container, b->container},
        {a->place.step, b->place.step},
        {a->channel, b->channel},
        {a->place.since, b->place.since},
        {b->place.until, a->place.until},
        {(int64_t)a->offset, (int64_t)b->offset},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

void edge_sort(struct edge *edge)
{
    for (size_t i = 0; i < edge->count; i++) {
        struct edge_entry *entry = &edge->entries[i];
        const struct event *event = event_of(edge, entry);
        entry->time = event->time;
        entry->container = event->container;
        entry->channel = event->channel;
    }
    if (edge->count > 1)
        qsort(edge->entries, edge->count, sizeof *edge->entries, compare_entries);
}

int edge_give(struct edge *edge, const struct event *limit, struct batch *out, struct error *error)
{
    for (; edge->given < edge->count; edge->given++) {
        const struct edge_entry *entry = &edge->entries[edge->given];
        if (limit &&
            (entry->time == limit->time ? entry->container > limit->container : entry->time > limit->time))
            return 0;
        if (batch_put(out, event_of(edge, entry), error))
            return -1;
    }
    edge->count = edge->given = edge->events.length = 0;
    return 0;
}

void edge_release(struct edge *edge)
{
    batch_release(&edge->events);
    free(edge->entries);
}
