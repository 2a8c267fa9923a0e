#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "tests/unit/harness.h"

enum { ROUNDS = 20000, TEXT_ROOM = 128 };

static struct decimal decimal_of(const char *text)
{
    struct decimal value = {0, 0};
    REQUIRE(parse_decimal(text_of(text), &value));
    return value;
}

static void check_equal(struct decimal actual, struct decimal expected)
{
    CHECK_INTEGER(decimal_reduce(actual).mantissa, decimal_reduce(expected).mantissa);
    CHECK_INTEGER(decimal_reduce(actual).exponent, decimal_reduce(expected).exponent);
}

static void operations_round_to_the_mantissa(void)
{
    static const struct {
        struct decimal (*operation)(struct decimal, struct decimal);
        const char *a, *b, *expected;
    } cases[] = {
        {decimal_add, "0.1", "0.2", "0.3"},
        {decimal_add, "6660435.714286", "-6660435.714286", "0"},
        {decimal_add, "9223372036854775807", "1", "922337203685477581e1"},
        {decimal_add, "1e300", "-1e-300", "1e300"},
        {decimal_add, "0e300", "1e-300", "1e-300"},
        {decimal_add, "2000000000000000001", "-0.5000000000000000001", "2000000000000000000"},
        {decimal_multiply, "-1.5", "4e10", "-6e10"},
        {decimal_divide, "7", "2", "3.5"},
        {decimal_divide, "-2", "3", "-0.6666666666666666667"},
        {decimal_divide, "1", "9223372036854775807", "1.084202172485504434e-19"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_equal(cases[i].operation(decimal_of(cases[i].a), decimal_of(cases[i].b)),
                    decimal_of(cases[i].expected));
}

#ifdef __SIZEOF_INT128__

__extension__ typedef __int128 exact;

static int64_t random_mantissa(uint64_t *seed)
{
    int64_t value = (int64_t)(test_random(seed) >> (1 + test_random(seed) % 63));
    return test_random(seed) % 2 ? value : -value;
}

static exact rounded_quotient(exact value, exact divisor)
{
    return (value + (value < 0 ? -divisor : divisor) / 2) / divisor;
}

static struct decimal rounded(exact value, int32_t exponent)
{
    for (exact divisor = 1;; divisor *= 10, exponent++) {
        exact mantissa = rounded_quotient(value, divisor);
        if (mantissa >= INT64_MIN && mantissa <= INT64_MAX)
            return (struct decimal){(int64_t)mantissa, exponent};
    }
}

static void check_random_pair(uint64_t *seed)
{
    int32_t gap = (int32_t)(test_random(seed) % 19);
    struct decimal a = {random_mantissa(seed), gap - 7};
    struct decimal b = {random_mantissa(seed), -7};
    exact scaled = a.mantissa * (exact)powers_of_ten[gap];
    check_equal(decimal_add(a, b), rounded(scaled + b.mantissa, -7));
    check_equal(decimal_add(b, a), rounded(scaled + b.mantissa, -7));
    check_equal(decimal_multiply(a, b), rounded((exact)a.mantissa * b.mantissa, gap - 14));
    CHECK_INTEGER(decimal_compare(a, b), (scaled > b.mantissa) - (scaled < b.mantissa));
    CHECK_INTEGER(decimal_compare(b, a), (scaled < b.mantissa) - (scaled > b.mantissa));

    uint64_t divisor = magnitude_of(random_mantissa(seed)) + 1;
    exact quotient = rounded_quotient((exact)a.mantissa * magnitude_of(b.mantissa), divisor);
    int64_t result = 0;
    bool fits = multiply_divide(a.mantissa, magnitude_of(b.mantissa), divisor, &result);
    CU_ASSERT(fits ? result == quotient : quotient > INT64_MAX || quotient < INT64_MIN);
}

#endif

static void arithmetic_agrees_with_the_compilers_wide_integers(void)
{
#ifdef __SIZEOF_INT128__
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++)
        check_random_pair(&seed);
#else
    skip_test("the compiler has no integers of 128 bits");
#endif
}

static void doubles_give_their_shortest_decimal(void)
{
    static const struct {
        double real;
        const char *expected;
    } cases[] = {{0.1, "0.1"},
                 {-0.0, "0"},
                 {1e22, "1e22"},
                 {0.30000000000000004, "0.30000000000000004"},
                 {5e-324, "5e-324"},
                 {DBL_MAX, "1.7976931348623157e308"},
                 {0x1p-44, "5.684341886080802e-14"}};
    struct decimal value = {0, 0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CU_ASSERT(decimal_from_double(cases[i].real, &value));
        check_equal(value, decimal_of(cases[i].expected));
    }
    CU_ASSERT_FALSE(decimal_from_double((double)INFINITY, &value));
    CU_ASSERT_FALSE(decimal_from_double((double)NAN, &value));
}

static void doubles_and_short_decimals_come_back(void)
{
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS / 4; round++) {
        uint64_t bits = test_random(&seed);
        double real;
        memcpy(&real, &bits, sizeof real);
        struct decimal value = {0, 0};
        if (decimal_from_double(real, &value))
            CU_ASSERT(decimal_to_double(value) == real);

        char text[TEXT_ROOM];
        snprintf(text, sizeof text, "%llue%d",
                 (unsigned long long)(bits % powers_of_ten[1 + round % DBL_DIG]), round % 50 - 25);
        CU_ASSERT(decimal_to_double(decimal_of(text)) == strtod(text, NULL));
        CU_ASSERT(decimal_from_double(strtod(text, NULL), &value));
        check_equal(value, decimal_of(text));
    }
}

static void finds_the_digits_that_printf_finds(void)
{
    uint64_t state = 3;
    for (int i = 0; i < 20000; i++) {
        double real = ldexp((double)(test_random(&state) >> 11 | 1), i % 90 - 88);
        char text[NUMBER_ROOM];
        for (int digits = 15; digits <= 17; digits++) {
            REQUIRE(snprintf(text, sizeof text, "%.*g", digits, real) > 0);
            if (strtod(text, NULL) == real)
                break;
        }
        struct decimal expected, value;
        REQUIRE(parse_decimal(text_of(text), &expected) && decimal_from_double(real, &value));
        REQUIRE(decimal_compare(value, expected) == 0);
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(finds_the_digits_that_printf_finds),
        TEST(operations_round_to_the_mantissa),
        TEST(arithmetic_agrees_with_the_compilers_wide_integers),
        TEST(doubles_give_their_shortest_decimal),
        TEST(doubles_and_short_decimals_come_back),
    };
    return RUN_SUITE(tests);
}
