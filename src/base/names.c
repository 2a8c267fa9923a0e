#include "base/names.h"

#include <stdlib.h>

#include "base/array.h"

enum { WORD = 8 };

struct name {
    struct text text;
    uint64_t scope;
};

static ALWAYS_INLINE uint64_t hash_name(uint64_t scope, struct text text)
{
    uint64_t hash = hash_mix(scope, text.length);
    if (text.length <= WORD)
        return hash_mix(hash, load_up_to_8(text.bytes, text.length));
    for (size_t at = 0; at + WORD < text.length; at += WORD)
        hash = hash_mix(hash, load_little(text.bytes + at, WORD));
    return hash_mix(hash, load_little(text.bytes + text.length - WORD, WORD));
}

uint32_t names_find(const struct names *names, uint64_t scope, struct text text)
{
    uint64_t hash = hash_name(scope, text);
    size_t probes = 0;
    for (;;) {
        uint32_t number = hash_index_next(&names->numbers, hash, &probes);
        if (!number ||
            (names->items[number - 1].scope == scope && text_equals(names->items[number - 1].text, text)))
            return number;
    }
}

static NEVER_INLINE uint32_t append_name(struct names *names, uint64_t scope, struct text text)
{
    if (names->count == UINT32_MAX || ARRAY_RESERVE(names->items, names->capacity, names->count + 1))
        return 0;
    text.bytes = arena_copy(&names->arena, text);
    if (!text.bytes || hash_index_add(&names->numbers, hash_name(scope, text), (uint32_t)names->count + 1))
        return 0;
    names->items[names->count++] = (struct name){text, scope};
    return (uint32_t)names->count;
}

uint32_t names_add(struct names *names, uint64_t scope, struct text text)
{
    uint32_t number = names_find(names, scope, text);
    return LIKELY(number) ? number : append_name(names, scope, text);
}

struct text names_text(const struct names *names, uint32_t number)
{
    return number ? names->items[number - 1].text : text_of("");
}

void names_release(struct names *names)
{
    free(names->items);
    hash_index_release(&names->numbers);
    arena_release(&names->arena);
    *names = (struct names){0};
}
