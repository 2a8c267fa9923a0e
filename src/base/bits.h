/* Words of bytes, the same on machines of either byte order. The first byte is the lowest. */
#ifndef BASE_BITS_H
#define BASE_BITS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
enum { MACHINE_IS_LITTLE_ENDIAN = 1 };
#else
enum { MACHINE_IS_LITTLE_ENDIAN = 0 };
#endif

#define IN_EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* `size` is at most 8, and a constant where speed matters. */
static inline uint64_t load_little(const void *bytes, size_t size)
{
    uint64_t word = 0;
    if (MACHINE_IS_LITTLE_ENDIAN) {
        memcpy(&word, bytes, size);
        return word;
    }
    for (size_t i = 0; i < size; i++)
        word |= (uint64_t)((const unsigned char *)bytes)[i] << (8 * i);
    return word;
}

static inline void store_little(void *bytes, uint64_t word, size_t size)
{
    if (MACHINE_IS_LITTLE_ENDIAN) {
        memcpy(bytes, &word, size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)bytes)[i] = (unsigned char)(word >> (8 * i));
}

/* The first 8 of `size` bytes, filled with zeros. Overlapping loads avoid both a loop and a read
 * past the end. */
static inline uint64_t load_up_to_8(const char *bytes, size_t size)
{
    if (size >= 8)
        return load_little(bytes, 8);
    if (size >= 4)
        return load_little(bytes, 4) | load_little(bytes + size - 4, 4) << (8 * (size - 4));
    if (size >= 2)
        return load_little(bytes, 2) | load_little(bytes + size - 1, 1) << (8 * (size - 1));
    return size ? load_little(bytes, 1) : 0;
}

/* `word` is not zero. */
static inline unsigned trailing_zeros(uint64_t word)
{
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(word);
#else
    unsigned count = 0;
    for (; !(word & 1); word >>= 1)
        count++;
    return count;
#endif
}

static inline unsigned count_ones(uint64_t word)
{
    word -= word >> 1 & IN_EVERY_BYTE(0x55);
    word = (word & IN_EVERY_BYTE(0x33)) + (word >> 2 & IN_EVERY_BYTE(0x33));
    return (unsigned)(((word + (word >> 4)) & IN_EVERY_BYTE(0x0f)) * IN_EVERY_BYTE(1) >> 56);
}

/* The number of bits that `word` needs, and 1 for zero. */
static inline unsigned bit_width(uint64_t word)
{
#ifdef __GNUC__
    return 64 - (unsigned)__builtin_clzll(word | 1);
#else
    unsigned count = 1;
    while (word >>= 1)
        count++;
    return count;
#endif
}

/* Folds `word` into `hash`. Every bit of either reaches the low bits of the result. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = hash * UINT64_C(0x9e3779b97f4a7c15) + word;
    hash = (hash ^ hash >> 29) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

#endif
