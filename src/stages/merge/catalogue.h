/* Finds the definition of an earlier input that has a given key. Keys repeat, so within one round
 * each definition is found once: the first with a key goes to the first who asks. */
#ifndef STAGES_MERGE_CATALOGUE_H
#define STAGES_MERGE_CATALOGUE_H

#include "base/buffer.h"
#include "base/map.h"
#include "base/names.h"

/* A zeroed catalogue is empty. A failed allocation sets `key.failed`, for one check after many calls. */
struct catalogue {
    struct buffer key; /* for the caller to fill before each call */
    struct names keys;
    struct shelf *shelves; /* by key */
    size_t shelf_capacity;
    struct map ids;     /* by key and position */
    uint64_t *taken_in; /* by id: the round in which it was last found or added */
    size_t id_capacity;
    uint64_t round;
};

void catalogue_begin_round(struct catalogue *catalogue);
/* Starts a key from a name and some numbers. */
void catalogue_set_key(struct catalogue *catalogue, const char *name, const int64_t *numbers, size_t count);
/* 0 if there is none left. */
uint32_t catalogue_take(struct catalogue *catalogue);
/* A definition may stand under several keys. */
void catalogue_add(struct catalogue *catalogue, uint32_t id);
void catalogue_release(struct catalogue *catalogue);

#endif
