/* Unsigned integers of 128 bits. Define WIDE_PORTABLE to do without the compiler's own. */
#ifndef BASE_WIDE_H
#define BASE_WIDE_H

#include <stdbool.h>
#include <stdint.h>

struct wide {
    uint64_t high, low;
};

#if defined(__SIZEOF_INT128__) && !defined(WIDE_PORTABLE)

__extension__ typedef unsigned __int128 native_wide;

static inline struct wide wide_product(uint64_t a, uint64_t b)
{
    native_wide product = (native_wide)a * b;
    return (struct wide){(uint64_t)(product >> 64), (uint64_t)product};
}

/* value.high is below the divisor, so the quotient fits. */
static inline uint64_t wide_short_quotient(struct wide value, uint64_t divisor)
{
    native_wide high = (native_wide)value.high << 32 << 32;
    return (uint64_t)((high | value.low) / divisor);
}

#else

static inline struct wide wide_product(uint64_t a, uint64_t b)
{
    uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    uint64_t middle = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    uint64_t other_middle = (a & UINT32_MAX) * (b >> 32) + (middle & UINT32_MAX);
    return (struct wide){(a >> 32) * (b >> 32) + (middle >> 32) + (other_middle >> 32), a * b};
}

static inline uint64_t wide_short_quotient(struct wide value, uint64_t divisor)
{
    for (int bit = 0; bit < 64; bit++) {
        bool carry = value.high >> 63;
        value.high = value.high << 1 | value.low >> 63;
        value.low <<= 1;
        if (carry || value.high >= divisor) {
            value.high -= divisor;
            value.low |= 1;
        }
    }
    return value.low;
}

#endif

static inline struct wide wide_of(uint64_t value)
{
    return (struct wide){0, value};
}

static inline bool wide_is_below(struct wide a, struct wide b)
{
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}

/* Sums, differences and products wrap. */
static inline struct wide wide_add(struct wide a, struct wide b)
{
    uint64_t low = a.low + b.low;
    return (struct wide){a.high + b.high + (low < a.low), low};
}

static inline struct wide wide_subtract(struct wide a, struct wide b)
{
    return (struct wide){a.high - b.high - (a.low < b.low), a.low - b.low};
}

static inline struct wide wide_multiply(struct wide value, uint64_t factor)
{
    struct wide product = wide_product(value.low, factor);
    product.high += value.high * factor;
    return product;
}

static inline struct wide wide_divide(struct wide value, uint64_t divisor, uint64_t *remainder)
{
    struct wide quotient = {0, 0};
    if (value.high >= divisor) {
        quotient.high = value.high / divisor;
        value.high %= divisor;
    }
    quotient.low = value.high ? wide_short_quotient(value, divisor) : value.low / divisor;
    *remainder = value.low - quotient.low * divisor;
    return quotient;
}

#endif
