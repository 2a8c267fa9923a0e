#include "base/names.h"

#include "tests/unit/harness.h"

enum { LONGEST = 40 };

/* Texts that differ only in their length, or in one byte at any place. */
static struct text variant(char *bytes, size_t length, size_t changed)
{
    memset(bytes, 0, LONGEST);
    if (changed < length)
        bytes[changed] = 'x';
    return (struct text){bytes, length};
}

static void distinct_texts_get_the_next_number(void)
{
    struct names names = {0};
    char bytes[LONGEST];
    for (int pass = 0; pass < 2; pass++) {
        uint32_t number = 0;
        for (size_t length = 0; length <= LONGEST; length++) {
            for (size_t changed = 0; changed <= length; changed++) {
                struct text text = variant(bytes, length, changed);
                number++;
                CHECK_INTEGER(names_find(&names, 0, text), pass ? number : 0);
                CHECK_INTEGER(names_add(&names, 0, text), number);
                CU_ASSERT(text_equals(names_text(&names, number), text));
            }
        }
    }
    names_release(&names);
}

static void scopes_are_apart_and_copies_stay(void)
{
    struct names names = {0};
    CHECK_INTEGER(names_add(&names, 0, text_of("run")), 1);
    const char *first = names_text(&names, 1).bytes;
    for (uint64_t scope = 1; scope < 5000; scope++)
        CHECK_INTEGER(names_add(&names, scope << 32, text_of("run")), scope + 1);
    CU_ASSERT_PTR_EQUAL(names_text(&names, 1).bytes, first);
    CHECK_STRING(first, "run");
    names_release(&names);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(distinct_texts_get_the_next_number),
        TEST(scopes_are_apart_and_copies_stay),
    };
    return RUN_SUITE(tests);
}
