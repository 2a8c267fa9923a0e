#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 4, LARGE_SIZE = 1 << 20 };

size_t array_next_capacity(size_t capacity, size_t item_size)
{
    if (capacity < FIRST_CAPACITY)
        return capacity ? 2 * capacity : FIRST_CAPACITY;
    return capacity + (capacity * item_size < LARGE_SIZE ? capacity : capacity / 4);
}

int array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return 0;
    if (needed > SIZE_MAX / 4 / item_size)
        return -1;
    size_t count = array_next_capacity(*capacity, item_size);
    if (count < needed)
        count = needed;

    /* The pointer's type is the caller's, so it is copied and not cast. */
    char *items;
    memcpy((void *)&items, items_address, sizeof items);
    items = realloc(items, count * item_size);
    if (!items)
        return -1;
    memset(items + *capacity * item_size, 0, (count - *capacity) * item_size);
    memcpy(items_address, (const void *)&items, sizeof items);
    *capacity = count;
    return 0;
}
