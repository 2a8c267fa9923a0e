#include "base/text.h"

#include "tests/unit/harness.h"

static void parts_are_found_within_bounds(void)
{
    struct text text = {"abababcd", 7};
    CHECK_INTEGER(text_find(text, text_of("abc")), 4);
    CHECK_INTEGER(text_find(text, text_of("cd")), -1);
    CHECK_INTEGER(text_find(text, text_of("")), 0);
    CU_ASSERT(text_starts_with(text, text_of("aba")) && !text_starts_with(text, text_of("abababcd")));
    CU_ASSERT(text_ends_with(text, text_of("bc")) && !text_ends_with(text, text_of("d")));
}

static void case_and_blanks_can_be_ignored(void)
{
    CU_ASSERT(text_equals_any_case(text_of("Start_1"), text_of("sTART_1")));
    CU_ASSERT_FALSE(text_equals_any_case(text_of("["), text_of("{")));
    CU_ASSERT(text_is(text_trim(text_of(" \ta b\r\n")), "a b"));
    CU_ASSERT(text_is(text_trim(text_of("  ")), ""));
}

static void natural_order_is_total(void)
{
    static const char *const sorted[] = {"",
                                         "0",
                                         "00",
                                         "9",
                                         "10",
                                         "CPU2",
                                         "rank",
                                         "rank-2",
                                         "rank-02",
                                         "rank-2.9",
                                         "rank-2.10",
                                         "rank-10",
                                         "rank-99999999999999999999998",
                                         "rank-99999999999999999999999",
                                         "rank-a",
                                         "\xc3\xa9"};
    for (size_t i = 0; i < COUNT_OF(sorted); i++) {
        for (size_t j = 0; j < COUNT_OF(sorted); j++) {
            int order = text_compare_naturally(text_of(sorted[i]), text_of(sorted[j]));
            CHECK_INTEGER((order > 0) - (order < 0), (i > j) - (i < j));
        }
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(parts_are_found_within_bounds),
        TEST(case_and_blanks_can_be_ignored),
        TEST(natural_order_is_total),
    };
    return RUN_SUITE(tests);
}
