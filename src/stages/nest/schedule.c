#include "stages/nest/schedule.h"

#include <stdlib.h>

#include "base/array.h"

static ALWAYS_INLINE bool precedes(const struct deadline *a, const struct deadline *b)
{
    if (LIKELY(a->key.time != b->key.time))
        return a->key.time < b->key.time;
    return a->key.rest != b->key.rest ? a->key.rest < b->key.rest : a->serial > b->serial;
}

static ALWAYS_INLINE void raise_from(struct deadline *items, size_t at, const struct deadline *deadline)
{
    for (; at > 0 && precedes(deadline, &items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = *deadline;
}

int schedule_add(struct schedule *schedule, struct deadline deadline)
{
    if (ARRAY_RESERVE(schedule->items, schedule->capacity, schedule->count + 1))
        return -1;
    raise_from(schedule->items, schedule->count++, &deadline);
    return 0;
}

/* The gap sinks to a leaf before the last item fills it, since that item usually belongs low. */
struct deadline schedule_take(struct schedule *schedule)
{
    struct deadline *items = schedule->items;
    struct deadline first = items[0];
    size_t count = --schedule->count;
    struct deadline last = items[count];
    size_t gap = 0;
    for (size_t child = 1; child < count; child = 2 * gap + 1) {
        child += child + 1 < count && precedes(&items[child + 1], &items[child]);
        items[gap] = items[child];
        gap = child;
    }
    raise_from(items, gap, &last);
    return first;
}

void schedule_release(struct schedule *schedule)
{
    free(schedule->items);
}
