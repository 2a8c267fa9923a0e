#include "stages/piles.h"

#include <stdlib.h>

#include "base/array.h"
#include "stages/nest.h"

struct pile *piles_add(struct piles *piles, const struct event *event, struct error *error)
{
    if (ARRAY_RESERVE(piles->items, piles->capacity, piles->tracks.count + 1) ||
        !tracks_add(&piles->tracks, event->container, event->channel)) {
        fail_memory(error);
        return NULL;
    }
    struct pile *pile = &piles->items[piles->tracks.count - 1];
    *pile = (struct pile){.container = event->container,
                          .channel = event->channel,
                          .first_use = INT64_MAX,
                          .last_use = INT64_MIN};
    return pile;
}

void piles_release(struct piles *piles)
{
    for (size_t i = 0; i < piles->tracks.count; i++)
        free(piles->items[i].states);
    free(piles->items);
    tracks_release(&piles->tracks);
}

int pile_push(struct pile *pile, const struct event *entry, uint64_t mark, struct error *error)
{
    if (pile->depth == NESTING_LIMIT)
        return fail(error, "states nest more than %d deep", NESTING_LIMIT);
    if (ARRAY_RESERVE(pile->states, pile->capacity, pile->depth + 1))
        return fail_memory(error);
    pile->states[pile->depth++] =
        (struct open_state){.since = entry->time, .mark = mark, .value = entry->value, .cpu = entry->cpu};
    return 0;
}

struct open_state *pile_ended_by(const struct pile *pile, const struct event *pop)
{
    if (pile->depth == 0)
        return NULL;
    if (pop->value && !(pop->flags & EVENT_ENDS_TOP)) {
        for (size_t level = pile->depth; level-- > 0;) {
            if (pile->states[level].value == pop->value)
                return &pile->states[level];
        }
    }
    return &pile->states[pile->depth - 1];
}

void pile_remove(struct pile *pile, struct open_state *state)
{
    for (const struct open_state *top = &pile->states[--pile->depth]; state < top; state++)
        state[0] = state[1];
}

int pile_follow(struct pile *pile, const struct event *event, struct error *error)
{
    if (event->kind == EVENT_POP) {
        struct open_state *state = pile_ended_by(pile, event);
        if (state)
            pile_remove(pile, state);
        return 0;
    }
    if (event->kind != EVENT_PUSH)
        pile->depth = 0;
    return event->kind == EVENT_RESET ? 0 : pile_push(pile, event, 0, error);
}
