/* The printers of base/number.h. */
#include "base/number.h"

enum {
    EIGHT_DIGITS = 100000000,
    PLAIN_DIGITS_LIMIT = 40, /* with a sign, a point and a word of scribble, below NUMBER_ROOM */
};

/* The first digit is in the lowest byte. */
#define DIGITS_4(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)
#define DIGITS_3(a, b, c)                                                                                    \
    DIGITS_4(a, b, c, 0), DIGITS_4(a, b, c, 1), DIGITS_4(a, b, c, 2), DIGITS_4(a, b, c, 3),                  \
        DIGITS_4(a, b, c, 4), DIGITS_4(a, b, c, 5), DIGITS_4(a, b, c, 6), DIGITS_4(a, b, c, 7),              \
        DIGITS_4(a, b, c, 8), DIGITS_4(a, b, c, 9)
#define DIGITS_2(a, b)                                                                                       \
    DIGITS_3(a, b, 0), DIGITS_3(a, b, 1), DIGITS_3(a, b, 2), DIGITS_3(a, b, 3), DIGITS_3(a, b, 4),           \
        DIGITS_3(a, b, 5), DIGITS_3(a, b, 6), DIGITS_3(a, b, 7), DIGITS_3(a, b, 8), DIGITS_3(a, b, 9)
#define DIGITS_1(a)                                                                                          \
    DIGITS_2(a, 0), DIGITS_2(a, 1), DIGITS_2(a, 2), DIGITS_2(a, 3), DIGITS_2(a, 4), DIGITS_2(a, 5),          \
        DIGITS_2(a, 6), DIGITS_2(a, 7), DIGITS_2(a, 8), DIGITS_2(a, 9)

const uint32_t digits_of_myriad[10000] = {DIGITS_1(0), DIGITS_1(1), DIGITS_1(2), DIGITS_1(3), DIGITS_1(4),
                                          DIGITS_1(5), DIGITS_1(6), DIGITS_1(7), DIGITS_1(8), DIGITS_1(9)};

const uint64_t powers_of_ten[SAFE_DIGITS + 1] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

char *print_large(char *out, uint64_t value)
{
    if (value < EIGHT_DIGITS)
        return digits_print_leading(out, (uint32_t)value);
    uint64_t upper = value / EIGHT_DIGITS;
    if (upper < EIGHT_DIGITS) {
        out = digits_print_leading(out, (uint32_t)upper);
    } else {
        out = digits_print_leading(out, (uint32_t)(upper / EIGHT_DIGITS));
        out = digits_print_8(out, (uint32_t)(upper % EIGHT_DIGITS));
    }
    return digits_print_8(out, (uint32_t)(value % EIGHT_DIGITS));
}

char *print_fixed(char *out, int64_t value, int decimals)
{
    if (decimals <= 0)
        return print_integer(out, value);
    uint64_t magnitude = magnitude_of(value);
    uint64_t one = powers_of_ten[decimals];
    /* Seconds are by far the commonest, and dividing by a constant is much cheaper. */
    uint64_t whole = decimals == 9 ? magnitude / 1000000000 : magnitude / one;
    *out = '-';
    char *point = print_unsigned(out + (value < 0), whole);
    /* A leading 1 keeps the fraction's zeros, and then gives way to the point. */
    char *end = print_large(point, magnitude - whole * one + one);
    *point = '.';
    return end;
}

static char *print_zeros(char *out, int64_t count)
{
    memset(out, '0', (size_t)count);
    return out + count;
}

/* `point` is the number of digits before the point, which may be negative or beyond them. */
static char *print_plain(char *out, struct text digits, int64_t point)
{
    size_t before = point < 0 ? 0 : (size_t)point;
    if (before >= digits.length) {
        memcpy(out, digits.bytes, digits.length);
        return print_zeros(out + digits.length, point - (int64_t)digits.length);
    }
    memcpy(out, digits.bytes, before);
    out = before ? out + before : print_zeros(out, 1);
    *out++ = '.';
    out = print_zeros(out, (int64_t)before - point);
    memcpy(out, digits.bytes + before, digits.length - before);
    return out + (digits.length - before);
}

char *print_decimal(char *out, struct decimal value)
{
    if (value.exponent == 0 || (value.mantissa == 0 && value.exponent > 0))
        return print_integer(out, value.mantissa);
    char room[NUMBER_ROOM];
    struct text digits = {room, (size_t)(print_unsigned(room, magnitude_of(value.mantissa)) - room)};
    int64_t point = (int64_t)digits.length + value.exponent;
    if (point > PLAIN_DIGITS_LIMIT || value.exponent < -PLAIN_DIGITS_LIMIT) {
        out = print_integer(out, value.mantissa);
        *out++ = 'e';
        return print_integer(out, value.exponent);
    }
    *out = '-';
    return print_plain(out + (value.mantissa < 0), digits, point);
}
