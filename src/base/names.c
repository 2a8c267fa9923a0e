#include "base/names.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/bits.h"

enum { FIRST_SLOT_COUNT = 32, WORD = 8, TWO_WORDS = 16 };

/* A text of up to two words is told apart without following its pointer. */
struct name {
    uint64_t head, tail; /* its first and last word; they may overlap */
    uint64_t scope;
    struct text text;
};

static ALWAYS_INLINE struct name name_of(uint64_t scope, struct text text)
{
    uint64_t tail = text.length > WORD ? load_little(text.bytes + text.length - WORD, WORD) : 0;
    return (struct name){load_up_to_8(text.bytes, text.length), tail, scope, text};
}

static ALWAYS_INLINE uint64_t name_hash(const struct name *name)
{
    uint64_t hash = hash_mix(name->scope, name->head);
    if (name->text.length <= WORD)
        return hash;
    for (size_t at = WORD; at + WORD < name->text.length; at += WORD)
        hash = hash_mix(hash, load_little(name->text.bytes + at, WORD));
    return hash_mix(hash + name->text.length, name->tail);
}

static ALWAYS_INLINE bool name_equals(const struct name *a, const struct name *b)
{
    size_t length = a->text.length;
    if (a->head != b->head || a->tail != b->tail || a->scope != b->scope || length != b->text.length)
        return false;
    return length <= TWO_WORDS || memcmp(a->text.bytes + WORD, b->text.bytes + WORD, length - TWO_WORDS) == 0;
}

/* The slot that holds the name's number, or the free one that would. */
static ALWAYS_INLINE uint32_t *probe(const struct names *names, const struct name *name)
{
    for (size_t at = (size_t)name_hash(name);; at++) {
        uint32_t *slot = &names->slots[at & (names->slot_count - 1)];
        if (!*slot || name_equals(&names->items[*slot - 1], name))
            return slot;
    }
}

uint32_t names_find(const struct names *names, uint64_t scope, struct text text)
{
    struct name name = name_of(scope, text);
    return names->count ? *probe(names, &name) : 0;
}

static int grow_slots(struct names *names)
{
    size_t count = names->slot_count ? 2 * names->slot_count : FIRST_SLOT_COUNT;
    uint32_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return -1;
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    for (size_t i = 0; i < names->count; i++)
        *probe(names, &names->items[i]) = (uint32_t)i + 1;
    return 0;
}

/* Slots are small, so a table that is three quarters empty costs little and seldom probes twice. */
static NEVER_INLINE uint32_t append(struct names *names, uint64_t scope, struct text text)
{
    if (names->count == UINT32_MAX || ARRAY_RESERVE(names->items, names->capacity, names->count + 1))
        return 0;
    if (names->count >= names->slot_count / 4 && grow_slots(names))
        return 0;
    text.bytes = arena_copy(&names->arena, text);
    if (!text.bytes)
        return 0;
    struct name *name = &names->items[names->count++];
    *name = name_of(scope, text);
    *probe(names, name) = (uint32_t)names->count;
    return (uint32_t)names->count;
}

uint32_t names_add(struct names *names, uint64_t scope, struct text text)
{
    uint32_t number = names_find(names, scope, text);
    return LIKELY(number) ? number : append(names, scope, text);
}

struct text names_text(const struct names *names, uint32_t number)
{
    return number ? names->items[number - 1].text : text_of("");
}

void names_release(struct names *names)
{
    free(names->items);
    free(names->slots);
    arena_release(&names->arena);
    *names = (struct names){0};
}
