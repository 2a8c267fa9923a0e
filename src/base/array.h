/* Growth for a pointer and its capacity. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stddef.h>

#include "base/compiler.h"

/* Small arrays double. Large ones grow in smaller steps, since their spare room takes memory too. */
size_t array_next_capacity(size_t capacity, size_t item_size);
MUST_CHECK int array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);

/* Makes room for `needed` items, zeroing the new ones. Gives 0, or -1 with the array unchanged. */
#define ARRAY_RESERVE(items, capacity, needed)                                                               \
    ((size_t)(needed) <= (capacity) ? 0 : array_grow(&(items), &(capacity), (needed), sizeof *(items)))

#endif
