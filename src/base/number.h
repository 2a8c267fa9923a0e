/* Exact numbers to and from text, in no locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/digits.h"
#include "base/text.h"

/* mantissa * 10^exponent */
struct decimal {
    int64_t mantissa;
    int32_t exponent;
};

/* No parsed exponent is larger, either way. */
enum { DECIMAL_EXPONENT_LIMIT = 9999 };

static inline uint64_t magnitude_of(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* False if the number does not fit. */
static inline bool apply_sign(uint64_t magnitude, bool negative, int64_t *value)
{
    if (UNLIKELY(magnitude > (uint64_t)INT64_MAX + negative))
        return false;
    *value = negative && magnitude ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
    return true;
}

/* What parse_unsigned does for any but a short run of digits. */
bool parse_unsigned_slowly(struct text text, uint64_t *value);

/* Parsers take the whole text, and give false for anything else or for an overflow.
 * They accept a leading plus sign and leading zeros. */
static ALWAYS_INLINE bool parse_unsigned(struct text text, uint64_t *value)
{
    uint64_t sum;
    if (LIKELY(text.length > 0 && text.length <= 16 && digits_read(text.bytes, text.length, &sum))) {
        *value = sum;
        return true;
    }
    return parse_unsigned_slowly(text, value);
}

static inline bool parse_integer(struct text text, int64_t *value)
{
    bool negative = text.length > 1 && text.bytes[0] == '-' && is_digit(text.bytes[1]);
    if (negative)
        text = (struct text){text.bytes + 1, text.length - 1};
    uint64_t magnitude;
    return parse_unsigned(text, &magnitude) && apply_sign(magnitude, negative, value);
}

/* "-1.5", ".9", "1e+01". Digits that do not fit the mantissa are rounded away. */
bool parse_decimal(struct text text, struct decimal *value);
/* The number times 10^scale, rounded half away from zero, with every digit taken into account. */
bool parse_scaled(struct text text, int scale, int64_t *value);
/* "2s", "1.5ms", "10us", "7ns", "3min", "1h" as nanoseconds. Only 0 needs no unit. */
bool parse_duration(struct text text, int64_t *nanoseconds);
/* "64M", "2G", "512K" or plain bytes. */
bool parse_size(struct text text, uint64_t *bytes);

/* value * 10^scale as an integer, rounded half away from zero; false on overflow. */
bool decimal_to_integer(struct decimal value, int scale, int64_t *result);
/* Without trailing zeros in the mantissa; zero has exponent 0. */
struct decimal decimal_reduce(struct decimal value);
/* These round to what the mantissa holds. Division by zero gives zero. */
struct decimal decimal_add(struct decimal a, struct decimal b);
struct decimal decimal_multiply(struct decimal a, struct decimal b);
struct decimal decimal_divide(struct decimal a, struct decimal b);
int decimal_compare(struct decimal a, struct decimal b);
/* decimal_add, for hot loops. */
static inline void decimal_accumulate(struct decimal *sum, struct decimal term)
{
    if (LIKELY(sum->exponent == term.exponent &&
               ((uint64_t)sum->mantissa | (uint64_t)term.mantissa) >> 62 == 0))
        sum->mantissa += term.mantissa;
    else
        *sum = decimal_add(*sum, term);
}
/* The shortest decimal that reads back as `real`; false for infinities and NaN. */
bool decimal_from_double(double real, struct decimal *value);
/* Without the digits that only widening to a double adds, so that 0.1f is 0.1. */
bool decimal_from_float(float real, struct decimal *value);
double decimal_to_double(struct decimal value);

/* value * multiplier / divisor through 128 bits, rounded to nearest; false on overflow. */
bool multiply_divide(int64_t value, uint64_t multiplier, uint64_t divisor, int64_t *result);

/* Printers return the end of their text and write no terminator. They may scribble over
 * NUMBER_ROOM bytes. */
enum { NUMBER_ROOM = 48 };

/* What print_unsigned does from 100 on. */
char *print_large(char *out, uint64_t value);

static inline char *print_unsigned(char *out, uint64_t value)
{
    if (value >= 100)
        return print_large(out, value);
    unsigned tens = (unsigned)value / 10;
    *out = (char)('0' + tens);
    out += tens != 0;
    *out = (char)('0' + (unsigned)value % 10);
    return out + 1;
}

static inline char *print_integer(char *out, int64_t value)
{
    *out = '-';
    return print_unsigned(out + (value < 0), magnitude_of(value));
}

/* Plain notation, or with an exponent where that would be too long. */
char *print_decimal(char *out, struct decimal value);
/* value / 10^decimals, with exactly that many decimals (at most 18). */
char *print_fixed(char *out, int64_t value, int decimals);

#endif
