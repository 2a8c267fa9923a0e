#include "base/names.h"

#include <stdlib.h>

#include "base/array.h"

enum { WORD = 8, TWO_WORDS = 16 };

struct name {
    struct text text;
    uint64_t scope;
    uint32_t older; /* the previous name with the same digest, or 0 */
};

/* A name's key in the map. hash_mix loses no bit of a word, so within one scope and one length, texts of
 * up to two words have different digests and need not be compared. */
struct digest {
    uint64_t key, subkey;
};

static ALWAYS_INLINE struct digest digest_of(uint64_t scope, struct text text)
{
    if (text.length <= WORD)
        return (struct digest){scope, load_up_to_8(text.bytes, text.length)};
    uint64_t hash = hash_mix(scope, load_little(text.bytes, WORD));
    for (size_t at = WORD; at + WORD < text.length; at += WORD)
        hash = hash_mix(hash, load_little(text.bytes + at, WORD));
    return (struct digest){hash + text.length, load_little(text.bytes + text.length - WORD, WORD)};
}

uint32_t names_find(const struct names *names, uint64_t scope, struct text text)
{
    struct digest digest = digest_of(scope, text);
    const uint64_t *newest = map_find(&names->numbers, digest.key, digest.subkey);
    for (uint32_t number = newest ? (uint32_t)*newest : 0; number; number = names->items[number - 1].older) {
        const struct name *name = &names->items[number - 1];
        if (name->scope == scope && name->text.length == text.length &&
            (text.length <= TWO_WORDS || memcmp(name->text.bytes, text.bytes, text.length) == 0))
            return number;
    }
    return 0;
}

static NEVER_INLINE uint32_t append_name(struct names *names, uint64_t scope, struct text text)
{
    if (names->count == UINT32_MAX || ARRAY_RESERVE(names->items, names->capacity, names->count + 1))
        return 0;
    struct digest digest = digest_of(scope, text);
    text.bytes = arena_copy(&names->arena, text);
    uint64_t *newest = text.bytes ? map_insert(&names->numbers, digest.key, digest.subkey) : NULL;
    if (!newest)
        return 0;
    names->items[names->count++] = (struct name){text, scope, (uint32_t)*newest};
    *newest = names->count;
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
    map_release(&names->numbers);
    arena_release(&names->arena);
    *names = (struct names){0};
}
