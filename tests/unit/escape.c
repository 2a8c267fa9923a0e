#include "base/escape.h"

#include "tests/unit/harness.h"

typedef void escaper(struct buffer *out, struct text text);

static void check(escaper *escape, const char *text, const char *expected)
{
    struct buffer out = {0};
    escape(&out, text_of(text));
    CHECK_STRING(buffer_string(&out), expected);
    buffer_release(&out);
}

static void a_terminal_gets_no_control(void)
{
    check(escape_terminal, "\x1b[2J\r\n\t\x7f", "\\x1b[2J\\r\\n\\t\\x7f");
    check(escape_terminal, "\x9b|\xc2\x9b|\xe2\x80\xa8", "\\x9b|\\x9b|\\u2028");
    check(escape_terminal, "Paj\xe9 Paj\xc3\xa9 \xf0\x9f\x99\x82",
          "Paj\xc3\xa9 Paj\xc3\xa9 \xf0\x9f\x99\x82");
}

static void a_cell_is_one_cell_and_no_formula(void)
{
    check(escape_csv, "plain", "plain");
    check(escape_csv, "f(a, \"b\")", "\"f(a, \"\"b\"\")\"");
    check(escape_csv, "=SUM(A1)", "'=SUM(A1)");
    check(escape_csv, " @x", "\"' @x\"");
    check(escape_csv, "-2+3", "'-2+3");
    check(escape_csv, "-2.5", "-2.5");
    check(escape_csv, "a\nb", "a\\nb");
}

static void json_is_always_valid(void)
{
    check(escape_json, "a\"b\\c\n</script>", "\"a\\\"b\\\\c\\u000a\\u003c/script>\"");
    /* An overlong form, a surrogate and a sequence that is cut short. */
    check(escape_json, "\xc0\xaf", "\"\xc3\x80\xc2\xaf\"");
    check(escape_json, "\xed\xa0\xa0", "\"\xc3\xad\xc2\xa0\xc2\xa0\"");
    check(escape_json, "\xe2\xa1", "\"\xc3\xa2\xc2\xa1\"");
}

static void a_label_is_one_line_of_its_own_bytes(void)
{
    check(escape_label, "a\r\nb\xe9\xc3\x89", "a  b\xe9\xc3\x89");
}

static void safe_text_is_left_as_it_is(void)
{
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        uint64_t noise = test_random(&seed) | (round % 2 ? UINT64_C(0x808080c0808080e0) : 0);
        struct buffer once = {0};
        escape_terminal(&once, (struct text){(const char *)&noise, sizeof noise});
        CHECK_INTEGER(strlen(buffer_string(&once)), once.length);
        check(escape_terminal, buffer_string(&once), buffer_string(&once));
        buffer_release(&once);
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(a_terminal_gets_no_control), TEST(a_cell_is_one_cell_and_no_formula),
        TEST(json_is_always_valid),       TEST(a_label_is_one_line_of_its_own_bytes),
        TEST(safe_text_is_left_as_it_is),
    };
    return RUN_SUITE(tests);
}
