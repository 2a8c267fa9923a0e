/* Linear probing, at most three quarters full. */
#include "base/hash_index.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static void place_slot(const struct hash_index *index, struct hash_slot slot)
{
    size_t at = slot.hash;
    while (index->slots[at & (index->capacity - 1)].number)
        at++;
    index->slots[at & (index->capacity - 1)] = slot;
}

int hash_index_add(struct hash_index *index, uint64_t hash, uint32_t number)
{
    if (index->count >= index->capacity / 4 * 3) {
        struct hash_index larger = {NULL, index->count, index->slots ? 2 * index->capacity : FIRST_CAPACITY};
        larger.slots = calloc(larger.capacity, sizeof *larger.slots);
        if (!larger.slots)
            return -1;
        for (size_t i = 0; index->slots && i < index->capacity; i++) {
            if (index->slots[i].number)
                place_slot(&larger, index->slots[i]);
        }
        free(index->slots);
        *index = larger;
    }
    place_slot(index, (struct hash_slot){(uint32_t)hash, number});
    index->count++;
    return 0;
}

void hash_index_release(struct hash_index *index)
{
    free(index->slots);
    *index = (struct hash_index){0};
}
