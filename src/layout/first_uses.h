/* Numbers tracks by their first use in a trace's own order, although its parts come mixed. */
#ifndef LAYOUT_FIRST_USES_H
#define LAYOUT_FIRST_USES_H

#include "model/tracks.h"
#include "spill/keys.h"

/* A zeroed one is empty. */
struct first_uses {
    struct key *items; /* by track: the part as the time, and a serial number as the container */
    size_t capacity;
    uint32_t serial;
};

/* As tracks_add. */
MUST_CHECK uint32_t first_uses_add(struct first_uses *uses, struct tracks *tracks, struct track_key key,
                                   uint32_t part);

static inline void first_uses_note(struct first_uses *uses, uint32_t track, uint32_t part)
{
    if (UNLIKELY(part < uses->items[track].time))
        uses->items[track] = key_of(part, ++uses->serial, track);
}

/* After the last use. Fails when memory runs out. */
MUST_CHECK int first_uses_renumber(struct first_uses *uses, struct tracks *tracks);
void first_uses_release(struct first_uses *uses);

#endif
