#include "stages/merge/catalogue.h"

#include <stdlib.h>

#include "base/array.h"

struct shelf {
    uint32_t count, next;
    uint64_t round; /* in which `next` holds */
};

void catalogue_begin_round(struct catalogue *catalogue)
{
    catalogue->round++;
}

void catalogue_set_key(struct catalogue *catalogue, const char *name, const int64_t *numbers, size_t count)
{
    catalogue->key.length = 0;
    buffer_append(&catalogue->key, name, strlen(name) + 1);
    buffer_append(&catalogue->key, numbers, count * sizeof *numbers);
}

uint32_t catalogue_take(struct catalogue *catalogue)
{
    uint32_t key = catalogue->key.failed ? 0 : names_find(&catalogue->keys, 0, buffer_text(&catalogue->key));
    if (!key)
        return 0;
    struct shelf *shelf = &catalogue->shelves[key];
    if (shelf->round != catalogue->round)
        *shelf = (struct shelf){.count = shelf->count, .round = catalogue->round};
    while (shelf->next < shelf->count) {
        uint32_t id = (uint32_t)*map_find(&catalogue->ids, key, shelf->next++);
        if (catalogue->taken_in[id] != catalogue->round) {
            catalogue->taken_in[id] = catalogue->round;
            return id;
        }
    }
    return 0;
}

void catalogue_add(struct catalogue *catalogue, uint32_t id)
{
    uint32_t key = names_add(&catalogue->keys, 0, buffer_text(&catalogue->key));
    uint64_t *slot = NULL;
    if (!key || ARRAY_RESERVE(catalogue->shelves, catalogue->shelf_capacity, (size_t)key + 1) ||
        ARRAY_RESERVE(catalogue->taken_in, catalogue->id_capacity, (size_t)id + 1) ||
        !(slot = map_insert(&catalogue->ids, key, catalogue->shelves[key].count))) {
        catalogue->key.failed = true;
        return;
    }
    *slot = id;
    catalogue->shelves[key].count++;
    catalogue->taken_in[id] = catalogue->round;
}

void catalogue_release(struct catalogue *catalogue)
{
    buffer_release(&catalogue->key);
    names_release(&catalogue->keys);
    free(catalogue->shelves);
    map_release(&catalogue->ids);
    free(catalogue->taken_in);
}
