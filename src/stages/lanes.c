#include "stages/lanes.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/buffer.h"
#include "model/tracks.h"
#include "stages/order.h"
#include "stages/prefetch.h"
#include "stages/stage.h"

struct span {
    int64_t start, end;
};

/* The lanes of one channel in one container. */
struct pool {
    /* A tree over the times at which lanes come free: node n is the earlier of 2n and 2n + 1,
     * and lane i is leaf `width` + i. */
    int64_t *free_at;
    size_t width;
    struct span *open; /* in the first lane, where intervals may nest; the outermost comes first */
    size_t depth, open_capacity;
};

struct lanes {
    struct stage stage;
    lane_question *question;
    void *context;
    struct tracks tracks;
    struct pool *pools;
    size_t pool_capacity;
    struct map siblings; /* by container and lane */
    struct event latest; /* interval, as it came */
    uint32_t latest_lane;
};

static void set_free_at(struct pool *pool, size_t lane, int64_t time)
{
    size_t node = pool->width + lane;
    for (pool->free_at[node] = time; node > 1; node /= 2) {
        int64_t own = pool->free_at[node], other = pool->free_at[node ^ 1];
        pool->free_at[node / 2] = own < other ? own : other;
    }
}

static int widen(struct pool *pool)
{
    struct pool wider = *pool;
    wider.width = pool->width ? 2 * pool->width : 1;
    wider.free_at = malloc(2 * wider.width * sizeof *wider.free_at);
    if (!wider.free_at)
        return -1;
    for (size_t node = 0; node < 2 * wider.width; node++)
        wider.free_at[node] = INT64_MIN;
    for (size_t lane = 0; lane < pool->width; lane++)
        set_free_at(&wider, lane, pool->free_at[pool->width + lane]);
    free(pool->free_at);
    *pool = wider;
    return 0;
}

static int take_first_free(struct pool *pool, struct span span, size_t *lane)
{
    if ((pool->width == 0 || pool->free_at[1] > span.start) && widen(pool))
        return -1;
    size_t node = 1;
    while (node < pool->width)
        node = 2 * node + (pool->free_at[2 * node] > span.start);
    *lane = node - pool->width;
    set_free_at(pool, *lane, span.end);
    return 0;
}

/* Gives 1 if the span nests with those open in the first lane. Of two that start together, either may come
 * first. */
static int try_nesting(struct pool *pool, struct span span)
{
    while (pool->depth && pool->open[pool->depth - 1].end <= span.start)
        pool->depth--;
    size_t level = pool->depth;
    while (level && pool->open[level - 1].start == span.start && pool->open[level - 1].end < span.end)
        level--;
    if (level && pool->open[level - 1].end < span.end)
        return 0;
    if (ARRAY_RESERVE(pool->open, pool->open_capacity, pool->depth + 1))
        return -1;
    memmove(pool->open + level + 1, pool->open + level, (pool->depth++ - level) * sizeof *pool->open);
    pool->open[level] = span;
    return 1;
}

static uint32_t define_sibling(struct definitions *definitions, uint32_t first, size_t lane,
                               struct error *error)
{
    struct container sibling = definitions->containers[first];
    struct buffer name = {0};
    buffer_printf(&name, "%s #%zu", sibling.name, lane + 1);
    sibling.name = buffer_string(&name);
    uint32_t id = name.failed ? 0 : define_container(definitions, 0, &sibling, error);
    if (name.failed)
        fail_memory(error);
    buffer_release(&name);
    return id;
}

static int move_to_lane(struct lanes *lanes, struct event *event, enum lane_use use, struct error *error)
{
    size_t lane = 0;
    uint32_t track = tracks_find(&lanes->tracks, event->container, event->channel);
    if (!track)
        track = tracks_add(&lanes->tracks, event->container, event->channel);
    if (!track || ARRAY_RESERVE(lanes->pools, lanes->pool_capacity, track + 1))
        return fail_memory(error);
    struct span span = {event->time, *interval_end(event)};
    int nests = use == LANES_NESTED ? try_nesting(&lanes->pools[track], span) : 0;
    if (nests < 0 || (!nests && take_first_free(&lanes->pools[track], span, &lane)))
        return fail_memory(error);
    lane += use == LANES_NESTED && !nests;
    if (lane == 0)
        return 0;
    uint64_t *sibling = map_insert(&lanes->siblings, event->container, lane);
    if (!sibling)
        return fail_memory(error);
    if (!*sibling)
        *sibling = define_sibling(lanes->stage.source.definitions, event->container, lane, error);
    event->container = (uint32_t)*sibling;
    return *sibling ? 0 : -1;
}

static int next_in_lanes(struct source *source, struct batch *batch, struct error *error)
{
    struct lanes *lanes = (struct lanes *)source;
    int status = source_next(lanes->stage.input, batch, error);
    if (status <= 0)
        return status;
    FOR_EACH_EVENT(event, batch)
    {
        enum lane_use use = lanes->question(lanes->context, event);
        if (event->kind == EVENT_INTERVAL) {
            lanes->latest = *event;
            if (use != LANES_NONE && move_to_lane(lanes, event, use, error))
                return -1;
            lanes->latest_lane = event->container;
        } else if (use == LANES_FOLLOW && event->time == lanes->latest.time &&
                   event->container == lanes->latest.container) {
            event->container = lanes->latest_lane;
        }
    }
    return 1;
}

static void release_lanes(struct stage *stage)
{
    struct lanes *lanes = (struct lanes *)stage;
    for (size_t i = 0; i < lanes->pool_capacity; i++) {
        free(lanes->pools[i].free_at);
        free(lanes->pools[i].open);
    }
    free(lanes->pools);
    tracks_release(&lanes->tracks);
    map_release(&lanes->siblings);
}

struct source *assign_lanes(struct source *input, lane_question *question, void *context, struct error *error)
{
    static const struct stage_class class = {sizeof(struct lanes), next_in_lanes, release_lanes, 0};
    struct lanes *lanes = stage_create(&class, prefetch_events(order_events(input, error), error), error);
    if (!lanes)
        return NULL;
    lanes->question = question;
    lanes->context = context;
    /* Ties are no longer in the order of their containers. */
    lanes->stage.source.traits = 0;
    return &lanes->stage.source;
}
