#include "layout/first_uses.h"

#include <stdlib.h>

#include "base/array.h"

uint32_t first_uses_add(struct first_uses *uses, struct tracks *tracks, struct track_key key, uint32_t part)
{
    if (ARRAY_RESERVE(uses->items, uses->capacity, tracks->count + (size_t)2))
        return 0;
    uint32_t track = tracks_add(tracks, key.container, key.channel);
    uses->items[track] = key_of(part, ++uses->serial, track);
    return track;
}

int first_uses_renumber(struct first_uses *uses, struct tracks *tracks)
{
    size_t count = tracks->count;
    if (!uses->items || keys_in_order(uses->items + 1, count) == count)
        return 0;
    if (ARRAY_RESERVE(uses->items, uses->capacity, 2 * count + 1))
        return -1;
    keys_sort(uses->items + 1, count, uses->items + 1 + count);
    struct tracks mixed = *tracks;
    *tracks = (struct tracks){0};
    for (size_t i = 1; i <= count; i++) {
        struct track_key key = mixed.items[key_position(uses->items[i])];
        if (!tracks_add(tracks, key.container, key.channel))
            break;
    }
    tracks_release(&mixed);
    return tracks->count == count ? 0 : -1;
}

void first_uses_release(struct first_uses *uses)
{
    free(uses->items);
    *uses = (struct first_uses){0};
}
