/* The arithmetic of base/number.h. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/wide.h"

/* Exponents saturate here, so that no chain of products overflows one. */
enum { EXPONENT_BOUND = 1000000000 };

/* Integers up to here are exact in a double. */
#define EXACT_IN_DOUBLE (UINT64_C(1) << DBL_MANT_DIG)

/* Rounds a magnitude that is exact, or else cut towards zero and too long for a mantissa. */
static struct decimal round_to_decimal(struct wide magnitude, bool negative, int64_t exponent)
{
    int64_t mantissa = 0;
    uint64_t dropped = 0;
    while (magnitude.high || magnitude.low == UINT64_MAX ||
           !apply_sign(magnitude.low + (dropped >= 5), negative, &mantissa)) {
        magnitude = wide_divide(magnitude, 10, &dropped);
        exponent++;
    }
    if (magnitude_of(exponent) > EXPONENT_BOUND)
        exponent = exponent < 0 ? -EXPONENT_BOUND : EXPONENT_BOUND;
    return (struct decimal){mantissa, (int32_t)exponent};
}

struct decimal decimal_reduce(struct decimal value)
{
    if (value.mantissa == 0)
        return (struct decimal){0, 0};
    while (value.mantissa % 10 == 0 && value.exponent < INT32_MAX) {
        value.mantissa /= 10;
        value.exponent++;
    }
    return value;
}

/* Two magnitudes at one exponent. If that is not the smaller one, `fine` is cut and is less than
 * a hundredth of `coarse`. */
struct aligned {
    struct wide coarse, fine;
    int64_t exponent;
    bool fine_is_cut;
};

static struct aligned align_decimals(struct decimal coarse, struct decimal fine)
{
    struct aligned pair = {wide_of(magnitude_of(coarse.mantissa)), wide_of(magnitude_of(fine.mantissa)),
                           coarse.exponent, false};
    if (coarse.mantissa == 0)
        pair.exponent = fine.exponent;
    for (; pair.exponent > fine.exponent && pair.coarse.high < 1024; pair.exponent--)
        pair.coarse = wide_multiply(pair.coarse, 10);
    for (int64_t gap = pair.exponent - fine.exponent; gap > 0 && pair.fine.low; gap--) {
        pair.fine_is_cut |= pair.fine.low % 10 != 0;
        pair.fine.low /= 10;
    }
    return pair;
}

static struct decimal add_aligned(struct decimal coarse, struct decimal fine)
{
    struct aligned pair = align_decimals(coarse, fine);
    bool negative = coarse.mantissa < 0;
    if (negative == (fine.mantissa < 0))
        return round_to_decimal(wide_add(pair.coarse, pair.fine), negative, pair.exponent);
    if (wide_is_below(pair.coarse, pair.fine))
        return round_to_decimal(wide_subtract(pair.fine, pair.coarse), !negative, pair.exponent);
    pair.fine.low += pair.fine_is_cut;
    return round_to_decimal(wide_subtract(pair.coarse, pair.fine), negative, pair.exponent);
}

struct decimal decimal_add(struct decimal a, struct decimal b)
{
    if (a.exponent == b.exponent && (magnitude_of(a.mantissa) | magnitude_of(b.mantissa)) <= INT64_MAX / 2)
        return (struct decimal){a.mantissa + b.mantissa, a.exponent};
    return a.exponent > b.exponent ? add_aligned(a, b) : add_aligned(b, a);
}

struct decimal decimal_multiply(struct decimal a, struct decimal b)
{
    struct wide product = wide_product(magnitude_of(a.mantissa), magnitude_of(b.mantissa));
    return round_to_decimal(product, (a.mantissa < 0) != (b.mantissa < 0), (int64_t)a.exponent + b.exponent);
}

struct decimal decimal_divide(struct decimal a, struct decimal b)
{
    uint64_t divisor = magnitude_of(b.mantissa);
    if (divisor == 0)
        return (struct decimal){0, 0};
    uint64_t rest;
    struct wide quotient = wide_divide(wide_of(magnitude_of(a.mantissa)), divisor, &rest);
    int64_t exponent = (int64_t)a.exponent - b.exponent;
    for (; rest && !quotient.high; exponent--) {
        struct wide digit = wide_divide(wide_product(rest, 10), divisor, &rest);
        quotient = wide_add(wide_multiply(quotient, 10), digit);
    }
    return round_to_decimal(quotient, (a.mantissa < 0) != (b.mantissa < 0), exponent);
}

int decimal_compare(struct decimal a, struct decimal b)
{
    if (a.exponent == b.exponent || !a.mantissa || !b.mantissa || (a.mantissa < 0) != (b.mantissa < 0))
        return (a.mantissa > b.mantissa) - (a.mantissa < b.mantissa);
    bool a_is_coarse = a.exponent > b.exponent;
    struct aligned pair = a_is_coarse ? align_decimals(a, b) : align_decimals(b, a);
    int order = (int)wide_is_below(pair.fine, pair.coarse) - (int)wide_is_below(pair.coarse, pair.fine);
    return a_is_coarse == (a.mantissa > 0) ? order : -order;
}

double decimal_to_double(struct decimal value)
{
    /* One operation on two exact operands is rounded correctly. */
    if (FLT_EVAL_METHOD == 0 && magnitude_of(value.mantissa) <= EXACT_IN_DOUBLE &&
        magnitude_of(value.exponent) <= SAFE_DIGITS) {
        double power = (double)powers_of_ten[magnitude_of(value.exponent)];
        return value.exponent < 0 ? (double)value.mantissa / power : (double)value.mantissa * power;
    }
    /* With no decimal point, the locale does not matter. */
    char text[2 * NUMBER_ROOM];
    char *end = print_integer(text, value.mantissa);
    *end++ = 'e';
    *print_integer(end, value.exponent) = '\0';
    return strtod(text, NULL);
}

/* Decimals of up to DBL_DIG digits are distinct as doubles, so one that reads back is the shortest. */
static bool find_short_decimal(double real, struct decimal *value)
{
    const double limit = (double)powers_of_ten[DBL_DIG];
    for (int decimals = 0; decimals <= SAFE_DIGITS; decimals++) {
        double scaled = real * (double)powers_of_ten[decimals];
        if (scaled <= -limit || scaled >= limit)
            return false;
        *value = (struct decimal){(int64_t)(scaled < 0 ? scaled - 0.5 : scaled + 0.5), -decimals};
        if (decimal_to_double(*value) == real)
            return true;
    }
    return false;
}

/* For a real of moderate size, real * 10^decimals is exactly significand * 5^decimals / 2^shift. The
 * nearest integer reads back if it is within half of the double's last place, which is 5^decimals here. */
static bool find_moderate_decimal(double real, struct decimal *value)
{
    int exponent;
    double fraction = frexp(fabs(real), &exponent);
    if (exponent < -28 || exponent > 46 || fraction == 0.5)
        return false;
    uint64_t significand = (uint64_t)ldexp(fraction, DBL_MANT_DIG);

    /* It starts at 14 or 15 digits, so that no shorter decimal is skipped. */
    int decimals = DBL_DIG - 1 - (int)floor(exponent * 0.30103);
    uint64_t last_place = 1;
    for (int i = 0; i < decimals; i++)
        last_place *= 5;
    for (int shift = DBL_MANT_DIG - exponent - decimals; shift > 0; shift--, decimals++, last_place *= 5) {
        struct wide scaled = wide_product(significand, last_place);
        uint64_t unit = UINT64_C(1) << shift;
        uint64_t above = scaled.low & (unit - 1);
        if (above == unit / 2)
            return false;
        if ((above < unit / 2 ? above : unit - above) <= last_place / 2) {
            int64_t nearest =
                (int64_t)(scaled.high << (64 - shift) | scaled.low >> shift) + (above > unit / 2);
            *value = decimal_reduce((struct decimal){real < 0 ? -nearest : nearest, -decimals});
            return true;
        }
    }
    return false;
}

static struct decimal round_to_digits(double real, int digits)
{
    char text[NUMBER_ROOM];
    if (snprintf(text, sizeof text, "%.*e", digits - 1, real) < 0)
        return (struct decimal){0, 0};
    int64_t mantissa = 0;
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (is_digit(*at))
            mantissa = mantissa * 10 + (*at - '0');
    }
    int32_t exponent = (int32_t)strtol(at + 1, NULL, 10) - (digits - 1);
    return (struct decimal){real < 0 ? -mantissa : mantissa, exponent};
}

static struct decimal find_long_decimal(double real)
{
    for (int digits = isnormal(real) ? DBL_DIG : 1; digits < DBL_DECIMAL_DIG; digits++) {
        struct decimal value = round_to_digits(real, digits);
        if (decimal_to_double(value) == real)
            return value;
        /* Above a power of two, doubles are twice as far apart: the next decimal out may do. */
        value.mantissa += real < 0 ? -1 : 1;
        if (decimal_to_double(value) == real)
            return value;
    }
    return round_to_digits(real, DBL_DECIMAL_DIG);
}

bool decimal_from_double(double real, struct decimal *value)
{
    if (!isfinite(real))
        return false;
    if (!find_short_decimal(real, value) && !find_moderate_decimal(real, value))
        *value = decimal_reduce(find_long_decimal(real));
    return true;
}

bool decimal_from_float(float real, struct decimal *value)
{
    if (!decimal_from_double(real, value))
        return false;
    int digits = 0;
    for (int64_t rest = value->mantissa; rest; rest /= 10)
        digits++;
    for (int dropped = digits - 1; dropped > 0; dropped--) {
        struct decimal shorter = {0, value->exponent + dropped};
        if (decimal_to_integer((struct decimal){value->mantissa, 0}, -dropped, &shorter.mantissa) &&
            (float)decimal_to_double(shorter) == real) {
            *value = shorter;
            break;
        }
    }
    return true;
}

bool multiply_divide(int64_t value, uint64_t multiplier, uint64_t divisor, int64_t *result)
{
    struct wide product = wide_add(wide_product(magnitude_of(value), multiplier), wide_of(divisor / 2));
    if (product.high >= divisor)
        return false;
    uint64_t rest;
    return apply_sign(wide_divide(product, divisor, &rest).low, value < 0, result);
}
