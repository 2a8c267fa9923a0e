/* When containers end, by their own destroy or by an ancestor's. A zeroed one knows of no end. */
#ifndef MODEL_LIFETIMES_H
#define MODEL_LIFETIMES_H

#include "base/map.h"
#include "model/source.h"

struct lifetimes {
    struct map ends;
};

/* Destroys come in order, and the first one counts. */
MUST_CHECK static inline int lifetimes_follow(struct lifetimes *lifetimes, const struct event *destroy,
                                              struct error *error)
{
    if (map_find(&lifetimes->ends, destroy->container, 0))
        return 0;
    uint64_t *end = map_insert(&lifetimes->ends, destroy->container, 0);
    if (!end)
        return fail_memory(error);
    *end = (uint64_t)destroy->time;
    return 0;
}

/* INT64_MAX if it lives on. */
static inline int64_t lifetimes_end(const struct lifetimes *lifetimes, const struct definitions *definitions,
                                    uint32_t container)
{
    int64_t earliest = INT64_MAX;
    for (; container && lifetimes->ends.count > 0; container = definitions->containers[container].parent) {
        const uint64_t *end = map_find(&lifetimes->ends, container, 0);
        if (end && (int64_t)*end < earliest)
            earliest = (int64_t)*end;
    }
    return earliest;
}

#endif
