#include <stdio.h>
#include <time.h>

#include "harness.h"
#include "tdl/values/arithmetic.h"
#include "tdl/values/date.h"
#include "tdl/values/dictionary.h"

#define SECOND INT64_C(1000000000)

static void dates_agree_with_the_c_library(void)
{
    uint64_t state = 1;
    for (int i = 0; i < 2000; i++) {
        time_t seconds = (time_t)(test_random(&state) % 2000000000);
        char iso[40], other[40];
        int64_t time = 0;
        REQUIRE(strftime(iso, sizeof iso, "%Y-%m-%dT%H:%M:%S", gmtime(&seconds)));
        REQUIRE(strftime(other, sizeof other, "%a %d %b %Y %I:%M:%S %p", gmtime(&seconds)));
        CU_ASSERT(date_parse(text_of(iso), NULL, 0, &time) && time == seconds * SECOND);
        CU_ASSERT(date_parse(text_of(other), "%a %d %b %Y %I:%M:%S %p", 3600, &time) &&
                  time == (seconds - 3600) * SECOND);
    }
}

static void dates_take_fractions_and_zones(void)
{
    int64_t time = 0;
    CU_ASSERT(date_parse(text_of("1970-01-02 01:00:00.0000000015+01:00"), NULL, 7200, &time));
    CHECK_INTEGER(time, 86400 * SECOND + 2);
    CU_ASSERT(date_parse(text_of("02.01.1970"), NULL, 0, &time) && time == 86400 * SECOND);
    CU_ASSERT(!date_parse(text_of("2023-02-29"), NULL, 0, &time));
    CU_ASSERT(!date_parse(text_of("01/02/2024"), NULL, 0, &time));
    CU_ASSERT(!date_parse(text_of("2024"), "%Y%", 0, &time));
}

static void durations_have_days_hours_or_neither(void)
{
    int64_t time = 0;
    CU_ASSERT(duration_parse(text_of("10-13:27:06"), &time) && time == 912426 * SECOND);
    CU_ASSERT(duration_parse(text_of("01:02.5"), &time) && time == 62 * SECOND + SECOND / 2);
    CU_ASSERT(duration_parse(text_of("100:00:00"), &time) && time == 360000 * SECOND);
    CU_ASSERT(!duration_parse(text_of("1:2:3:4"), &time));
}

static void clocks_round_once(void)
{
    struct clock clock;
    struct cell rate = cell_integer(2400000000), ticks = cell_integer(INT64_C(9000000000000000002));
    int64_t time = 0;
    REQUIRE(clock_of_rate(&rate, &clock));
    CU_ASSERT(clock_convert(&clock, &ticks, &time));
    CHECK_INTEGER(time, INT64_C(3750000000000000001));
    REQUIRE(clock_of_unit("min", &clock));
    CU_ASSERT(clock_parse(&clock, text_of("0.5"), &time) && time == 30 * SECOND);
    CU_ASSERT(!clock_parse(&clock, text_of("1e10"), &time));
}

static void small_arithmetic_is_that_of_c(void)
{
    uint64_t state = 2;
    struct error error;
    for (int i = 0; i < 2000; i++) {
        int64_t x = (int32_t)test_random(&state), y = (int16_t)test_random(&state) | 1;
        const int64_t expected[] = {x + y, x - y, x * y, 0, x / y, x % y, x & y, x | y, x ^ y};
        struct cell a = cell_integer(x), b = cell_integer(y), result;
        for (unsigned operation = 0; operation < COUNT_OF(expected); operation++) {
            REQUIRE(arithmetic_apply(operation, &a, &b, NULL, &result, &error) == 0);
            CU_ASSERT(operation == OPERATION_DIVIDE ||
                      (result.kind == CELL_INTEGER && result.integer == expected[operation]));
        }
    }
}

enum { KEY_COUNT = 600 };

/* Short and long texts, alone and among other parts. */
static size_t make_key(size_t number, char *room, struct cell *keys)
{
    int length = sprintf(room, number % 2 ? "%zu" : "a longer key, number %zu", number / 4);
    keys[0] = cell_text((struct text){room, (size_t)length});
    keys[1] = keys[2] = keys[3] = cell_integer((int64_t)number);
    return number % 4 + 1;
}

static void a_table_agrees_with_an_array(void)
{
    struct dictionary table = {0};
    struct dictionary_budget budget = {0, 1 << 20};
    struct error error;
    int64_t expected[KEY_COUNT] = {0};
    uint64_t state = 3;
    for (int64_t turn = 1; turn < 20000; turn++) {
        char room[40];
        struct cell keys[DICTIONARY_KEYS];
        size_t number = test_random(&state) % KEY_COUNT, count = make_key(number, room, keys);
        const struct cell *found = dictionary_find(&table, keys, count);
        CHECK_INTEGER(found ? found->integer : 0, expected[number]);
        expected[number] = test_random(&state) % 3 ? turn : 0;
        struct cell value = expected[number] ? cell_integer(turn) : cell_missing();
        REQUIRE(dictionary_put(&table, keys, count, &value, &budget, &error) == 0);
    }
    dictionary_release(&table, &budget);
    CHECK_INTEGER(budget.used, 0);
}

static void tables_keep_to_their_budget(void)
{
    struct dictionary table = {0};
    struct dictionary_budget budget = {0, 1 << 20};
    struct error error;
    struct cell key = cell_integer(0);
    while (dictionary_put(&table, &key, 1, &key, &budget, &error) == 0)
        key.integer++;
    CHECK_CONTAINS(error.text, "outgrow 1 MB");
    CU_ASSERT(key.integer > 1000 && budget.used <= budget.limit);
    budget.is_shipped = true;
    CU_ASSERT(dictionary_put(&table, &key, 1, &key, &budget, &error) != 0);
    CU_ASSERT(strstr(error.text, "raise --memory") && !strstr(error.text, "description"));
    dictionary_release(&table, &budget);
}

static const struct test tests[] = {
    TEST(dates_agree_with_the_c_library),       TEST(dates_take_fractions_and_zones),
    TEST(durations_have_days_hours_or_neither), TEST(clocks_round_once),
    TEST(small_arithmetic_is_that_of_c),        TEST(a_table_agrees_with_an_array),
    TEST(tables_keep_to_their_budget),
};

int main(void)
{
    return RUN_SUITE(tests);
}
