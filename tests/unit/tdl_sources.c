#include "described.h"
#include "harness.h"

#define TABLE                                                                                                \
    "source text { separator auto; columns from header; missing \"NA\"; } record r { job_name: name; at: "   \
    "time; n: int optional; }"

static const char *lines(const char *body, const char *input)
{
    return described(body, text_of(input));
}

static void the_first_record_that_fits_takes_a_line(void)
{
    CHECK_STRING(
        lines("source text { quote \"\\\"\"; comment \"#\" anywhere; }"
              "record a { 4; x: hex; y: uint optional; } record b { k: int prefix \"k=\"; r: text rest; }"
              "record c { \"c\"; rows: repeated { p: text; q: decimal; } }",
              "4 ff\n\n  4\t0x10 7 # why\nk=-1 two  words \r\nc \"a #\" 1.5 \"\" 2e3"),
        "in:1: a x=255 y=missing\nin:3: a x=16 y=7\nin:4: b k=-1 r=\"two  words\"\n"
        "in:5: c rows=[p=\"a #\" q=1.5, p=\"\" q=2000]\n");
}

static void an_optional_field_leaves_a_cell_without_its_prefix(void)
{
    CHECK_STRING(
        lines("source text { } record r { a: int optional prefix \"a=\"; b: int prefix \"b=\"; }", "b=2\n"),
        "in:1: r a=missing b=2\n");
    CHECK_CONTAINS(
        lines("source text { } record r { l: repeated { a: int optional prefix \"a=\"; } }", "b\n"),
        "lacks the prefix `a=`");
}

static void times_keep_every_digit(void)
{
    CHECK_STRING(lines("source text { separator \"::\"; } record a { s: time; u: time in microseconds; }",
                       "1798188678.887134001::0.0015\n-1e-3 :: 7\n"),
                 "in:1: a s=1798188678.887134001s u=0.000000002s\nin:2: a s=-0.001s u=0.000007s\n");
    CHECK_CONTAINS(lines("source text { } record a { s: time; }", "9999999999.5"), "overflows as seconds");
}

static void a_table_is_read_as_people_save_it(void)
{
    const struct text variants[] = {
        BYTES("\njob_name,at,n\n\xc3\xa9,1.5,1200\n"),
        BYTES("\xef\xbb\xbfRun 7;;\r\nN;Job Name;AT\r\n1.200;\"\xc3\xa9\";1,5\r\n;;\r\n"),
        BYTES("sep=\t\rother\tjob-name\tat\tn\r\"x\"\t \xc3\xa9 \t1.5\t1 200\t\r"),
#ifdef HAVE_UNISTRING
        BYTES("\xff\xfe\n\0j\0o\0b\0_\0n\0a\0m\0e\0,\0a\0t\0,\0n\0\n\0\xe9\0,\0001\0.\0005\0,"
              "\0001\0002\0000\0000\0"),
#endif
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        CHECK_STRING(described(TABLE, variants[i]), "in:3: r job_name=\"\xc3\xa9\" at=1.5s n=1200\n");
    CHECK_STRING(
        lines(TABLE, "job_name,at,n\r\n\"a,\"\"b\"\"\r\nc\",1,NA\r\nd,2\r\n"),
        "in:2: r job_name=\"a,\"b\"\\nc\" at=1s n=missing\nin:4: r job_name=\"d\" at=2s n=missing\n");
}

static void what_is_ambiguous_or_wrong_in_a_table_is_named(void)
{
    CHECK_CONTAINS(lines(TABLE, "job_name,at\na,\"1,234\"\n"),
                   "in:2: in record `r`, `at` is \"1,234\", which is ambiguous");
    CHECK_CONTAINS(lines(TABLE, "job_name;at\na;1,5\nb;1.234\n"),
                   "in:3: in record `r`, `at` is \"1.234\", which is ambiguous");
    CHECK_CONTAINS(lines(TABLE, "job_name,at\na,01/02/2024\n"), "the day or the month may come first");
    CHECK_CONTAINS(lines(TABLE, "job_name,at\na,1,5\n"), "goes on after the last field: \"5\"");
    CHECK_CONTAINS(lines(TABLE, "job_name,at\n\"a,1\n"), "quote is not closed");
    CHECK_CONTAINS(lines(TABLE, "job_name,begin\na,1\n"),
                   "in:1: the header has no column for `at`; it has: job_name, begin");
    CHECK_CONTAINS(lines(TABLE, "job_name,at,at\na,1,2\n"), "columns 2 and 3 have the same header");
}

static void a_trace_declares_its_layouts(void)
{
    CHECK_CONTAINS(lines("source text { } record d { \"def\"; id: name; columns: text repeated; }"
                         "record p declared { a: int; b: text optional; more: others; }"
                         "on d { declare record \"p\" as id; for c in columns { declare field c as \"t\"; } "
                         "declare end; }",
                         "def 1 b a\n1 x 2\ndef 01 a z\n01 3 y\n"),
                   "in:2: p a=2 b=\"x\" more=[]\nin:3: d id=\"01\" columns=[\"a\", \"z\"]\n"
                   "in:4: p a=3 b=missing more=[name=\"z\" type=\"t\" value=\"y\"]\n");
}

static void relative_and_wrapping_times_restart_with_a_segment(void)
{
    CHECK_STRING(described_events("source text { } clock nanoseconds; segment s { \"s\"; base: int; }"
                                  "record r { d: time relative; w: time wraps at 10 per who; who: name; }"
                                  "on r { note nanoseconds(s.base + d) + \" \" + nanoseconds(w); }",
                                  text_of("s 100\n1 8 a\n2 3 a\n3 1 b\ns 200\n4 2 a\n")),
                 "note \"101 8\"\nnote \"103 13\"\nnote \"106 1\"\nnote \"204 2\"\n");
}

/* 1972 begins 730 days after 1970, and has 366. */
static void dates_run_past_midnight_and_new_year(void)
{
    CHECK_STRING(described_events(
                     "source text { separator \",\"; } clock seconds;"
                     "record r { t: date \"%T\" wraps at 24h; d: date \"%b %d\" wraps at 8784h; }"
                     "on r { note nanoseconds(t) / 1000000000 + \" \" + nanoseconds(d) / 86400000000000; }",
                     text_of("23:59:59,Dec 31\n00:00:01,Jan 02\n")),
                 "note \"63158399 1095\"\nnote \"63158401 1097\"\n");
}

static void binary_fields_of_every_type(void)
{
    CHECK_STRING(described("source binary { read a; } record a { i: i16; b: u24be; order big; f: f32; d: "
                           "f64le; v: varint; s: svarint;"
                           "t: text(3); c: cstring; align 4; n: u8[2]; u: u64; }",
                           BYTES("\xfe\xff"
                                 "\x01\x00\x02"
                                 "\x3d\xcc\xcc\xcd"
                                 "\0\0\0\0\0\0\xf8\x3f"
                                 "\xac\x02"
                                 "\x03"
                                 "a\0b"
                                 "hi\0"
                                 "??"
                                 "\1\2"
                                 "\xff\xff\xff\xff\xff\xff\xff\xff")),
                 "in: byte 0: a i=-2 b=65538 f=0.1 d=1.5 v=300 s=-2 t=\"a\" c=\"hi\" n=[1, 2] "
                 "u=18446744073709551615\n");
}

static void tokens_flags_and_branches(void)
{
    CHECK_STRING(described_events("source binary { repeat a; } record a { h: u8 { k: bits(2) token { 1: "
                                  "\"one\" }; f: bits(6) flags { 0: x, 2: y }; }"
                                  "if k.code == 1 { v: u8; } else if f.y { v: u16; } } on a { note k + \" \" "
                                  "+ f.names + \" \" + (v ?? \"-\"); }",
                                  BYTES("\x01\x07"
                                        "\x16\x01\x01"
                                        "\x07")),
                 "note \"one  7\"\nnote \"2 x|y 257\"\nnote \"3 x -\"\n");
}

static void blocks_and_offsets(void)
{
    CHECK_STRING(
        described_events("source binary { read a; } record a { where: u8; at where { name: text(2); }"
                         "repeat 2 times { size: u8; within size { if remaining == 0 { continue; } x: u8; "
                         "note name + x; } } }",
                         BYTES("\x06"
                               "\x00"
                               "\x03\x09??"
                               "ab")),
        "note \"ab9\"\n");
}

static void damaged_binary_input_is_refused_with_its_offset(void)
{
    static const char description[] =
        "source binary { magic: u8 = 7; repeat a; } record a { n: u8; within n { x: u16; } }";
    CHECK_CONTAINS(described(description, BYTES("\x07\x02\x00")), "in: byte 2: the file ends within `x`");
    CHECK_CONTAINS(described(description, BYTES("\x07\x01\x00\x00")),
                   "in: byte 2: the block ends within `x`");
    CHECK_CONTAINS(described(description, BYTES("\x10")), "`magic` is 16 (0x10), not 7");
    CHECK_CONTAINS(described("source binary { n: u32; x: u64[n]; }", BYTES("\xff\xff\xff\xff")),
                   "`x` takes a size from 0 to");
    CHECK_CONTAINS(
        described("source binary { repeat { filler 64; seek 0; } }", (struct text){description, 64}),
        "lead in a circle");
    CHECK_CONTAINS(described("source binary { n: u8; seek n; }", BYTES("\x09")),
                   "the offset 9 lies outside the file");
}

#ifdef HAVE_PCRE2
static void patterns_take_records_of_several_lines(void)
{
    static const char description[] = "source text { continue /^\\t/; } record a matches /(?<n>\\d+)( "
                                      "(?<tag>x))?:(?<rest>.*)/s { n: int; }";
    CHECK_STRING(lines(description, "1 x:\r\n\tp\r\n\tq\r\n\r\n2:\n"),
                 "in:1: a n=1 tag=\"x\" rest=\"\\n\\tp\\n\\tq\"\nin:5: a n=2 tag=missing rest=\"\"\n");
    CHECK_CONTAINS(lines(description, "12 y:\n"), "the pattern of `a` stops at column 4, before \"y:\"");
}
#endif

static const struct test tests[] = {
    TEST(the_first_record_that_fits_takes_a_line),
    TEST(an_optional_field_leaves_a_cell_without_its_prefix),
    TEST(times_keep_every_digit),
    TEST(a_table_is_read_as_people_save_it),
    TEST(what_is_ambiguous_or_wrong_in_a_table_is_named),
    TEST(a_trace_declares_its_layouts),
    TEST(relative_and_wrapping_times_restart_with_a_segment),
    TEST(dates_run_past_midnight_and_new_year),
    TEST(binary_fields_of_every_type),
    TEST(tokens_flags_and_branches),
    TEST(blocks_and_offsets),
    TEST(damaged_binary_input_is_refused_with_its_offset),
#ifdef HAVE_PCRE2
    TEST(patterns_take_records_of_several_lines),
#endif
};

int main(void)
{
    return RUN_SUITE(tests);
}
