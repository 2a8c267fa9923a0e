/* When containers end, by their own destroy or by an ancestor's. A zeroed one knows of no end. */
#ifndef STAGES_LIVES_H
#define STAGES_LIVES_H

#include "base/map.h"
#include "model/source.h"

struct lives {
    struct map ends;
};

/* Destroys come in order, and the first one counts. */
MUST_CHECK static inline int lives_follow(struct lives *lives, const struct event *destroy,
                                          struct error *error)
{
    if (map_find(&lives->ends, destroy->container, 0))
        return 0;
    uint64_t *end = map_insert(&lives->ends, destroy->container, 0);
    if (!end)
        return fail_memory(error);
    *end = (uint64_t)destroy->time;
    return 0;
}

/* INT64_MAX if it lives on. */
static inline int64_t lives_end(const struct lives *lives, const struct definitions *definitions,
                                uint32_t container)
{
    int64_t earliest = INT64_MAX;
    for (; container && lives->ends.count > 0; container = definitions->containers[container].parent) {
        const uint64_t *end = map_find(&lives->ends, container, 0);
        if (end && (int64_t)*end < earliest)
            earliest = (int64_t)*end;
    }
    return earliest;
}

#endif
