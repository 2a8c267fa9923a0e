#include "base/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/harness.h"

enum { ROUNDS = 20000, TEXT_ROOM = 128 };

/* Of any length, and often next to a power of ten. */
static uint64_t random_number(uint64_t *seed)
{
    uint64_t choice = test_random(seed);
    if (choice % 4 == 0)
        return powers_of_ten[test_random(seed) % (SAFE_DIGITS + 1)] + test_random(seed) % 3 - 1;
    return test_random(seed) >> (choice / 4 % 64);
}

static int64_t random_integer(uint64_t *seed)
{
    int64_t value = (int64_t)(random_number(seed) & INT64_MAX);
    return test_random(seed) % 2 ? value : -value - 1;
}

static const char *terminated(const char *start, char *end)
{
    *end = '\0';
    return start;
}

/* In a block of its exact size, so that a sanitizer sees any read past its end. */
static struct text isolate(const char *string)
{
    size_t length = strlen(string);
    char *bytes = malloc(length ? length : 1);
    REQUIRE(bytes);
    for (size_t i = 0; i < length; i++)
        bytes[i] = string[i];
    return (struct text){bytes, length};
}

static void integers_agree_with_the_c_library(void)
{
    uint64_t seed = 1;
    char ours[NUMBER_ROOM];
    char theirs[NUMBER_ROOM];
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t number = random_number(&seed);
        uint64_t parsed = 0;
        snprintf(theirs, sizeof theirs, "%" PRIu64, number);
        CHECK_STRING(terminated(ours, print_unsigned(ours, number)), theirs);
        struct text text = isolate(theirs);
        CU_ASSERT(parse_unsigned(text, &parsed) && parsed == number);
        free((void *)text.bytes);

        int64_t integer = random_integer(&seed);
        int64_t parsed_integer = 0;
        snprintf(theirs, sizeof theirs, "%" PRId64, integer);
        CHECK_STRING(terminated(ours, print_integer(ours, integer)), theirs);
        CU_ASSERT(parse_integer(text_of(theirs), &parsed_integer) && parsed_integer == integer);
    }
}

static void any_other_byte_anywhere_is_refused(void)
{
    for (size_t length = 1; length <= SAFE_DIGITS; length++) {
        for (size_t at = 0; at < length; at++) {
            for (int byte = 0; byte < 256; byte++) {
                char digits[] = "1234567890123456789";
                digits[at] = (char)byte;
                uint64_t value;
                bool is_valid = (byte >= '0' && byte <= '9') || (byte == '+' && at == 0 && length > 1);
                REQUIRE(parse_unsigned((struct text){digits, length}, &value) == is_valid);
            }
        }
    }
}

static void integers_stop_at_their_limits(void)
{
    uint64_t number = 0;
    int64_t integer = 0;
    CU_ASSERT(parse_unsigned(text_of("18446744073709551615"), &number) && number == UINT64_MAX);
    CU_ASSERT(parse_unsigned(text_of("000000000000000000000000042"), &number) && number == 42);
    CU_ASSERT_FALSE(parse_unsigned(text_of("18446744073709551616"), &number));
    CU_ASSERT(parse_integer(text_of("-9223372036854775808"), &integer) && integer == INT64_MIN);
    static const char *const refused[] = {
        "9223372036854775808", "-9223372036854775809", "", "-", "-+1", "--1", "1 "};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        CU_ASSERT_FALSE(parse_integer(text_of(refused[i]), &integer));
}

static void scaling_takes_every_digit_into_account(void)
{
    static const struct {
        const char *text;
        int scale;
        int64_t expected;
    } cases[] = {
        {"1.5530193000000e+01", 6, 15530193},
        {".9", 1, 9},
        {"5.", 0, 5},
        {"-0.0001", 9, -100000},
        {"0.0000000005", 9, 1},
        {"-0.0000000005", 9, -1},
        {"0.00000000049999999999999999999999", 9, 0},
        {"1700000000.123456789", 9, 1700000000123456789},
        {"1700000000.1234567895", 9, 1700000000123456790},
        {"9223372036854775807.49", 0, INT64_MAX},
        {"-9223372036854775807.5", 0, INT64_MIN},
        {"0.000000000000000000000000000001", 30, 1},
        {"0e400", 0, 0},
        {"9e-400", 0, 0},
    };
    int64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CU_ASSERT(parse_scaled(text_of(cases[i].text), cases[i].scale, &value));
        CHECK_INTEGER(value, cases[i].expected);
    }
    static const char *const refused[] = {"",
                                          ".",
                                          "-",
                                          "e5",
                                          "1e",
                                          "1e+",
                                          "1.2.3",
                                          "1,5",
                                          "nan",
                                          "0x10",
                                          "1e19",
                                          "9223372036854775807.5",
                                          "1e99999999999"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        CU_ASSERT_FALSE(parse_scaled(text_of(refused[i]), 0, &value));
}

/* An exponent takes the general path, and the plain form often a shorter one. */
static void plain_times_read_as_with_an_exponent(void)
{
    static const char alphabet[] = "01234567890123456789012345678901234567890123456789.:/";
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS; round++) {
        char text[TEXT_ROOM];
        size_t length = 1 + test_random(&seed) % 20;
        for (size_t i = 0; i < length; i++)
            text[i] = alphabet[test_random(&seed) % (sizeof alphabet - 1)];
        text[test_random(&seed) % length] = '.';
        memcpy(text + length, "e0", sizeof "e0");
        int64_t plain = 0;
        int64_t general = 0;
        CHECK_INTEGER(parse_scaled((struct text){text, length}, round % 13, &plain),
                      parse_scaled(text_of(text), round % 13, &general));
        CHECK_INTEGER(plain, general);
    }
}

static void fixed_numbers_print_and_read_back(void)
{
    uint64_t seed = 2;
    char ours[NUMBER_ROOM];
    char theirs[TEXT_ROOM];
    for (int round = 0; round < ROUNDS; round++) {
        int64_t value = random_integer(&seed);
        int decimals = 1 + round % 18;
        uint64_t one = powers_of_ten[decimals];
        int length = snprintf(theirs, sizeof theirs, "%s%" PRIu64 ".%0*" PRIu64, value < 0 ? "-" : "",
                              magnitude_of(value) / one, decimals, magnitude_of(value) % one);
        CHECK_STRING(terminated(ours, print_fixed(ours, value, decimals)), theirs);
        CHECK_STRING(terminated(ours, print_decimal(ours, (struct decimal){value, -decimals})), theirs);

        /* Further digits below a half change nothing. */
        snprintf(theirs + length, sizeof theirs - (size_t)length, "%.*s", round % 24,
                 "499999999999999999999999");
        struct text text = isolate(theirs);
        int64_t parsed = 0;
        CU_ASSERT(parse_scaled(text, decimals, &parsed) && parsed == value);
        free((void *)text.bytes);
    }
}

static void decimals_fit_their_room_and_read_back(void)
{
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        char room[NUMBER_ROOM];
        struct decimal value = {random_integer(&seed), (int32_t)(test_random(&seed) % 120) - 60};
        struct text text = {room, (size_t)(print_decimal(room, value) - room)};
        struct decimal parsed = {0, 0};
        CU_ASSERT(text.length < NUMBER_ROOM && parse_decimal(text, &parsed));
        CHECK_INTEGER(decimal_compare(parsed, value), 0);
    }
}

static void long_decimals_are_rounded_once(void)
{
    struct decimal value = {0, 0};
    CU_ASSERT(parse_decimal(text_of("1.500"), &value) && value.mantissa == 1500 && value.exponent == -3);
    CU_ASSERT(parse_decimal(text_of("9999999999999999944.9"), &value));
    CHECK_INTEGER(value.mantissa, 999999999999999994);
    CHECK_INTEGER(value.exponent, 1);
    CU_ASSERT_FALSE(parse_decimal(text_of("1e10000"), &value));
}

static void durations_and_sizes_have_units(void)
{
    static const struct {
        const char *text;
        int64_t expected;
    } durations[] = {
        {"2s", 2000000000}, {"1.5ms", 1500000},      {"10 us", 10000},      {"7ns", 7},
        {"0", 0},           {"0.5min", 30000000000}, {"1h", 3600000000000}, {"-1e-3s", -1000000}};
    int64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(durations); i++)
        CU_ASSERT(parse_duration(text_of(durations[i].text), &value) && value == durations[i].expected);
    static const char *const refused[] = {"5", "s", "", "5m", "1e10s"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        CU_ASSERT_FALSE(parse_duration(text_of(refused[i]), &value));

    uint64_t bytes = 0;
    CU_ASSERT(parse_size(text_of("64M"), &bytes) && bytes == 67108864);
    CU_ASSERT(parse_size(text_of("1.5GiB"), &bytes) && bytes == 1610612736);
    CU_ASSERT(parse_size(text_of("123"), &bytes) && bytes == 123);
    CU_ASSERT_FALSE(parse_size(text_of("-1K"), &bytes));
    CU_ASSERT_FALSE(parse_size(text_of("99999999999T"), &bytes));
}

int main(void)
{
    static const struct test tests[] = {
        TEST(integers_agree_with_the_c_library),     TEST(any_other_byte_anywhere_is_refused),
        TEST(integers_stop_at_their_limits),         TEST(scaling_takes_every_digit_into_account),
        TEST(plain_times_read_as_with_an_exponent),  TEST(fixed_numbers_print_and_read_back),
        TEST(decimals_fit_their_room_and_read_back), TEST(long_decimals_are_rounded_once),
        TEST(durations_and_sizes_have_units),
    };
    return RUN_SUITE(tests);
}
