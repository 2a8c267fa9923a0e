/* The parsers of base/number.h. */
#include "base/number.h"
#include "base/wide.h"

/* A written number, cut after SAFE_DIGITS significant digits. Rounding half away from zero needs
 * no more of the rest than its first digit. */
struct numeral {
    uint64_t digits;
    int64_t exponent;
    bool negative;
    bool rest_rounds_up;
};

struct unit {
    const char *suffix;
    uint64_t factor;
    int scale;
};

bool parse_unsigned_slowly(struct text text, uint64_t *value)
{
    size_t at = text.length > 0 && text.bytes[0] == '+';
    if (at == text.length)
        return false;
    uint64_t sum = 0;
    const char *safe_end = text.bytes + (text.length < SAFE_DIGITS ? text.length : SAFE_DIGITS);
    for (at = (size_t)(digits_scan(text.bytes + at, safe_end, &sum) - text.bytes); at < text.length; at++) {
        unsigned digit = (unsigned)(text.bytes[at] - '0');
        if (digit > 9 || sum > (UINT64_MAX - digit) / 10)
            return false;
        sum = sum * 10 + digit;
    }
    *value = sum;
    return true;
}

/* Takes digits and one point, already checked, of which there are too many for one word. */
static NEVER_INLINE void cut_digits(const char *at, const char *end, struct numeral *numeral)
{
    size_t dropped = 0;
    numeral->digits = 0;
    for (; at < end; at++) {
        if (*at == '.')
            continue;
        if (numeral->digits < powers_of_ten[SAFE_DIGITS - 1])
            numeral->digits = numeral->digits * 10 + (uint64_t)(*at - '0');
        else if (dropped++ == 0)
            numeral->rest_rounds_up = *at >= '5';
    }
    numeral->exponent += (int64_t)dropped;
}

static NEVER_INLINE bool read_exponent(const char *at, const char *end, struct numeral *numeral)
{
    int64_t exponent;
    if (*at != 'e' && *at != 'E')
        return false;
    at++;
    if (!parse_integer((struct text){at, (size_t)(end - at)}, &exponent) ||
        magnitude_of(exponent) > INT32_MAX)
        return false;
    numeral->exponent += exponent;
    return true;
}

static ALWAYS_INLINE bool read_numeral(struct text text, struct numeral *numeral)
{
    if (text.length == 0)
        return false;
    const char *first = text.bytes;
    const char *end = first + text.length;
    bool negative = *first == '-';
    if (UNLIKELY(negative || *first == '+'))
        first++;

    uint64_t digits = 0;
    const char *at = digits_scan(first, end, &digits);
    ptrdiff_t whole = at - first;
    ptrdiff_t decimals = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = digits_scan(fraction, end, &digits);
        decimals = at - fraction;
    }
    *numeral = (struct numeral){.digits = digits, .exponent = -decimals, .negative = negative};
    if (UNLIKELY(whole + decimals > SAFE_DIGITS))
        cut_digits(first, at, numeral);
    return whole + decimals > 0 && (LIKELY(at == end) || read_exponent(at, end, numeral));
}

static ALWAYS_INLINE bool scale_numeral(const struct numeral *numeral, int scale, int64_t *value)
{
    int64_t shift = numeral->exponent + scale;
    uint64_t magnitude = 0;
    if (shift >= 0 && shift <= SAFE_DIGITS) {
        /* A numeral that was cut overflows with any shift but 0. */
        struct wide product = wide_product(numeral->digits + numeral->rest_rounds_up, powers_of_ten[shift]);
        if (product.high)
            return false;
        magnitude = product.low;
    } else if (shift < 0 && shift >= -SAFE_DIGITS) {
        uint64_t divisor = powers_of_ten[-shift];
        magnitude = numeral->digits / divisor + (numeral->digits % divisor >= divisor / 2);
    } else if (shift > 0 && numeral->digits) {
        return false;
    }
    return apply_sign(magnitude, numeral->negative, value);
}

static NEVER_INLINE bool parse_scaled_slowly(struct text text, int scale, int64_t *value)
{
    struct numeral numeral;
    return read_numeral(text, &numeral) && scale_numeral(&numeral, scale, value);
}

/* Most times have up to seven digits, a point, and no more decimals than are kept. Such a number
 * needs no rounding and cannot overflow. */
bool parse_scaled(struct text text, int scale, int64_t *value)
{
    if (text.length < 8 || scale < 0 || scale > 11)
        return parse_scaled_slowly(text, scale, value);
    uint64_t others = digits_mark_others(load_little(text.bytes, 8) ^ IN_EVERY_BYTE('0'));
    size_t point = others ? trailing_zeros(others) / 8 : 0;
    size_t decimals = text.length - point - 1;
    uint64_t whole;
    uint64_t fraction;
    if (point == 0 || text.bytes[point] != '.' || decimals == 0 || decimals > (size_t)scale ||
        !digits_read(text.bytes, point, &whole) || !digits_read(text.bytes + point + 1, decimals, &fraction))
        return parse_scaled_slowly(text, scale, value);
    *value = (int64_t)(whole * powers_of_ten[scale] + fraction * powers_of_ten[(size_t)scale - decimals]);
    return true;
}

bool decimal_to_integer(struct decimal value, int scale, int64_t *result)
{
    struct numeral numeral = {
        .digits = magnitude_of(value.mantissa), .exponent = value.exponent, .negative = value.mantissa < 0};
    return scale_numeral(&numeral, scale, result);
}

bool parse_decimal(struct text text, struct decimal *value)
{
    struct numeral numeral;
    if (!read_numeral(text, &numeral))
        return false;
    int64_t mantissa;
    while (!apply_sign(numeral.digits + numeral.rest_rounds_up, numeral.negative, &mantissa)) {
        numeral.rest_rounds_up = numeral.digits % 10 >= 5;
        numeral.digits /= 10;
        numeral.exponent++;
    }
    if (UNLIKELY(magnitude_of(numeral.exponent) > DECIMAL_EXPONENT_LIMIT)) {
        if (mantissa)
            return false;
        numeral.exponent = 0;
    }
    *value = (struct decimal){mantissa, (int32_t)numeral.exponent};
    return true;
}

static bool apply_unit(struct text number, const struct unit *unit, int64_t *value)
{
    if (unit->factor == 1)
        return parse_scaled(number, unit->scale, value);
    struct decimal amount;
    struct decimal factor = {(int64_t)unit->factor, 0};
    return parse_decimal(number, &amount) &&
           decimal_to_integer(decimal_multiply(amount, factor), unit->scale, value);
}

static bool parse_quantity(struct text text, const struct unit *units, size_t count, int64_t *value)
{
    struct text number = text;
    while (number.length && !is_digit(number.bytes[number.length - 1]) &&
           number.bytes[number.length - 1] != '.')
        number.length--;
    if (number.length == 0)
        return false;
    struct text suffix = text_trim((struct text){text.bytes + number.length, text.length - number.length});
    for (size_t i = 0; i < count; i++) {
        if (text_equals_any_case(suffix, text_of(units[i].suffix)))
            return apply_unit(number, &units[i], value);
    }
    return false;
}

bool parse_duration(struct text text, int64_t *nanoseconds)
{
    static const struct unit units[] = {
        {"ns", 1, 0}, {"us", 1, 3}, {"\xc2\xb5s", 1, 3}, {"\xce\xbcs", 1, 3},
        {"ms", 1, 6}, {"s", 1, 9},  {"min", 60, 9},      {"h", 3600, 9},
    };
    struct decimal bare;
    if (parse_decimal(text, &bare) && bare.mantissa == 0) {
        *nanoseconds = 0;
        return true;
    }
    return parse_quantity(text, units, COUNT_OF(units), nanoseconds);
}

bool parse_size(struct text text, uint64_t *bytes)
{
#define KILO UINT64_C(1024)
    static const struct unit units[] = {
        {"B", 1, 0},
        {"K", KILO, 0},
        {"KB", KILO, 0},
        {"KiB", KILO, 0},
        {"M", KILO << 10, 0},
        {"MB", KILO << 10, 0},
        {"MiB", KILO << 10, 0},
        {"G", KILO << 20, 0},
        {"GB", KILO << 20, 0},
        {"GiB", KILO << 20, 0},
        {"T", KILO << 30, 0},
        {"TB", KILO << 30, 0},
        {"TiB", KILO << 30, 0},
    };
#undef KILO
    if (parse_unsigned(text, bytes))
        return true;
    int64_t value;
    if (!parse_quantity(text, units, COUNT_OF(units), &value) || text.bytes[0] == '-')
        return false;
    *bytes = (uint64_t)value;
    return true;
}
