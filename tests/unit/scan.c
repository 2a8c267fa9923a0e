#include "base/scan.h"

#include "tests/unit/harness.h"

enum { LONGEST = 300, ROOM = 64 };

static const char first_members[] = {':', '\n', (char)0xe9}, second_members[] = {'\n', '\0', '"'};

static void check_marks(const char *marks, const char *members, const char *text, size_t length)
{
    for (size_t i = 0; i < 8 * scan_size(length); i++)
        CHECK_INTEGER(marks[i / 8] >> i % 8 & 1, i >= length || memchr(members, text[i], 3) != NULL);
}

static void both_ways_mark_the_members_and_the_end(void)
{
    struct byte_sets sets = {0};
    for (size_t i = 0; i < 3; i++) {
        byte_sets_add(&sets, first_members[i], true, false);
        byte_sets_add(&sets, second_members[i], false, true);
    }
    char text[LONGEST], first[ROOM], second[ROOM];
    for (size_t length = 0; length <= LONGEST; length++) {
        for (size_t i = 0; i < length; i++)
            text[i] = (char)hash_mix(length, i + 1);
        for (int is_portable = 0; is_portable < 2; is_portable++) {
            (is_portable ? scan_bytes_portably : scan_bytes)(&sets, text, length, first, second);
            check_marks(first, first_members, text, length);
            check_marks(second, second_members, text, length);
        }
    }
}

static void the_next_mark_is_found_at_any_distance(void)
{
    struct byte_sets sets = {0};
    byte_sets_add(&sets, ':', true, false);
    char text[LONGEST] = {[200] = ':'}, first[ROOM], second[ROOM];
    scan_bytes(&sets, text, LONGEST, first, second);
    for (size_t from = 0; from <= LONGEST; from++)
        CHECK_INTEGER(scan_next(first, from), from <= 200 ? 200 : LONGEST);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(both_ways_mark_the_members_and_the_end),
        TEST(the_next_mark_is_found_at_any_distance),
    };
    return RUN_SUITE(tests);
}
