/* Finds the definition of an earlier input that has a given key. Keys repeat, so within one round
 * each definition is found once: the first with a key goes to the first who asks. */
#ifndef EDIT_MERGE_DEFINITION_INDEX_H
#define EDIT_MERGE_DEFINITION_INDEX_H

#include "base/buffer.h"
#include "base/map.h"
#include "base/names.h"

/* A zeroed one is empty. A failed allocation sets `key.failed`, for one check after many calls.
 */
struct definition_index {
    struct buffer key; /* for the caller to fill before each call */
    struct names keys;
    struct key_entry *entries; /* by key */
    size_t key_entry_capacity;
    struct map ids;     /* by key and position */
    uint64_t *taken_in; /* by id: the round in which it was last found or added */
    size_t id_capacity;
    uint64_t round;
};

void definition_index_begin_round(struct definition_index *index);
/* Starts a key from a name and some numbers. */
void definition_index_set_key(struct definition_index *index, const char *name, const int64_t *numbers,
                              size_t count);
/* 0 if there is none left. */
uint32_t definition_index_take(struct definition_index *index);
/* A definition may stand under several keys. */
void definition_index_add(struct definition_index *index, uint32_t id);
void definition_index_release(struct definition_index *index);

#endif
