/* A hash table from a pair of integers to an integer. A zeroed map is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

/* Pointers into a map last until its next insertion or removal. */
uint64_t *map_find(const struct map *map, uint64_t key, uint64_t subkey);
/* The value, which starts at 0 for a new key; NULL when memory runs out. */
MUST_CHECK uint64_t *map_insert(struct map *map, uint64_t key, uint64_t subkey);
bool map_remove(struct map *map, uint64_t key, uint64_t subkey);
/* Visits every entry, in no useful order. Start with *cursor at 0; NULL is the end. */
uint64_t *map_next(const struct map *map, size_t *cursor, uint64_t *key, uint64_t *subkey);
void map_release(struct map *map);

#endif
