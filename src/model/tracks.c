#include "model/tracks.h"

#include <stdlib.h>

#include "base/array.h"

enum { FIRST_CACHE_SIZE = 2048, CACHE_SLOTS_OF_A_TRACK = 4, CACHE_SIZE_LIMIT = 1 << 18 };

uint32_t tracks_find_uncached(const struct tracks *tracks, uint32_t container, uint32_t channel)
{
    size_t probes = 0;
    for (;;) {
        uint32_t number = hash_index_next(&tracks->numbers, hash_mix(container, channel), &probes);
        if (!number ||
            (tracks->items[number].container == container && tracks->items[number].channel == channel))
            return number;
    }
}

static void cache_track(struct tracks *tracks, uint32_t number)
{
    struct track_key track = tracks->items[number];
    *tracks_cached(tracks, track.container, track.channel) = (struct cached_track){track, number};
}

static int grow_cache(struct tracks *tracks)
{
    size_t size = tracks->cache ? 2 * tracks->cache_size : FIRST_CACHE_SIZE;
    struct cached_track *cache = calloc(size, sizeof *cache);
    if (!cache)
        return -1;
    free(tracks->cache);
    tracks->cache = cache;
    tracks->cache_size = size;
    for (uint32_t number = 1; number <= tracks->count; number++)
        cache_track(tracks, number);
    return 0;
}

uint32_t tracks_add(struct tracks *tracks, uint32_t container, uint32_t channel)
{
    if (tracks->count == INT32_MAX || ARRAY_RESERVE(tracks->items, tracks->capacity, tracks->count + 2))
        return 0;
    if (tracks->count >= tracks->cache_size / CACHE_SLOTS_OF_A_TRACK &&
        tracks->cache_size < CACHE_SIZE_LIMIT && grow_cache(tracks))
        return 0;
    if (hash_index_add(&tracks->numbers, hash_mix(container, channel), tracks->count + 1))
        return 0;
    tracks->items[++tracks->count] = (struct track_key){container, channel};
    cache_track(tracks, tracks->count);
    return tracks->count;
}

void tracks_release(struct tracks *tracks)
{
    free(tracks->items);
    free(tracks->cache);
    hash_index_release(&tracks->numbers);
}
