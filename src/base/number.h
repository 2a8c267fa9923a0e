/* Exact numbers to and from text, in no locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

/* mantissa * 10^exponent */
struct decimal {
    int64_t mantissa;
    int32_t exponent;
};

/* Parsers take the whole text, and give false for anything else or for an overflow. */
bool parse_unsigned(struct text text, uint64_t *value);
bool parse_integer(struct text text, int64_t *value);
/* "-1.5", ".9", "1e+01". Digits that do not fit the mantissa are rounded away. */
bool parse_decimal(struct text text, struct decimal *value);
/* The number times 10^scale, rounded half away from zero, with every digit taken into account. */
bool parse_scaled(struct text text, int scale, int64_t *value);
/* "2s", "1.5ms", "10us", "7ns", "3min", "1h" as nanoseconds. */
bool parse_duration(struct text text, int64_t *nanoseconds);
/* "64M", "2G", "512K" or plain bytes. */
bool parse_size(struct text text, uint64_t *bytes);

/* value * 10^scale as an integer, rounded half away from zero; false on overflow. */
bool decimal_to_integer(struct decimal value, int scale, int64_t *result);
/* Without trailing zeros in the mantissa; zero has exponent 0. */
struct decimal decimal_reduce(struct decimal value);
/* These round to what the mantissa holds. The divisor is not zero. */
struct decimal decimal_add(struct decimal a, struct decimal b);
struct decimal decimal_multiply(struct decimal a, struct decimal b);
struct decimal decimal_divide(struct decimal a, struct decimal b);
int decimal_compare(struct decimal a, struct decimal b);
/* The shortest decimal that reads back as `real`; false for infinities and NaN. */
bool decimal_from_double(double real, struct decimal *value);
double decimal_to_double(struct decimal value);

/* value * multiplier / divisor through 128 bits, rounded to nearest; false on overflow. */
bool multiply_divide(int64_t value, uint64_t multiplier, uint64_t divisor, int64_t *result);

/* Printers return the end of their text and write no terminator. They may scribble over
 * NUMBER_ROOM bytes. */
enum { NUMBER_ROOM = 48 };
char *print_unsigned(char *out, uint64_t value);
char *print_integer(char *out, int64_t value);
/* Plain notation, or with an exponent where that would be too long. */
char *print_decimal(char *out, struct decimal value);
/* value / 10^decimals, with exactly that many decimals (at most 18). */
char *print_fixed(char *out, int64_t value, int decimals);

#endif
