#include "edit/merge/definition_index.h"

#include <stdlib.h>

#include "base/array.h"

struct key_entry {
    uint32_t count, next;
    uint64_t round; /* in which `next` holds */
};

void definition_index_begin_round(struct definition_index *definition_index)
{
    definition_index->round++;
}

void definition_index_set_key(struct definition_index *definition_index, const char *name,
                              const int64_t *numbers, size_t count)
{
    definition_index->key.length = 0;
    buffer_append(&definition_index->key, name, strlen(name) + 1);
    buffer_append(&definition_index->key, numbers, count * sizeof *numbers);
}

uint32_t definition_index_take(struct definition_index *definition_index)
{
    uint32_t key = definition_index->key.failed
                       ? 0
                       : names_find(&definition_index->keys, 0, buffer_text(&definition_index->key));
    if (!key)
        return 0;
    struct key_entry *key_entry = &definition_index->entries[key];
    if (key_entry->round != definition_index->round)
        *key_entry = (struct key_entry){.count = key_entry->count, .round = definition_index->round};
    while (key_entry->next < key_entry->count) {
        uint32_t id = (uint32_t)*map_find(&definition_index->ids, key, key_entry->next++);
        if (definition_index->taken_in[id] != definition_index->round) {
            definition_index->taken_in[id] = definition_index->round;
            return id;
        }
    }
    return 0;
}

void definition_index_add(struct definition_index *definition_index, uint32_t id)
{
    uint32_t key = names_add(&definition_index->keys, 0, buffer_text(&definition_index->key));
    uint64_t *slot = NULL;
    if (!key ||
        ARRAY_RESERVE(definition_index->entries, definition_index->key_entry_capacity, (size_t)key + 1) ||
        ARRAY_RESERVE(definition_index->taken_in, definition_index->id_capacity, (size_t)id + 1) ||
        !(slot = map_insert(&definition_index->ids, key, definition_index->entries[key].count))) {
        definition_index->key.failed = true;
        return;
    }
    *slot = id;
    definition_index->entries[key].count++;
    definition_index->taken_in[id] = definition_index->round;
}

void definition_index_release(struct definition_index *definition_index)
{
    buffer_release(&definition_index->key);
    names_release(&definition_index->keys);
    free(definition_index->entries);
    map_release(&definition_index->ids);
    free(definition_index->taken_in);
}
