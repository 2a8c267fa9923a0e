#include "edit/merge/definition_index.h"

#include <stdlib.h>

#include "base/array.h"

struct key_entry {
    uint32_t count, next;
    uint64_t round; /* in which `next` holds */
};

void definition_index_begin_round(struct definition_index *index)
{
    index->round++;
}

void definition_index_set_key(struct definition_index *index, const char *name, const int64_t *numbers,
                              size_t count)
{
    index->key.length = 0;
    buffer_append(&index->key, name, strlen(name) + 1);
    buffer_append(&index->key, numbers, count * sizeof *numbers);
}

uint32_t definition_index_take(struct definition_index *index)
{
    uint32_t key = index->key.failed ? 0 : names_find(&index->keys, 0, buffer_text(&index->key));
    if (!key)
        return 0;
    struct key_entry *key_entry = &index->entries[key];
    if (key_entry->round != index->round)
        *key_entry = (struct key_entry){.count = key_entry->count, .round = index->round};
    while (key_entry->next < key_entry->count) {
        uint32_t id = (uint32_t)*map_find(&index->ids, key, key_entry->next++);
        if (index->taken_in[id] != index->round) {
            index->taken_in[id] = index->round;
            return id;
        }
    }
    return 0;
}

void definition_index_add(struct definition_index *index, uint32_t id)
{
    uint32_t key = names_add(&index->keys, 0, buffer_text(&index->key));
    uint64_t *slot = NULL;
    if (!key || ARRAY_RESERVE(index->entries, index->key_entry_capacity, (size_t)key + 1) ||
        ARRAY_RESERVE(index->taken_in, index->id_capacity, (size_t)id + 1) ||
        !(slot = map_insert(&index->ids, key, index->entries[key].count))) {
        index->key.failed = true;
        return;
    }
    *slot = id;
    index->entries[key].count++;
    index->taken_in[id] = index->round;
}

void definition_index_release(struct definition_index *index)
{
    buffer_release(&index->key);
    names_release(&index->keys);
    free(index->entries);
    map_release(&index->ids);
    free(index->taken_in);
}
