/* Numbers distinct texts from 1, each within a scope. A zeroed table is empty. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include <stdint.h>

#include "base/arena.h"
#include "base/hash_index.h"
#include "base/map.h"

struct names {
    struct name *items;
    size_t count, capacity;
    struct hash_index numbers;
    struct arena arena;
};

/* 0 if absent. */
uint32_t names_find(const struct names *names, uint64_t scope, struct text text);
/* Finds or adds. 0 when memory runs out. */
MUST_CHECK uint32_t names_add(struct names *names, uint64_t scope, struct text text);
/* The stored copy, which has a terminator and never moves. */
struct text names_text(const struct names *names, uint32_t number);
void names_release(struct names *names);

#endif
