/* Follows which states are open, for stages that must know but leave the events as they are. */
#ifndef STAGES_PILES_H
#define STAGES_PILES_H

#include "base/error.h"
#include "model/event.h"
#include "stages/tracks.h"

struct open_state {
    int64_t since;
    uint64_t mark; /* the caller's own */
    uint32_t value, cpu;
};

/* The open states of one channel in one container, outermost first. */
struct pile {
    uint32_t container, channel;
    struct open_state *states;
    size_t depth, capacity;

    /* For the caller to keep up. They start at INT64_MAX, INT64_MIN and 0. */
    int64_t first_use, last_use;
    unsigned marks;
};

/* Zeroed piles are empty. */
struct piles {
    struct pile *items; /* by track, less one */
    size_t capacity;
    struct tracks tracks;
};

struct pile *piles_add(struct piles *piles, const struct event *event, struct error *error);
void piles_release(struct piles *piles);

/* The pile of the event's container and channel, which lasts until the next call; NULL on failure. */
static inline struct pile *piles_find(struct piles *piles, const struct event *event, struct error *error)
{
    uint32_t track = tracks_find(&piles->tracks, event->container, event->channel);
    return LIKELY(track) ? &piles->items[track - 1] : piles_add(piles, event, error);
}

MUST_CHECK int pile_push(struct pile *pile, const struct event *entry, uint64_t mark, struct error *error);
/* What a pop ends, as nest_events would have it; NULL if nothing is open. */
struct open_state *pile_ended_by(const struct pile *pile, const struct event *pop);
void pile_remove(struct pile *pile, struct open_state *state);

/* Applies a push, a pop, a set or a reset. */
MUST_CHECK int pile_follow(struct pile *pile, const struct event *event, struct error *error);

static inline bool event_changes_pile(const struct event *event)
{
    return event->kind >= EVENT_PUSH && event->kind <= EVENT_RESET;
}

#endif
