#include "base/table.h"

#include "tests/unit/harness.h"

static void check_style(enum table_style style, const char *expected)
{
    static const struct table_column columns[] = {{"name", false}, {"time", true}, {"note", false}};
    struct table table;
    table_init(&table, style, columns, COUNT_OF(columns));
    table_text(&table, "=\xc3\xa9,\x1b");
    table_fixed(&table, -15, 1);
    table_text(&table, "");
    table_printf(&table, "r%d", 2);
    table_unsigned(&table, 123456);
    table_decimal(&table, (struct decimal){5, -2});

    struct buffer out = {0};
    table_render(&table, &out);
    table_render(&table, &out);
    CHECK_STRING(buffer_string(&out), expected);
    buffer_release(&out);
    table_release(&table);
}

static void columns_align_by_characters(void)
{
    check_style(TABLE_ALIGNED, "name       time  note\n"
                               "=\xc3\xa9,\\x1b    -1.5\n"
                               "r2       123456  0.05\n");
}

static void csv_keeps_text_as_text(void)
{
    check_style(TABLE_CSV, "name,time,note\n\"'=\xc3\xa9,\\x1b\",-1.5,\nr2,123456,0.05\n");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(columns_align_by_characters),
        TEST(csv_keeps_text_as_text),
    };
    return RUN_SUITE(tests);
}
