#include "tdl/values/dictionary.h"

#include <stdlib.h>

/* Marks a key that is kept apart: words[0] is its hash and words[2] points to a long_key. */
#define LONG_KEY (UINT32_C(1) << 31)

struct long_key {
    size_t size, count;
    struct cell parts[DICTIONARY_KEYS];
    char texts[];
};

static struct long_key *long_key_of(const struct dictionary_entry *entry)
{
    struct long_key *key = NULL;
    memcpy(&key, &entry->words[2], sizeof(struct long_key *));
    return key;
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
    key = (struct dictionary_key){{0}, LONG_KEY | (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        key.words[0] = hash_part(key.words[0], &keys[i]);
    return key;
}

static bool same_part(const struct cell *a, const struct cell *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == CELL_TEXT)
        return text_equals(text_of_cell(a), text_of_cell(b));
    return a->kind == CELL_MISSING ||
           (a->integer == b->integer && (a->kind != CELL_DECIMAL || a->exponent == b->exponent));
}

static bool holds_key(const struct dictionary_entry *entry, const struct dictionary_key *key,
                      const struct cell *keys)
{
    if (entry->kinds != key->kinds || entry->words[0] != key->words[0])
        return false;
    if (!(key->kinds & LONG_KEY))
        return entry->words[1] == key->words[1] && entry->words[2] == key->words[2];
    const struct long_key *kept = long_key_of(entry);
    for (size_t i = 0; i < kept->count; i++)
        if (!same_part(&kept->parts[i], &keys[i]))
            return false;
    return true;
}

/* The key's entry, or the free one where it belongs. */
static struct dictionary_entry *probe_entry(const struct dictionary *table, const struct dictionary_key *key,
                                            const struct cell *keys)
{
    size_t slot = dictionary_home(table, key->words[0], key->words[1], key->words[2]);
    while (table->entries[slot].kinds && !holds_key(&table->entries[slot], key, keys))
        slot = (slot + 1) & (table->capacity - 1);
    return &table->entries[slot];
}

struct cell *dictionary_find_any(const struct dictionary *table, const struct cell *keys, size_t count)
{
    if (table->count == 0)
        return NULL;
    struct dictionary_key key = make_key(keys, count);
    struct dictionary_entry *entry = probe_entry(table, &key, keys);
    return entry->kinds ? &entry->value : NULL;
}

static size_t home_of(const struct dictionary *table, const struct dictionary_entry *entry)
{
    return dictionary_home(table, entry->words[0], entry->words[1],
                           entry->kinds & LONG_KEY ? 0 : entry->words[2]);
}

static void *allocate_in_budget(size_t size, struct dictionary_budget *budget, struct error *error)
{
    if (size > budget->limit - budget->used) {
        fail(error,
             "the description's tables outgrow %zu MB; delete what it no longer needs, or raise --memory",
             budget->limit >> 20);
        return NULL;
    }
    void *bytes = malloc(size);
    if (!bytes)
        fail_memory(error);
    else
        budget->used += size;
    return bytes;
}

static void free_in_budget(const void *bytes, size_t size, struct dictionary_budget *budget)
{
    budget->used -= size;
    free((void *)bytes);
}

static int grow_table(struct dictionary *table, struct dictionary_budget *budget, struct error *error)
{
    struct dictionary grown = *table;
    grown.capacity = table->capacity ? table->capacity * 2 : 16;
    grown.shift = table->capacity ? table->shift - 1 : 60;
    grown.entries = allocate_in_budget(grown.capacity * sizeof *grown.entries, budget, error);
    if (!grown.entries)
        return -1;
    memset(grown.entries, 0, grown.capacity * sizeof *grown.entries);
    for (size_t i = 0; i < table->capacity; i++) {
        if (!table->entries[i].kinds)
            continue;
        size_t slot = home_of(&grown, &table->entries[i]);
        while (grown.entries[slot].kinds)
            slot = (slot + 1) & (grown.capacity - 1);
        grown.entries[slot] = table->entries[i];
    }
    free_in_budget(table->entries, table->capacity * sizeof *table->entries, budget);
    *table = grown;
    return 0;
}

/* Small tables stay sparse, since a collision there is a mispredicted branch on the hot path. */
static bool is_crowded(const struct dictionary *table)
{
    return (table->count + 1) * (table->capacity < 1024 ? 8 : 2) > table->capacity;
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
        free_in_budget(long_key_of(entry), long_key_of(entry)->size, budget);
}

/* Moves later entries back over the gap, so that no probe stops short. */
static void remove_entry(struct dictionary *table, struct dictionary_entry *entry,
                         struct dictionary_budget *budget)
{
    size_t mask = table->capacity - 1, gap = (size_t)(entry - table->entries);
    release_entry(entry, budget);
    for (size_t slot = (gap + 1) & mask; table->entries[slot].kinds; slot = (slot + 1) & mask) {
        if (((slot - home_of(table, &table->entries[slot])) & mask) >= ((slot - gap) & mask)) {
            table->entries[gap] = table->entries[slot];
            gap = slot;
        }
    }
    table->entries[gap] = (struct dictionary_entry){0};
    table->count--;
    forget_order(table);
}

static struct long_key *copy_long_key(const struct cell *keys, size_t count, struct dictionary_budget *budget,
                                      struct error *error)
{
    size_t size = sizeof(struct long_key);
    for (size_t i = 0; i < count; i++)
        size += keys[i].kind == CELL_TEXT ? keys[i].length : 0;
    struct long_key *key = allocate_in_budget(size, budget, error);
    if (!key)
        return NULL;
    key->size = size;
    key->count = count;
    char *text = key->texts;
    for (size_t i = 0; i < count; i++) {
        key->parts[i] = keys[i];
        if (keys[i].kind == CELL_TEXT) {
            key->parts[i].bytes = memcpy(text, text_of_cell(&keys[i]).bytes, keys[i].length);
            text += keys[i].length;
        }
    }
    return key;
}

static struct dictionary_entry *insert_entry(struct dictionary *table, const struct dictionary_key *key,
                                             const struct cell *keys, size_t count,
                                             struct dictionary_budget *budget, struct error *error)
{
    if (is_crowded(table) && grow_table(table, budget, error))
        return NULL;
    struct dictionary_entry fresh = {
        {key->words[0], key->words[1], key->words[2]}, key->kinds, table->serial++, {{0}, {0}, 0}};
    if (key->kinds & LONG_KEY) {
        struct long_key *kept = copy_long_key(keys, count, budget, error);
        if (!kept)
            return NULL;
        memcpy(&fresh.words[2], &kept, sizeof(struct long_key *));
    }
    struct dictionary_entry *entry = probe_entry(table, key, keys);
    *entry = fresh;
    table->count++;
    forget_order(table);
    return entry;
}

int dictionary_put(struct dictionary *table, const struct cell *keys, size_t count, const struct cell *value,
                   struct dictionary_budget *budget, struct error *error)
{
    struct dictionary_key key = make_key(keys, count);
    struct dictionary_entry *entry = table->count ? probe_entry(table, &key, keys) : NULL;
    bool present = entry && entry->kinds;
    if (value->kind == CELL_MISSING) {
        if (present)
            remove_entry(table, entry, budget);
        return 0;
    }
    if (!present)
        entry = insert_entry(table, &key, keys, count, budget, error);
    if (!entry)
        return -1;
    struct cell copy = *value;
    if (value->kind == CELL_TEXT && value->length) {
        char *bytes = allocate_in_budget(value->length, budget, error);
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
    for (size_t i = 0; i < table->capacity; i++)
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

static bool unpack_keys(const struct dictionary_entry *entry, struct cell *row, struct scratch *scratch)
{
    unsigned count = 1 + (entry->kinds >> 4 != 0) + (entry->kinds >> 8 != 0);
    for (unsigned i = 0; i < count; i++) {
        row[i] = cell_make((entry->kinds >> 4 * (count - 1 - i) & 15) - 1, (int64_t)entry->words[i]);
        if (row[i].kind != CELL_TEXT)
            continue;
        char bytes[DICTIONARY_SHORT_TEXT];
        for (unsigned b = 0; b < DICTIONARY_SHORT_TEXT; b++)
            bytes[b] = (char)(entry->words[i] >> 8 * b);
        row[i] = cell_text((struct text){bytes, entry->words[i] >> 56});
        if (!copy_text(&row[i], scratch))
            return false;
    }
    return true;
}

static bool copy_row(const struct dictionary_entry *entry, struct cell *row, struct scratch *scratch)
{
    memset(row, 0, DICTIONARY_ROW_WIDTH * sizeof *row);
    row[DICTIONARY_KEYS] = entry->value;
    if (!copy_text(&row[DICTIONARY_KEYS], scratch))
        return false;
    if (!(entry->kinds & LONG_KEY))
        return unpack_keys(entry, row, scratch);
    const struct long_key *key = long_key_of(entry);
    for (size_t i = 0; i < key->count; i++) {
        row[i] = key->parts[i];
        if (!copy_text(&row[i], scratch))
            return false;
    }
    return true;
}

struct cell *dictionary_rows(const struct dictionary *table, struct scratch *scratch)
{
    struct cell *rows = scratch_take(scratch, table->count * DICTIONARY_ROW_WIDTH * sizeof *rows);
    int64_t *order = rows ? scratch_take(scratch, table->count * sizeof *order) : NULL;
    if (!order)
        return NULL;
    size_t count = 0;
    for (size_t slot = 0; slot < table->capacity; slot++)
        if (table->entries[slot].kinds)
            order[count++] = (int64_t)((uint64_t)table->entries[slot].serial << 31 | slot);
    qsort(order, count, sizeof *order, compare_integers);
    for (size_t i = 0; i < count; i++)
        if (!copy_row(&table->entries[order[i] & INT32_MAX], rows + i * DICTIONARY_ROW_WIDTH, scratch))
            return NULL;
    return rows;
}

void dictionary_release(struct dictionary *table, struct dictionary_budget *budget)
{
    for (size_t i = 0; i < table->capacity; i++)
        release_entry(&table->entries[i], budget);
    free_in_budget(table->entries, table->capacity * sizeof *table->entries, budget);
    free(table->sorted);
    *table = (struct dictionary){0};
}
