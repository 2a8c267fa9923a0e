#include "base/split.h"

#include "tests/unit/harness.h"

static void pieces_may_be_empty(void)
{
    struct text rest = text_of("a,,b");
    CU_ASSERT(text_is(text_take_until(&rest, ','), "a"));
    CU_ASSERT(text_is(text_take_until(&rest, ','), ""));
    CU_ASSERT(text_is(text_take_until(&rest, ','), "b"));
    CHECK_INTEGER(rest.length, 0);
    CHECK_INTEGER(text_take_until(&(struct text){0}, ',').length, 0);
}

static void words_lie_between_white_space(void)
{
    struct text rest = text_without_mark(text_of("\xef\xbb\xbf \tcaf\xc3\xa9  b\r\n"));
    CU_ASSERT(text_is(text_take_word(&rest), "caf\xc3\xa9"));
    CU_ASSERT(text_is(text_take_word(&rest), "b"));
    CU_ASSERT(text_is(text_take_word(&rest), ""));
}

int main(void)
{
    static const struct test tests[] = {TEST(pieces_may_be_empty), TEST(words_lie_between_white_space)};
    return RUN_SUITE(tests);
}
