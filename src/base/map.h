/* A hash table from a pair of integers to an integer. A zeroed map is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/bits.h"
#include "base/compiler.h"

struct map_slot {
    uint64_t key, subkey, value;
    bool used;
};

struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

/* The slot that holds a key, or the free one that would. The map has slots. */
static inline struct map_slot *map_probe(const struct map *map, uint64_t key, uint64_t subkey)
{
    for (size_t at = (size_t)hash_mix(key, subkey);; at++) {
        struct map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->used || (slot->key == key && slot->subkey == subkey))
            return slot;
    }
}

/* Pointers into a map last until its next insertion or removal. */
static inline uint64_t *map_find(const struct map *map, uint64_t key, uint64_t subkey)
{
    if (!map->count)
        return NULL;
    struct map_slot *slot = map_probe(map, key, subkey);
    return slot->used ? &slot->value : NULL;
}

/* The value, which starts at 0 for a new key; NULL when memory runs out. */
MUST_CHECK uint64_t *map_insert(struct map *map, uint64_t key, uint64_t subkey);
bool map_remove(struct map *map, uint64_t key, uint64_t subkey);
/* Removes the entry that map_find or map_insert has just given, without a second search. */
void map_remove_found(struct map *map, const uint64_t *value);
/* Visits every entry, in no useful order. Start with *cursor at 0; NULL is the end. */
uint64_t *map_next(const struct map *map, size_t *cursor, uint64_t *key, uint64_t *subkey);
void map_release(struct map *map);

#endif
