#include "stages/tracks.h"

#include <stdlib.h>

#include "base/array.h"

uint32_t tracks_add(struct tracks *tracks, uint32_t container, uint32_t channel)
{
    if (tracks->count == INT32_MAX || ARRAY_RESERVE(tracks->items, tracks->capacity, tracks->count + 2))
        return 0;
    uint64_t *number = map_insert(&tracks->numbers, container, channel);
    if (!number)
        return 0;
    struct track_key track = {container, channel};
    *number = ++tracks->count;
    tracks->items[tracks->count] = track;
    tracks->cache[track_cache_index(container, channel)] = (struct cached_track){track, tracks->count};
    return tracks->count;
}

void tracks_release(struct tracks *tracks)
{
    free(tracks->items);
    map_release(&tracks->numbers);
}
