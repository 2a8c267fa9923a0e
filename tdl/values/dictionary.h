/* The keyed tables of a description. A zeroed table is empty. It owns its keys and its text.
 *
 * This is not a base/map, whose slots hold neither a key of three words nor a cell. Finding entries through
 * a map costs a conversion to Paraver 2.0% more instructions from Pajé and 2.3% more from OTF2 (callgrind,
 * on the benchmark's generated traces). */
#ifndef TDL_VALUES_DICTIONARY_H
#define TDL_VALUES_DICTIONARY_H

#include "base/bits.h"
#include "tdl/values/cell.h"
#include "tdl/values/scratch.h"

enum { DICTIONARY_KEYS = 4, DICTIONARY_ROW_WIDTH = DICTIONARY_KEYS + 1 };

/* Most keys fit these three words whole, so that a lookup compares integers and follows no pointer. */
struct dictionary_key {
    uint64_t words[3];
    uint32_t kinds; /* four bits a part; never 0 */
};

struct dictionary_entry {
    uint64_t words[3];
    uint32_t kinds; /* 0 in the blank entry */
    uint32_t serial;
    struct cell value;
};

/* Entries lie side by side and only their numbers are hashed, so that a large table wastes little. */
struct dictionary {
    struct dictionary_entry *entries; /* from 1, after a blank one; they move when `capacity` changes */
    size_t count, capacity;
    uint32_t *slots; /* 0 where free */
    size_t slot_count;
    unsigned shift;
    uint32_t serial;
    uint64_t changes;    /* so far, for what remembers lookups */
    struct cell *sorted; /* the integer keys, while no key comes or goes */
    size_t sorted_count;
};

/* Bytes held by a group of tables. */
struct dictionary_budget {
    size_t used, limit;
    bool is_shipped; /* the user wrote no description, and can only act on the trace */
};

enum { DICTIONARY_SHORT_TEXT = 7 };

/* Up to seven bytes and their count in one word. */
static ALWAYS_INLINE uint64_t dictionary_pack_text(const char *bytes, size_t length)
{
    if (length == 1)
        return (unsigned char)bytes[0] | UINT64_C(1) << 56;
    return load_up_to_8(bytes, length) | (uint64_t)length << 56;
}

/* False if the part takes more than one word. */
static ALWAYS_INLINE bool dictionary_key_add(struct dictionary_key *key, unsigned index,
                                             const struct cell *part)
{
    key->kinds = key->kinds * 16 + part->kind + 1;
    if (part->kind == CELL_TEXT) {
        if (UNLIKELY(part->length > DICTIONARY_SHORT_TEXT))
            return false;
        key->words[index] = dictionary_pack_text(part->bytes, part->length);
        return true;
    }
    key->words[index] = (uint64_t)part->integer;
    return part->kind != CELL_DECIMAL && part->kind != CELL_MISSING;
}

static inline size_t dictionary_home(const struct dictionary *table, uint64_t first, uint64_t second,
                                     uint64_t third)
{
    uint64_t mixed = first + second * 0xc2b2ae3d27d4eb4fU + third * 0x165667b19e3779f9U;
    return (size_t)((mixed ^ mixed >> 29) * 0x9e3779b97f4a7c15U >> table->shift);
}

/* `count` is that of the key's parts. */
static ALWAYS_INLINE struct cell *dictionary_find_packed(const struct dictionary *table,
                                                         const struct dictionary_key *key, size_t count)
{
    if (table->count == 0)
        return NULL;
    size_t slot = dictionary_home(table, key->words[0], key->words[1], key->words[2]);
    for (;; slot = (slot + 1) & (table->slot_count - 1)) {
        struct dictionary_entry *entry = &table->entries[table->slots[slot]];
        if (LIKELY(entry->kinds == key->kinds && entry->words[0] == key->words[0] &&
                   (count < 2 || entry->words[1] == key->words[1]) &&
                   (count < 3 || entry->words[2] == key->words[2])))
            return &entry->value;
        if (entry->kinds == 0)
            return NULL;
    }
}

struct cell *dictionary_find_any(const struct dictionary *table, const struct cell *keys, size_t count);

/* NULL if absent. The cell lasts until the table changes. */
static ALWAYS_INLINE struct cell *dictionary_find(const struct dictionary *table, const struct cell *keys,
                                                  size_t count)
{
    struct dictionary_key key = {{0}, 0};
    if (count <= 3 && dictionary_key_add(&key, 0, &keys[0]) &&
        (count < 2 || dictionary_key_add(&key, 1, &keys[1])) &&
        (count < 3 || dictionary_key_add(&key, 2, &keys[2])))
        return dictionary_find_packed(table, &key, count);
    return dictionary_find_any(table, keys, count);
}

/* A missing value removes the key. Neither keys nor the value are lists. */
MUST_CHECK int dictionary_put(struct dictionary *table, const struct cell *keys, size_t count,
                              const struct cell *value, struct dictionary_budget *budget,
                              struct error *error);
/* Sets `value` to that of the greatest integer key up to `key`, or to NULL. */
MUST_CHECK int dictionary_nearest(struct dictionary *table, const struct cell *key,
                                  const struct cell **value);
/* A copy as rows of keys and then the value, in order of insertion. NULL if the scratch is full. */
struct cell *dictionary_rows(const struct dictionary *table, struct scratch *scratch);
void dictionary_release(struct dictionary *table, struct dictionary_budget *budget);

#endif
