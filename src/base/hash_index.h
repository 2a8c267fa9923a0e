/* Finds the items of a caller's array by their hash, in a fifth of a map's room. Items are numbered from 1
 * and never leave. A zeroed index is empty. */
#ifndef BASE_HASH_INDEX_H
#define BASE_HASH_INDEX_H

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

struct hash_slot {
    uint32_t hash, number; /* 0 in a free slot */
};

struct hash_index {
    struct hash_slot *slots;
    size_t count, capacity;
};

/* The next item that may have `hash`, for the caller to compare; 0 is the end. Start with *probes at 0. */
static inline uint32_t hash_index_next(const struct hash_index *index, uint64_t hash, size_t *probes)
{
    while (index->slots) {
        struct hash_slot slot = index->slots[((uint32_t)hash + (*probes)++) & (index->capacity - 1)];
        if (!slot.number || slot.hash == (uint32_t)hash)
            return slot.number;
    }
    return 0;
}

/* Fails only when memory runs out. */
MUST_CHECK int hash_index_add(struct hash_index *index, uint64_t hash, uint32_t number);
void hash_index_release(struct hash_index *index);

#endif
