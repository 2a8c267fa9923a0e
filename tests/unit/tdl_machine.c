#include <stdio.h>

#include "described.h"
#include "harness.h"

#define CHANNELS "source text { } clock milliseconds; state s; event e; gauge g; link l; table t; var v; "

static const char *outcome_of(const char *statements)
{
    char body[2000];
    (void)snprintf(body, sizeof body,
                   CHANNELS "counter c { cumulative: true }; record r { _: text; } on r { %s }", statements);
    return described_events(body, text_of("line"));
}

static void check_expressions(const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char statement[300], expected[300];
        (void)snprintf(statement, sizeof statement, "note text(%s) ?? \"missing\";", cases[i][0]);
        (void)snprintf(expected, sizeof expected, "note \"%s\"\n", cases[i][1]);
        CHECK_STRING(outcome_of(statement), expected);
    }
}

static void tables_hold_rows_with_named_fields(void)
{
    CHECK_STRING(
        described_events(
            "source text { } table t(name, count); table u(name, count); record r { _: text; }"
            "define label(row) { return row.name + \":\" + (row.count ?? \"none\") + \" \"; }"
            "on r { t[1] = { name: \"a long first name\" }; t[\"k\", 2] = { count: 5, name: \"b\" };"
            "let before = t[1]; t[1].count += 2; t[1].name = \"c\"; t[3].count = 7; u[0] = t[\"k\", 2];"
            "delete t[\"k\", 2]; var all = label(before) + label(t[9] ?? u[0]);"
            "for entry in t { all += entry.key + \"=\" + entry.value.count + \" \"; }"
            "note all + (t[9] is missing) + (t[9].name is missing); }",
            text_of("line")),
        "note \"a long first name:none b:5 1=2 3=7 11\"\n");
    CHECK_STRING(
        described_events("source text { } table t(name); record r { _: text; }"
                         "on r { t[1] = { name: \"one\" }; let row = nearest(t, 1); note row.name; }",
                         text_of("line")),
        "note \"one\"\n");
    CHECK_CONTAINS(
        described_events("source text { } table t(name); record r { code: int token t; }", text_of("1")),
        "a token needs a table of single values");
    static const char *const mistakes[][2] = {
        {"rows[1] = { nmae: 1 };", "did you mean `name`?"},
        {"rows[1] = 5;", "expected a row"},
        {"t[1] = { name: 1 };", "only a table that is declared with fields"},
        {"v = rows[1];", "not a row"},
        {"rows[1] = others[1];", "a row of the same fields"},
        {"attach t[1] = 2 for x in [1];", "write `attach TABLE[x.COLUMN]"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        char body[400];
        (void)snprintf(body, sizeof body,
                       CHANNELS "table rows(name); table others(size); record r { _: text; } on r { %s }",
                       mistakes[i][0]);
        CHECK_CONTAINS(described_events(body, text_of("line")), mistakes[i][1]);
    }
}

static void attach_takes_the_rows_of_a_list(void)
{
    const char *events = described_events(
        "source text { } counter c; gauge g; table t; on begin { t[1] = c; t[2] = g; }"
        "record r { pairs: repeated { id: int; amount: int; } }"
        "on r { attach t[p.id] = p.amount for p in pairs else { note \"no \" + p.id; } sample in 0 at 1; }",
        text_of("1 10 3 30 2 20\n1 11 1 12"));
    CHECK_CONTAINS(events, "note \"no 3\"");
    CHECK_CONTAINS(events, "\"c\" = 10, \"g\" = 20\n");
    CHECK_CONTAINS(events, "\"c\" = 11, \"c\" = 12\n");
}

static void operators_are_exact(void)
{
    static const char *const cases[][2] = {
        {"1 + 2 * 3 - -4", "11"},
        {"7 / 2", "3.5"},
        {"7 div 2", "3"},
        {"-7 % 4", "-3"},
        {"0.1 + 0.2", "0.3"},
        {"9223372036854775807 + 1", "9223372036854775808"},
        {"0xffffffffffffffff >> 60", "15"},
        {"1 << 4 | 3 & 1", "17"},
        {"6 & 3 == 2", "1"},
        {"~0", "-1"},
        {"1s + 2", "1.002s"},
        {"1s / 4ms", "250"},
        {"3 * 1.5us", "0.0000045s"},
        {"2 == 2ms", "1"},
        {"\"a\" + 1.5", "a1.5"},
        {"\"b\" > \"abc\"", "1"},
        {"v + 1", "missing"},
        {"v ?? t[1] ?? 3", "3"},
        {"v < 1 or v >= 1", "0"},
        {"v != 1", "1"},
        {"not 1 == 2 and v is missing", "1"},
        {"if \"\" then 1 else 2", "2"},
    };
    check_expressions(cases, COUNT_OF(cases));
}

static void functions_do_as_the_manual_says(void)
{
    static const char *const cases[][2] = {
        {"int(\" 12 \")", "12"},
        {"int(\"1.5\")", "missing"},
        {"hex(\"0xFf\")", "255"},
        {"hex_text(255)", "0xff"},
        {"time(\"1.5\")", "0.0015s"},
        {"date(\"2/1/1970\", \"%d/%m/%Y\")", "86400s"},
        {"duration(\"1:01\")", "61s"},
        {"ticks(3, 2000)", "0.0015s"},
        {"nanoseconds(2)", "2000000"},
        {"round(-2.5)", "-3"},
        {"abs(-2.5)", "2.5"},
        {"scaled(15, -1)", "1.5"},
        {"min(v, 4) + max(1, 2)", "6"},
        {"upper(\"aé\") + lower(\"B\")", "Aéb"},
        {"before(\"a=b=c\", \"=\") + after_last(\"a=b=c\", \"=\")", "ac"},
        {"after(\"a\", \"=\")", "missing"},
        {"slice(\"abcd\", 1, -1) + slice(\"ab\", 5)", "bc"},
        {"replace(\"a--b--\", \"--\", \"+\")", "a+b+"},
        {"unescape('\\x41')", "A"},
        {"split(\" a  b \")[-1]", "b"},
        {"length(split(\"a,,b\", \",\"))", "3"},
        {"join(ranges(\"1-3 n[08-10,x]y\"), \" \")", "1 2 3 n08y n09y n10y nxy"},
        {"join([2 * x for x in [1, 2]], \"+\")", "2+4"},
        {"hex_text(colour(\"1 .5 0\"))", "0xff8000"},
        {"colour(\"#000102\") == rgb(0, 1, 2)", "1"},
        {"thread(7) == thread(\"7\")", "1"},
        {"thread(1, process(\"p\")).parent.role", "process"},
    };
    check_expressions(cases, COUNT_OF(cases));
}

static void loops_branches_and_tables(void)
{
    CHECK_STRING(
        outcome_of("for i in 0 .. 9 { if i == 1 { continue; } if i == 4 { break; } v += \"\" + i; } note v;"),
        "note \"023\"\n");
    CHECK_STRING(outcome_of("t[\"b\", 1] = 1; t[\"a long key\"] += 2; t[3] = 3; delete t[\"b\", 1];"
                            "for x in t { v += x.key + \"=\" + x.value + \" \"; } note v;"),
                 "note \"a long key=2 3=3 \"\n");
    CHECK_STRING(outcome_of("t[10] = \"f\"; t[20] = \"g\"; note nearest(t, 19) + (nearest(t, 9) ?? \"-\");"),
                 "note \"f-\"\n");
    CHECK_STRING(outcome_of("for x in [1, \"a\", 5] { switch x { case 1, 2 { note 1; } default { stop; } "
                            "case \"a\" { note 2; } } } note 3;"),
                 "note \"1\"\nnote \"2\"\n");
}

static void a_name_keeps_text_that_is_then_replaced(void)
{
    CHECK_STRING(outcome_of("v = \"old\"; t[1] = \"older\"; let a = v; let b = t[1]; v = \"new\"; delete "
                            "t[1]; note a + b + v;"),
                 "note \"oldoldernew\"\n");
}

static void a_variable_is_read_before_a_later_call_changes_it(void)
{
    CHECK_STRING(described_events(CHANNELS "define next() { v += 1; return v; } record r { _: text; }"
                                           "on r { v = 1; note v + next() + v; push s = v in v at next(); }",
                                  text_of("line")),
                 "note \"5\"\npush \"s\" = \"2\" in \"2\" at 0.003s\n");
}

static void running_totals_become_counts(void)
{
    CHECK_STRING(
        outcome_of(
            "for n in [100, 130, 20, 25] { sample in 1 at 0 with c = n; } sample in 2 at 0 with c = 9;"),
        "sample in \"1\" at 0s with \"c\" = 0\nsample in \"1\" at 0s with \"c\" = 30\n"
        "sample in \"1\" at 0s with \"c\" = 0\nsample in \"1\" at 0s with \"c\" = 5\n"
        "sample in \"2\" at 0s with \"c\" = 0\n");
}

static void readings_wait_for_a_sample(void)
{
    CHECK_STRING(
        outcome_of(
            "attach g += 1.5, e = \"x\", e = v; push s = 3 in 1 at 1; sample in 1 at 1; sample in 1 at 2;"),
        "push \"s\" = \"3\" in \"1\" at 0.001s with \"e\" = \"x\"\nsample in \"1\" at 0.001s with \"g\" += "
        "1.5\n");
}

static void open_states_are_followed(void)
{
    CHECK_CONTAINS(outcome_of("push s = \"a\" in 1 at 1; push s = \"b\" in 1 at 2; push s = \"c\" in 1 at 3; "
                              "pop s = \"b\" in 1 at 4;"
                              "note \"\" + depth(s, 1) + top(s, 1) + entered(s, 1) + depth(s, 2);"),
                   "note \"2c0.003s0\"");
}

static void a_deferred_record_comes_last(void)
{
    CHECK_STRING(
        described_events(CHANNELS
                         "record r { n: name; more: int repeated; }"
                         "on r { if n == \"a\" and not deferred { defer; } note n + position + more[1]; }",
                         text_of("a 1 2\nb 3 4\n")),
        "note \"b24\"\nnote \"a12\"\n");
}

static void faults_name_the_trace_and_the_description(void)
{
    CHECK_STRING(outcome_of("\ninterval s = 1 in 1 from 2 to 1;"),
                 "error: in:1: the interval ends before it starts (t.tdl:2)");
    CHECK_CONTAINS(outcome_of("push s = 1 in 1 at 1e17;"), "overflows; is the unit really milliseconds?");
    CHECK_CONTAINS(outcome_of("v = 0xffffffffffffffff + 1;"), "18446744073709551615 + 1 overflows");
    CHECK_CONTAINS(outcome_of("v = 1 / 0;"), "division by zero");
    CHECK_CONTAINS(outcome_of("push s = 1 in v at 1;"), "the container is missing");
    CHECK_CONTAINS(outcome_of("t[1] = e; push t[1] = 1 in 1 at 1;"), "`e` is no state channel");
}

static void no_loop_runs_for_ever(void)
{
    CHECK_CONTAINS(
        outcome_of("v = \"xxxxxxxxxxxxxxxx\"; for i in 0 .. 12 { v += v; } while true { length(v); }"),
        "too many steps");
}

#ifdef HAVE_PCRE2
static void a_match_names_its_groups(void)
{
    CHECK_STRING(outcome_of("for x in [\"a=1\", \"-\"] { if x != \"-\" and x matches /(?<k>\\w)=/ { note k; "
                            "} else { note k ?? \"none\"; } }"
                            "note all(\"a1 b2\", /(?<p>\\w)(?<q>\\d)/)[1].q;"),
                 "note \"a\"\nnote \"none\"\nnote \"2\"\n");
    CHECK_CONTAINS(
        outcome_of(
            "v = \"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab\" matches /^(a|aa)+(?=c)/;"),
        "backtracks too much");
}
#endif

static const struct test tests[] = {
    TEST(operators_are_exact),
    TEST(tables_hold_rows_with_named_fields),
    TEST(attach_takes_the_rows_of_a_list),
    TEST(functions_do_as_the_manual_says),
    TEST(loops_branches_and_tables),
    TEST(a_name_keeps_text_that_is_then_replaced),
    TEST(a_variable_is_read_before_a_later_call_changes_it),
    TEST(running_totals_become_counts),
    TEST(readings_wait_for_a_sample),
    TEST(open_states_are_followed),
    TEST(a_deferred_record_comes_last),
    TEST(faults_name_the_trace_and_the_description),
    TEST(no_loop_runs_for_ever),
#ifdef HAVE_PCRE2
    TEST(a_match_names_its_groups),
#endif
};

int main(void)
{
    return RUN_SUITE(tests);
}
