/* An event's place in the order, and a sort that does little work on what is nearly sorted. */
#ifndef SPILL_KEYS_H
#define SPILL_KEYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct key {
    int64_t time;
    uint64_t rest; /* the container or a minor key, and below it a position that breaks ties */
};

static inline struct key key_of(int64_t time, uint32_t container, uint32_t position)
{
    return (struct key){time, (uint64_t)container << 32 | position};
}

static inline uint32_t key_container(struct key key)
{
    return (uint32_t)(key.rest >> 32);
}

static inline uint32_t key_position(struct key key)
{
    return (uint32_t)key.rest;
}

/* Without a branch, since a merge cannot predict it. */
static inline bool key_precedes(struct key a, struct key b)
{
#ifdef __SIZEOF_INT128__
    __extension__ typedef __int128 wide;
    __extension__ typedef unsigned __int128 unsigned_wide;
    return (wide)((unsigned_wide)a.time << 64 | a.rest) < (wide)((unsigned_wide)b.time << 64 | b.rest);
#else
    return (a.time < b.time) | ((a.time == b.time) & (a.rest < b.rest));
#endif
}

/* `scratch` has room for `count` keys. */
void keys_sort(struct key *keys, size_t count, struct key *scratch);
/* How many of the sorted `keys` precede `key`. */
size_t keys_count_preceding(const struct key *keys, size_t count, struct key key);

/* How many of the first keys are in order already. */
size_t keys_in_order(const struct key *keys, size_t count);

#endif
