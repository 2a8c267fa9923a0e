#include "stages/nest/agenda.h"

#include <stdlib.h>

#include "base/array.h"

static bool precedes(const struct appointment *a, const struct appointment *b)
{
    if (UNLIKELY(a->key.time == b->key.time && a->key.rest == b->key.rest))
        return a->serial > b->serial;
    return key_precedes(a->key, b->key);
}

static void raise_from(struct appointment *items, size_t at, const struct appointment *appointment)
{
    for (; at > 0 && precedes(appointment, &items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = *appointment;
}

int agenda_add(struct agenda *agenda, struct appointment appointment)
{
    if (ARRAY_RESERVE(agenda->items, agenda->capacity, agenda->count + 1))
        return -1;
    raise_from(agenda->items, agenda->count++, &appointment);
    return 0;
}

/* The gap sinks to a leaf before the last item fills it, since that item usually belongs low. */
struct appointment agenda_take(struct agenda *agenda)
{
    struct appointment *items = agenda->items;
    struct appointment first = items[0];
    size_t count = --agenda->count;
    struct appointment last = items[count];
    size_t gap = 0;
    for (size_t child = 1; child < count; child = 2 * gap + 1) {
        child += child + 1 < count && precedes(&items[child + 1], &items[child]);
        items[gap] = items[child];
        gap = child;
    }
    raise_from(items, gap, &last);
    return first;
}

void agenda_release(struct agenda *agenda)
{
    free(agenda->items);
}
