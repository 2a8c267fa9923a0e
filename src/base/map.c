/* Linear probing, at most half full. Removal shifts entries back, so there are no tombstones. */
#include "base/map.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 8 };

static int map_grow(struct map *map)
{
    struct map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return -1;
    for (size_t i = 0; i < map->capacity; i++) {
        const struct map_slot *slot = &map->slots[i];
        if (slot->used)
            *map_probe(&larger, slot->key, slot->subkey) = *slot;
    }
    free(map->slots);
    *map = larger;
    return 0;
}

uint64_t *map_insert(struct map *map, uint64_t key, uint64_t subkey)
{
    struct map_slot *slot = map->capacity ? map_probe(map, key, subkey) : NULL;
    if (slot && slot->used)
        return &slot->value;
    if (!slot || map->count >= map->capacity / 2) {
        if (map_grow(map))
            return NULL;
        slot = map_probe(map, key, subkey);
    }
    *slot = (struct map_slot){.key = key, .subkey = subkey, .used = true};
    map->count++;
    return &slot->value;
}

void map_remove_found(struct map *map, const uint64_t *value)
{
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)((const char *)value - (const char *)map->slots) / sizeof *map->slots;
    for (size_t at = (hole + 1) & mask; map->slots[at].used; at = (at + 1) & mask) {
        size_t home = (size_t)hash_mix(map->slots[at].key, map->slots[at].subkey);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].used = false;
    map->count--;
}

bool map_remove(struct map *map, uint64_t key, uint64_t subkey)
{
    const uint64_t *value = map_find(map, key, subkey);
    if (value)
        map_remove_found(map, value);
    return value != NULL;
}

uint64_t *map_next(const struct map *map, size_t *cursor, uint64_t *key, uint64_t *subkey)
{
    while (*cursor < map->capacity) {
        struct map_slot *slot = &map->slots[(*cursor)++];
        if (!slot->used)
            continue;
        if (key)
            *key = slot->key;
        if (subkey)
            *subkey = slot->subkey;
        return &slot->value;
    }
    return NULL;
}

void map_release(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}
