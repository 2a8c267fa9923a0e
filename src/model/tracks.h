/* Numbers the pairs of a container and a channel from 1, in order of first use. A zeroed table is empty. */
#ifndef MODEL_TRACKS_H
#define MODEL_TRACKS_H

#include "base/hash_index.h"
#include "base/map.h"

struct track_key {
    uint32_t container, channel;
};

struct cached_track {
    struct track_key track;
    uint32_t number;
};

struct tracks {
    struct track_key *items; /* indexed by number */
    uint32_t count;
    size_t capacity;
    struct hash_index numbers;

    /* Unlike the index it keeps neighbouring containers together, and ordered events visit them in turn.
     * Without it, a conversion to Paraver takes 1.0% more instructions from Pajé or OTF2, and 1.4%
     * more from CSV (callgrind, on the benchmark's generated traces). */
    struct cached_track *cache;
    size_t cache_size; /* a power of two */
};

static inline struct cached_track *tracks_cached(const struct tracks *tracks, uint32_t container,
                                                 uint32_t channel)
{
    return &tracks->cache[(container * 7 + channel) & (tracks->cache_size - 1)];
}

uint32_t tracks_find_uncached(const struct tracks *tracks, uint32_t container, uint32_t channel);

/* 0 if absent. */
static inline uint32_t tracks_find(const struct tracks *tracks, uint32_t container, uint32_t channel)
{
    if (UNLIKELY(!tracks->cache))
        return 0;
    const struct cached_track *cached = tracks_cached(tracks, container, channel);
    if (LIKELY(cached->track.container == container && cached->track.channel == channel))
        return cached->number;
    return tracks_find_uncached(tracks, container, channel);
}

/* For an absent pair. Gives 0 when memory runs out. */
MUST_CHECK uint32_t tracks_add(struct tracks *tracks, uint32_t container, uint32_t channel);
void tracks_release(struct tracks *tracks);

#endif
