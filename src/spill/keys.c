#include "spill/keys.h"

#include <string.h>

enum { INSERTION_LIMIT = 64 };

static void sort_by_insertion(struct key *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct key key = keys[i];
        size_t at = i;
        for (; at > 0 && key_precedes(key, keys[at - 1]); at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

size_t keys_count_preceding(const struct key *keys, size_t count, struct key key)
{
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        bool precedes = key_precedes(keys[low + half], key);
        low += precedes ? count - half : 0;
        count = half;
    }
    return low;
}

/* Only the keys where the two halves overlap move. */
static void merge_halves(struct key *keys, size_t middle, size_t count, struct key *scratch)
{
    if (!key_precedes(keys[middle], keys[middle - 1]))
        return;
    size_t settled = keys_count_preceding(keys, middle, keys[middle]);
    memcpy(scratch, keys + settled, (middle - settled) * sizeof *keys);

    const struct key *left = scratch;
    const struct key *left_end = scratch + (middle - settled);
    const struct key *right = keys + middle;
    struct key *out = keys + settled;
    while (left < left_end && right < keys + count) {
        bool right_first = key_precedes(*right, *left);
        *out++ = *(right_first ? right : left);
        right += right_first;
        left += !right_first;
    }
    memcpy(out, left, (size_t)(left_end - left) * sizeof *keys);
}

static size_t at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

size_t keys_in_order(const struct key *keys, size_t count)
{
    size_t ordered = at_most(count, 1);
    while (ordered < count && !key_precedes(keys[ordered], keys[ordered - 1]))
        ordered++;
    return ordered;
}

void keys_sort(struct key *keys, size_t count, struct key *scratch)
{
    size_t ordered = keys_in_order(keys, count);
    if (ordered == count)
        return;
    for (size_t at = ordered - ordered % INSERTION_LIMIT; at < count; at += INSERTION_LIMIT)
        sort_by_insertion(keys + at, at_most(count - at, INSERTION_LIMIT));
    for (size_t width = INSERTION_LIMIT; width < count; width *= 2) {
        for (size_t at = 0; at + width < count; at += 2 * width)
            merge_halves(keys + at, width, at_most(count - at, 2 * width), scratch);
    }
}
