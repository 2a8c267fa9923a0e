#include "tdl/values/dictionary.h"

#include <stdlib.h>

#include "base/array.h"

/* Marks a key that is kept apart. Its words are its hash, its size, and the address of its parts' bytes. */
#define LONG_KEY (UINT32_C(1) << 31)

enum { KIND_BITS = 4, KIND_MASK = 15, FIRST_SLOT_BITS = 4, SPARSE_SLOT_LIMIT = 1024 };

static char *long_key_of(const struct dictionary_entry *entry)
{
    char *bytes = NULL;
    memcpy((void *)&bytes, &entry->words[2], sizeof bytes);
    return bytes;
}

/* A part of a long key is its integer, then its length or exponent, then its text, as far as it has them. */
static size_t integer_size(uint32_t kind)
{
    return kind == CELL_TEXT || kind == CELL_MISSING ? 0 : sizeof(int64_t);
}

static size_t length_size(uint32_t kind)
{
    return kind == CELL_TEXT || kind == CELL_DECIMAL ? sizeof(uint32_t) : 0;
}

static size_t part_size(const struct cell *part)
{
    return integer_size(part->kind) + length_size(part->kind) + (part->kind == CELL_TEXT ? part->length : 0);
}

/* Gives the start of the next part. Text stays where it is. */
static ALWAYS_INLINE const char *read_part(const char *at, uint32_t kind, struct cell *part)
{
    *part = cell_make(kind, 0);
    if (integer_size(kind))
        memcpy(&part->integer, at, sizeof part->integer);
    if (length_size(kind))
        memcpy(&part->length, at + integer_size(kind), sizeof part->length);
    if (kind == CELL_TEXT)
        part->bytes = at + sizeof part->length;
    return at + part_size(part);
}

static char *write_part(char *at, const struct cell *part)
{
    memcpy(at, &part->integer, integer_size(part->kind));
    memcpy(at + integer_size(part->kind), &part->length, length_size(part->kind));
    if (part->kind == CELL_TEXT)
        memcpy(at + sizeof part->length, text_of_cell(part).bytes, part->length);
    return at + part_size(part);
}

static uint64_t hash_part(uint64_t hash, const struct cell *part)
{
    if (part->kind != CELL_TEXT)
        return hash_mix(hash, part->kind == CELL_MISSING ? 0 : (uint64_t)part->integer);
    struct text text = text_of_cell(part);
    for (; text.length > DICTIONARY_SHORT_TEXT; text.bytes += 8, text.length -= 8) {
        uint64_t word = 0;
        memcpy(&word, text.bytes, sizeof word);
        hash = hash_mix(hash, word);
    }
    return hash_mix(hash, dictionary_pack_text(text.bytes, text.length));
}

static struct dictionary_key make_key(const struct cell *keys, size_t count)
{
    struct dictionary_key key = {{0}, 0};
    bool packed = count <= 3;
    for (unsigned i = 0; i < count && packed; i++)
        packed = dictionary_key_add(&key, i, &keys[i]);
    if (packed)
        return key;
    key = (struct dictionary_key){{0}, 0};
    for (size_t i = 0; i < count; i++) {
        key.words[0] = hash_part(key.words[0], &keys[i]);
        key.words[1] += part_size(&keys[i]);
        key.kinds = key.kinds << KIND_BITS | (keys[i].kind + 1);
    }
    key.kinds |= LONG_KEY;
    return key;
}

static bool holds_key(const struct dictionary_entry *entry, const struct dictionary_key *key,
                      const struct cell *keys, size_t count)
{
    if (entry->kinds != key->kinds || entry->words[0] != key->words[0] || entry->words[1] != key->words[1])
        return false;
    if (!(key->kinds & LONG_KEY))
        return entry->words[2] == key->words[2];
    const char *at = long_key_of(entry);
    for (const struct cell *part = keys; part < keys + count; part++) {
        struct cell kept;
        at = read_part(at, part->kind, &kept);
        if (part->kind == CELL_TEXT && !text_equals(text_of_cell(&kept), text_of_cell(part)))
            return false;
        if ((integer_size(part->kind) && kept.integer != part->integer) ||
            (part->kind == CELL_DECIMAL && kept.exponent != part->exponent))
            return false;
    }
    return true;
}

/* The key's slot, or the free one where it belongs. */
static size_t probe_slot(const struct dictionary *table, const struct dictionary_key *key,
                         const struct cell *keys, size_t count)
{
    size_t slot = dictionary_home(table, key->words[0], key->words[1], key->words[2]);
    while (table->slots[slot] && !holds_key(&table->entries[table->slots[slot]], key, keys, count))
        slot = (slot + 1) & (table->slot_count - 1);
    return slot;
}

struct cell *dictionary_find_any(const struct dictionary *table, const struct cell *keys, size_t count)
{
    if (table->count == 0)
        return NULL;
    struct dictionary_key key = make_key(keys, count);
    uint32_t number = table->slots[probe_slot(table, &key, keys, count)];
    return number ? &table->entries[number].value : NULL;
}

static size_t home_of(const struct dictionary *table, const struct dictionary_entry *entry)
{
    return dictionary_home(table, entry->words[0], entry->words[1],
                           entry->kinds & LONG_KEY ? 0 : entry->words[2]);
}

/* The first slot from the entry's home on that holds `number`. */
static uint32_t *slot_with(const struct dictionary *table, const struct dictionary_entry *entry,
                           size_t number)
{
    size_t slot = home_of(table, entry);
    while (table->slots[slot] != number)
        slot = (slot + 1) & (table->slot_count - 1);
    return &table->slots[slot];
}

/* As realloc, to a larger size. */
static void *grow_in_budget(void *bytes, size_t size, size_t new_size, struct dictionary_budget *budget,
                            struct error *error)
{
    if (new_size - size > budget->limit - budget->used) {
        if (budget->is_shipped)
            fail(error, "the trace's labels, containers and open operations outgrow %zu MB; raise --memory",
                 budget->limit >> 20);
        else
            fail(error,
                 "the description's tables outgrow %zu MB; delete what it no longer needs, or raise --memory",
                 budget->limit >> 20);
        return NULL;
    }
    bytes = realloc(bytes, new_size ? new_size : 1);
    if (!bytes)
        fail_memory(error);
    else
        budget->used += new_size - size;
    return bytes;
}

static void free_in_budget(const void *bytes, size_t size, struct dictionary_budget *budget)
{
    budget->used -= size;
    free((void *)bytes);
}

static int grow_entries(struct dictionary *table, struct dictionary_budget *budget, struct error *error)
{
    size_t size = sizeof *table->entries, capacity = array_next_capacity(table->capacity, size);
    if (capacity > INT32_MAX)
        return fail_memory(error);
    struct dictionary_entry *entries =
        grow_in_budget(table->entries, table->capacity * size, capacity * size, budget, error);
    if (!entries)
        return -1;
    entries[0] = (struct dictionary_entry){0};
    table->entries = entries;
    table->capacity = capacity;
    return 0;
}

static int grow_slots(struct dictionary *table, struct dictionary_budget *budget, struct error *error)
{
    size_t size = sizeof *table->slots, count = table->slots ? 2 * table->slot_count : 1 << FIRST_SLOT_BITS;
    uint32_t *slots = grow_in_budget(table->slots, table->slot_count * size, count * size, budget, error);
    if (!slots)
        return -1;
    table->shift = table->slots ? table->shift - 1 : 64 - FIRST_SLOT_BITS;
    table->slots = memset(slots, 0, count * size);
    table->slot_count = count;
    for (size_t number = 1; number <= table->count; number++)
        *slot_with(table, &table->entries[number], 0) = (uint32_t)number;
    return 0;
}

/* Small tables stay sparse, since a collision there is a mispredicted branch on the hot path. In a large
 * one it is a cache miss. */
static bool is_crowded(const struct dictionary *table)
{
    return (table->count + 1) * (table->slot_count < SPARSE_SLOT_LIMIT ? 8 : 3) > table->slot_count;
}

static void forget_order(struct dictionary *table)
{
    free(table->sorted);
    table->sorted = NULL;
}

static void release_value(const struct cell *value, struct dictionary_budget *budget)
{
    if (value->kind == CELL_TEXT && value->length)
        free_in_budget(value->bytes, value->length, budget);
}

static void release_entry(const struct dictionary_entry *entry, struct dictionary_budget *budget)
{
    release_value(&entry->value, budget);
    if (entry->kinds & LONG_KEY)
        free_in_budget(long_key_of(entry), entry->words[1], budget);
}

/* Moves later slots back over the gap, so that no probe stops short, and the last entry into the hole. */
static void remove_entry(struct dictionary *table, size_t gap, struct dictionary_budget *budget)
{
    size_t mask = table->slot_count - 1;
    uint32_t *slots = table->slots, number = slots[gap];
    release_entry(&table->entries[number], budget);
    for (size_t slot = (gap + 1) & mask; slots[slot]; slot = (slot + 1) & mask) {
        if (((slot - home_of(table, &table->entries[slots[slot]])) & mask) >= ((slot - gap) & mask)) {
            slots[gap] = slots[slot];
            gap = slot;
        }
    }
    slots[gap] = 0;
    if (number != table->count) {
        table->entries[number] = table->entries[table->count];
        *slot_with(table, &table->entries[number], table->count) = number;
    }
    table->count--;
    forget_order(table);
}

static struct dictionary_entry *insert_entry(struct dictionary *table, const struct dictionary_key *key,
                                             const struct cell *keys, size_t count,
                                             struct dictionary_budget *budget, struct error *error)
{
    if ((table->count + 2 > table->capacity && grow_entries(table, budget, error)) ||
        (is_crowded(table) && grow_slots(table, budget, error)))
        return NULL;
    struct dictionary_entry *entry = &table->entries[table->count + 1];
    *entry = (struct dictionary_entry){
        {key->words[0], key->words[1], key->words[2]}, key->kinds, table->serial++, {{0}, {0}, 0}};
    if (key->kinds & LONG_KEY) {
        char *at = grow_in_budget(NULL, 0, key->words[1], budget, error);
        if (!at)
            return NULL;
        memcpy(&entry->words[2], (const void *)&at, sizeof at);
        for (size_t i = 0; i < count; i++)
            at = write_part(at, &keys[i]);
    }
    *slot_with(table, entry, 0) = (uint32_t)++table->count;
    forget_order(table);
    return entry;
}

int dictionary_put(struct dictionary *table, const struct cell *keys, size_t count, const struct cell *value,
                   struct dictionary_budget *budget, struct error *error)
{
    struct dictionary_key key = make_key(keys, count);
    table->changes++;
    size_t slot = table->count ? probe_slot(table, &key, keys, count) : 0;
    uint32_t number = table->count ? table->slots[slot] : 0;
    if (value->kind == CELL_MISSING) {
        if (number)
            remove_entry(table, slot, budget);
        return 0;
    }
    struct dictionary_entry *entry =
        number ? &table->entries[number] : insert_entry(table, &key, keys, count, budget, error);
    if (!entry)
        return -1;
    struct cell copy = *value;
    if (value->kind == CELL_TEXT && value->length) {
        char *bytes = grow_in_budget(NULL, 0, value->length, budget, error);
        if (!bytes)
            return -1;
        copy.bytes = memcpy(bytes, value->bytes, value->length);
    }
    release_value(&entry->value, budget);
    entry->value = copy;
    return 0;
}

static int compare_integers(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static int compare_whole_cells(const void *left, const void *right)
{
    const struct cell *a = left, *b = right;
    if (a->kind != b->kind)
        return a->kind == CELL_UNSIGNED ? 1 : -1;
    return (a->integer > b->integer) - (a->integer < b->integer);
}

static int sort_keys(struct dictionary *table)
{
    table->sorted = malloc((table->count + 1) * sizeof *table->sorted);
    if (!table->sorted)
        return -1;
    table->sorted_count = 0;
    for (size_t i = 1; i <= table->count; i++)
        if (table->entries[i].kinds == CELL_INTEGER + 1 || table->entries[i].kinds == CELL_UNSIGNED + 1)
            table->sorted[table->sorted_count++] =
                cell_make(table->entries[i].kinds - 1, (int64_t)table->entries[i].words[0]);
    qsort(table->sorted, table->sorted_count, sizeof *table->sorted, compare_whole_cells);
    return 0;
}

int dictionary_nearest(struct dictionary *table, const struct cell *key, const struct cell **value)
{
    if (!table->sorted && sort_keys(table))
        return -1;
    size_t low = 0, high = table->sorted_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_whole_cells(&table->sorted[middle], key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    *value = low ? dictionary_find(table, &table->sorted[low - 1], 1) : NULL;
    return 0;
}

static bool copy_text(struct cell *cell, struct scratch *scratch)
{
    if (cell->kind != CELL_TEXT)
        return true;
    char *copy = scratch_take(scratch, cell->length);
    if (copy)
        cell->bytes = memcpy(copy, text_of_cell(cell).bytes, cell->length);
    return copy != NULL;
}

static bool copy_row(const struct dictionary_entry *entry, struct cell *row, struct scratch *scratch)
{
    memset(row, 0, DICTIONARY_ROW_WIDTH * sizeof *row);
    uint32_t kinds = entry->kinds & ~LONG_KEY;
    const char *at = entry->kinds & LONG_KEY ? long_key_of(entry) : NULL;
    unsigned count = 0;
    while (kinds >> KIND_BITS * count)
        count++;
    for (unsigned i = 0; i < count; i++) {
        char bytes[DICTIONARY_SHORT_TEXT];
        uint32_t kind = (kinds >> KIND_BITS * (count - 1 - i) & KIND_MASK) - 1;
        if (at) {
            at = read_part(at, kind, &row[i]);
        } else if (kind == CELL_TEXT) {
            for (unsigned b = 0; b < DICTIONARY_SHORT_TEXT; b++)
                bytes[b] = (char)(entry->words[i] >> 8 * b);
            row[i] = cell_text((struct text){bytes, entry->words[i] >> 56});
        } else {
            row[i] = cell_make(kind, (int64_t)entry->words[i]);
        }
        if (!copy_text(&row[i], scratch))
            return false;
    }
    row[DICTIONARY_KEYS] = entry->value;
    return copy_text(&row[DICTIONARY_KEYS], scratch);
}

struct cell *dictionary_rows(const struct dictionary *table, struct scratch *scratch)
{
    struct cell *rows = scratch_take(scratch, table->count * DICTIONARY_ROW_WIDTH * sizeof *rows);
    int64_t *order = rows ? scratch_take(scratch, table->count * sizeof *order) : NULL;
    if (!order)
        return NULL;
    size_t count = table->count;
    for (size_t number = 1; number <= count; number++)
        order[number - 1] = (int64_t)((uint64_t)table->entries[number].serial << 31 | number);
    qsort(order, count, sizeof *order, compare_integers);
    for (size_t i = 0; i < count; i++)
        if (!copy_row(&table->entries[order[i] & INT32_MAX], rows + i * DICTIONARY_ROW_WIDTH, scratch))
            return NULL;
    return rows;
}

void dictionary_release(struct dictionary *table, struct dictionary_budget *budget)
{
    for (size_t i = 1; i <= table->count; i++)
        release_entry(&table->entries[i], budget);
    free_in_budget(table->entries, table->capacity * sizeof *table->entries, budget);
    free_in_budget(table->slots, table->slot_count * sizeof *table->slots, budget);
    free(table->sorted);
    *table = (struct dictionary){0};
}
