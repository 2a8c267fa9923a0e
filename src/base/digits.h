/* Decimal digits, eight at a time in one word. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include <stdbool.h>

#include "base/bits.h"
#include "base/compiler.h"

/* Any run of this many digits fits a uint64_t. */
enum { SAFE_DIGITS = 19 };

extern const uint64_t powers_of_ten[SAFE_DIGITS + 1];

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Each byte of `word` is a digit from 0 to 9. */
static ALWAYS_INLINE uint64_t digits_join(uint64_t word)
{
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* The four digits of each number below 10,000. */
extern const uint32_t digits_of_myriad[10000];

/* The inverse, for a value below 10^8. */
static ALWAYS_INLINE uint64_t digits_split(uint32_t value)
{
    return digits_of_myriad[value / 10000] | (uint64_t)digits_of_myriad[value % 10000] << 32;
}

/* `word` is text with '0' taken from each byte by exclusive or. Its lowest byte that was no digit,
 * and perhaps higher ones, are marked. */
static ALWAYS_INLINE uint64_t digits_mark_others(uint64_t word)
{
    return ((word + IN_EVERY_BYTE(0x80 - 10)) | word) & IN_EVERY_BYTE(0x80);
}

/* Exactly `length` digits, from 1 to 16. Knowing the length saves the search for their end. */
static ALWAYS_INLINE bool digits_read(const char *digits, size_t length, uint64_t *value)
{
    if (length <= 2) {
        uint64_t tens = length == 2 ? (uint64_t)(digits[0] - '0') : 0;
        uint64_t ones = (uint64_t)(digits[length - 1] - '0');
        *value = tens * 10 + ones;
        return tens <= 9 && ones <= 9;
    }
    if (length <= 8) {
        uint64_t word = (load_up_to_8(digits, length) ^ IN_EVERY_BYTE('0')) << (64 - 8 * length);
        *value = digits_join(word);
        return !digits_mark_others(word);
    }
    uint64_t upper = (load_little(digits, 8) ^ IN_EVERY_BYTE('0')) << (128 - 8 * length);
    uint64_t lower = load_little(digits + length - 8, 8) ^ IN_EVERY_BYTE('0');
    *value = digits_join(upper) * 100000000 + digits_join(lower);
    return !(digits_mark_others(upper) | digits_mark_others(lower));
}

/* Appends the run of digits that starts at `at` to *value, and returns its end. Nothing is read
 * from `end` on. *value wraps, so the caller checks the run's length against SAFE_DIGITS. */
static ALWAYS_INLINE const char *digits_scan(const char *at, const char *end, uint64_t *value)
{
    for (;; at += 8) {
        uint64_t word = load_up_to_8(at, (size_t)(end - at)) ^ IN_EVERY_BYTE('0');
        uint64_t others = digits_mark_others(word);
        if (others) {
            unsigned count = trailing_zeros(others) / 8;
            /* Two shifts, since one by 64 would be undefined. */
            *value = *value * powers_of_ten[count] + digits_join(word << (56 - 8 * count) << 8);
            return at + count;
        }
        *value = *value * 100000000 + digits_join(word);
    }
}

/* Exactly eight digits of a value below 10^8. */
static ALWAYS_INLINE char *digits_print_8(char *out, uint32_t value)
{
    store_little(out, digits_of_myriad[value / 10000] | (uint32_t)IN_EVERY_BYTE('0'), 4);
    store_little(out + 4, digits_of_myriad[value % 10000] | (uint32_t)IN_EVERY_BYTE('0'), 4);
    return out + 8;
}

/* A value from 1 to 10^8 - 1, with no leading zeros. Scribbles over eight bytes. */
static ALWAYS_INLINE char *digits_print_leading(char *out, uint32_t value)
{
    uint64_t word = value < 10000 ? (uint64_t)digits_of_myriad[value] << 32 : digits_split(value);
    unsigned zeros = trailing_zeros(word) / 8;
    store_little(out, (word | IN_EVERY_BYTE('0')) >> (8 * zeros), 8);
    return out + 8 - zeros;
}

#endif
