#include "base/json.h"

#include "tests/unit/harness.h"

/* The tokens of a text that arrives `step` bytes at a time, or else the fault. */
static const char *spell_tokens(const char *json, size_t step)
{
    static const char *const marks[] = {
        [JSON_OBJECT] = "{", [JSON_ARRAY] = "[", [JSON_CLOSE] = ")", [JSON_KEY] = "k", [JSON_STRING] = "s",
        [JSON_NUMBER] = "n", [JSON_TRUE] = "T",  [JSON_FALSE] = "F", [JSON_NULL] = "N"};
    static struct buffer out;
    struct json_reader reader = {.unread = {json, 0}, .has_more = true};
    struct text text;
    out.length = 0;
    for (enum json_token token; (token = json_next(&reader, &text)) != JSON_ENDED;) {
        if (token == JSON_FAILED)
            return reader.fault;
        if (token == JSON_NEEDS_MORE) {
            size_t left = strlen(reader.unread.bytes + reader.unread.length);
            reader.unread.length += step < left ? step : left;
            reader.has_more = step < left;
            continue;
        }
        buffer_append_string(&out, marks[token]);
        json_unescape(text, &out);
    }
    return buffer_string(&out);
}

static void check_in_any_pieces(const char *json, const char *expected)
{
    for (size_t step = 1; step <= strlen(json) + 1; step++)
        CHECK_STRING(spell_tokens(json, step), expected);
}

static void tokens_keep_their_digits(void)
{
    check_in_any_pieces(
        " {\"a\" : [1, -0.5e+10, 123456789012345678901234567890, {}, []],\r\n\"\":[true,false,null]} ",
        "{ka[n1n-0.5e+10n123456789012345678901234567890{)[))k[TFN))");
    check_in_any_pieces("12", "n12");
}

/* RFC 8259 spells the G clef, U+1D11E, as this pair. */
static void escapes_become_utf8(void)
{
    check_in_any_pieces("\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u00E9\\uD834\\uDD1E\"",
                        "s\"\\/\b\f\n\r\t\xc3\xa9\xf0\x9d\x84\x9e");
    check_in_any_pieces("\"\\udd1e\\ud834\\u0041\\ud834\"", "s\xef\xbf\xbd\xef\xbf\xbd"
                                                            "A\xef\xbf\xbd");
}

static void faults_are_named(void)
{
    static const char *const cases[][2] = {
        {"", "the JSON is cut short"},
        {"[1.", "the JSON is cut short"},
        {"[tru", "the JSON is cut short"},
        {"\"\\u12", "the JSON is cut short"},
        {"[1,]", "expected a JSON value"},
        {"[-x]", "expected a JSON value"},
        {"[nil]", "expected a JSON value"},
        {"[01]", "expected `,` or `]`"},
        {"{\"a\":1]", "expected `,` or `}`"},
        {"{\"a\" 1}", "expected `:`"},
        {"{\"a\":1,}", "expected a key in quotes"},
        {"\"\\x\"", "a string has an invalid escape"},
        {"\"\\u12g4\"", "a string has an invalid escape"},
        {"\"\n\"", "a string has a control character, or lacks its closing quote"},
        {"{},", "more follows the JSON value"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_in_any_pieces(cases[i][0], cases[i][1]);
    static char deep[JSON_DEPTH_LIMIT + 2];
    memset(deep, '[', JSON_DEPTH_LIMIT + 1);
    CHECK_CONTAINS(spell_tokens(deep, 100), "nested more than 2048");
}

int main(void)
{
    static const struct test tests[] = {TEST(tokens_keep_their_digits), TEST(escapes_become_utf8),
                                        TEST(faults_are_named)};
    return RUN_SUITE(tests);
}
