#include "base/buffer.h"
#include "described.h"
#include "harness.h"
#include "tdl/predicate.h"

#define ROWS "source text { } state task; counter flops; record row { job: name; start: time; } "

static const char *errors_of(const char *body)
{
    return described(body, text_of(""));
}

static void an_error_has_a_place_a_caret_and_a_hint(void)
{
    CHECK_STRING(errors_of(ROWS "\non row { push task = job in 1 at strat; }"),
                 "error: t.tdl:2:34: no field `strat`; did you mean `start`?\n"
                 "    2 | on row { push task = job in 1 at strat; }\n"
                 "      |                                  ^~~~~");
}

static void several_errors_are_told_in_one_run(void)
{
    const char *errors = errors_of("sorce text { }\nsource text { separater \",\"; }\n"
                                   "record row { a: strng; b: int }\non row { psuh x; let y = ; }");
    CHECK_CONTAINS(errors, "t.tdl:1:8: expected a declaration, not `sorce`; did you mean `source`?");
    CHECK_CONTAINS(
        errors, "t.tdl:2:15: expected an option of the source, not `separater`; did you mean `separator`?");
    CHECK_CONTAINS(errors, "t.tdl:3:17: expected a type, not `strng`");
    CHECK_CONTAINS(errors, "t.tdl:3:30: expected `;` here");
    CHECK_CONTAINS(errors, "t.tdl:4:10: expected a statement, not `psuh`; did you mean `push`?");
    CHECK_CONTAINS(errors, "t.tdl:4:26: expected a value, not `;`");
}

static void mistakes_of_meaning_are_named(void)
{
    static const char *const cases[][2] = {
        {ROWS "on rwo { }", "no record `rwo`; did you mean `row`?"},
        {ROWS "on row { push flops = job in 1 at start; }", "`flops` is declared with `counter`"},
        {ROWS "on row { push task = job in 1; }", "this push needs `at TIME`"},
        {ROWS "on row { push task = job in 1 at job; }", "expected a time, not text"},
        {ROWS "on row when job == 3 { }", "text cannot be compared with an integer"},
        {ROWS "on row { start = 3; }", "`start` cannot change"},
        {ROWS "on row { lenght(job); }", "did you mean `length`?"},
        {ROWS "on row { thread(1).role = \"procss\"; }", "did you mean `process`?"},
        {ROWS "on row { thread(1).nmae = job; }", "a container has no property `nmae`; did you mean `name`?"},
        {ROWS "table t; on row { t[1] = split(job); }", "expected a single value to keep, not a list"},
        {ROWS "on row { read row; }", "stands only in a binary source"},
        {ROWS "on row { break; }", "`break` stands only in a loop"},
        {ROWS "on row { let x = row.strat; }", "did you mean `start`?"},
        {ROWS "table task;", "`task` is already declared at t.tdl:1"},
        {ROWS "define f() { g(); } define g() { f(); } on row { f(); }", "`f` uses itself"},
        {"source binary { read a; } record a { read a; }", "`a` uses itself"},
        {"source binary { read a; } record a { n: int; }", "a binary field needs a size"},
        {"source binary { read a; } record a { w: u8 { x: bits(5); y: bits(4); } }", "3 are left"},
        {"source text { } record a { n: u8; }", "this is a binary type"},
        {"source text { columns from header; } record a { o: others column 2; }", "it names none"},
        {"state task;", "needs a source, such as `source text { }`"},
        {"include \"no-such-file.tdl\";", "no file or description \"no-such-file.tdl\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(errors_of(cases[i][0]), cases[i][1]);
}

static void depth_and_expansion_are_bounded(void)
{
    struct buffer nested = {0}, chained = {0}, doubling = {0};
    buffer_append_string(&nested, "let x = ");
    buffer_append_string(&chained, ROWS "let x = 1");
    buffer_append_string(&doubling, ROWS "on row { f0(); } define f60() { }");
    for (int i = 0; i < 20000; i++) {
        buffer_append_string(&nested, "(");
        buffer_append_string(&chained, i + 1 < 20000 ? " + 1" : ";");
    }
    for (int i = 0; i < 60; i++)
        buffer_printf(&doubling, "define f%d() { f%d(); f%d(); }", i, i + 1, i + 1);
    CHECK_CONTAINS(errors_of(buffer_string(&nested)), "nested more than 200 deep");
    CHECK_CONTAINS(errors_of(buffer_string(&chained)), "levels of nesting");
    CHECK_CONTAINS(errors_of(buffer_string(&doubling)), "the description needs more than");
    buffer_release(&nested);
    buffer_release(&chained);
    buffer_release(&doubling);
}

static void overrides_replace_what_came_before(void)
{
    CHECK_STRING(described_events(
                     ROWS
                     "define who() { return 1; } on row { note \"old\"; } override define who() { return 2; }"
                     "override on row { note who(); } on row { note \"later\"; }",
                     text_of("a 1")),
                 "note \"2\"\nnote \"later\"\n");
}

static void a_predicate_reads_only_its_fields(void)
{
    static const struct predicate_field fields[] = {{"value", true}, {"duration", false}, {"size", false}};
    struct predicate_argument arguments[] = {{.text = {"fft", 3}}, {.integer = 10001}, {.missing = true}};
    struct error error;
    struct predicate *predicate =
        predicate_compile("--where", "duration > 10us && value != 'io'", fields, 3, &error);
    REQUIRE(predicate);
    CU_ASSERT(predicate_reads(predicate, 1) && !predicate_reads(predicate, 2));
    CHECK_INTEGER(predicate_holds(predicate, arguments, &error), 1);
    arguments[1].integer = 10000;
    CHECK_INTEGER(predicate_holds(predicate, arguments, &error), 0);
    predicate_destroy(predicate);
    CU_ASSERT(!predicate_compile("--where", "value = 'io'", fields, 3, &error) && error.kind == ERROR_USAGE);
    CHECK_CONTAINS(error.text, "`==` compares");
}

static const struct test tests[] = {
    TEST(an_error_has_a_place_a_caret_and_a_hint), TEST(several_errors_are_told_in_one_run),
    TEST(mistakes_of_meaning_are_named),           TEST(depth_and_expansion_are_bounded),
    TEST(overrides_replace_what_came_before),      TEST(a_predicate_reads_only_its_fields),
};

int main(void)
{
    return RUN_SUITE(tests);
}
