#include "carm/roofs/roofs.h"

#include "tests/unit/harness.h"

#define TITLES "Name:,box,L1 Size:,32\nDate,ISA,Precision,Threads\n"
/* The L1 bandwidth tells the rows apart. */
#define ROW(configuration, l1) "d," configuration ",No,1,add," l1 ",0,8,0,0,0,4,0,20,0,40,0\n"

static int load(struct roofs *roofs, const char *content, struct roof_options options, struct error *error)
{
    struct run run;

    run_init(&run);
    if (content) {
        options.path = "roofs";
        write_test_file(options.path, text_of(content));
    }
    return roofs_load(roofs, &options, &run, error);
}

static struct roofs loaded(const char *content, struct roof_options options)
{
    struct roofs roofs;
    struct error error;
    REQUIRE(load(&roofs, content, options, &error) == 0);
    return roofs;
}

static void check_fault(const char *content, struct roof_options options, const char *message)
{
    struct roofs roofs;
    struct error error = {0};
    CHECK_INTEGER(load(&roofs, content, options, &error), -1);
    CHECK_CONTAINS(error.text, message);
}

/* Releases the roofs. */
static void check_only(struct roofs roofs, const char *expected)
{
    struct buffer words = {0};

    REQUIRE(roofs.count == 1);
    roof_describe(roofs.items, &words);
    buffer_append_string(&words, ": ");
    roof_describe_figures(roofs.items, &words);
    CHECK_STRING(buffer_string(&words), expected);
    buffer_release(&words);
    roofs_release(&roofs);
}

static const struct roof_options any;

static void the_last_row_counts_per_thread(void)
{
    check_only(loaded(TITLES ROW("avx2,dp,4,2,1", "1") "\n" ROW("avx2,dp,4,2,1", "100"), any),
               "box, avx2, dp, 4 threads, 2:1 loads to stores: L1 25, L2 2, DRAM 1 GB/s, "
               "peak 10 GFLOP/s per thread");
}

static void a_spreadsheets_copy_reads_the_same(void)
{
    check_only(
        loaded("\xef\xbb\xbfName:;box\r\nDate;ISA\r\n;;;\r\n"
               "\"d\";\"sse\";sp;1;1;0;No;1;add;2,5;0;;0;0;0;1,25;0;3;0;0;0",
               any),
        "box, sse, sp, 1 thread, 1:0 loads to stores: L1 2.5, DRAM 1.25 GB/s, peak 3 GFLOP/s per thread");
}

static void faults_in_csv_name_their_line(void)
{
    check_fault(TITLES "d,avx2,dp\n", any, "roofs:3: a row of the CARM tool's roofs has at least 20 columns");
    check_fault(TITLES "\n" ROW("avx2,dp,0,2,1", "1"), any, "roofs:4: the number of threads is 0");
    check_fault(TITLES ROW("avx2,dp,x,2,1", "1"), any, "roofs:3: column 4 should be the number of threads");
    check_fault(TITLES ROW("avx2,dp,1,2,1", "nan"), any, "roofs:3: column 10 should be a number of GB/s");
    check_fault(TITLES ROW("avx2,dp,1,2,1", "-1"), any, "roofs:3: column 10");
    check_fault(TITLES ROW("avx2,dp,1,2,1", "1e999"), any, "roofs:3: column 10");
    check_fault(TITLES, any, "roofs: no roofs");
}

#define RECORD(type, date, rest)                                                                             \
    "{\"type\":\"" type "\",\"machine\":\"m\",\"isa\":\"x86\",\"data_type\":\"f32\",\"num_threads\":2,"      \
    "\"timestamp\":\"" date "\"," rest "}\n"
#define MEMORY(date, level, rest)                                                                            \
    RECORD("memory", date,                                                                                   \
           "\"load_store_ratio\":\"2:1\",\"cache_level\":\"" level "\",\"bandwidth_gbps\":" rest)
#define ARITHMETIC(date, operation, rest)                                                                    \
    RECORD("arithmetic", date, "\"operation\":\"" operation "\",\"performance_gops\":" rest)

static void the_latest_record_of_each_kind_counts(void)
{
    /* clang-format off */
    static const char content[] =
        MEMORY("2", "L1", "20") MEMORY("1", "L1", "98") MEMORY("2", "L1", "98")
        MEMORY("3", "L1", "98,\"memory_level_name\":\"sweep_4\"")
        MEMORY("1", "DRAM", "98") MEMORY("2", "DRAM", "3.0")
        "{\"type\":\"mixed\",\"points\":[]}\n"
        ARITHMETIC("1", "fma", "98") ARITHMETIC("2", "fma", "60") ARITHMETIC("3", "add", "30")
        ARITHMETIC("3", "mul", "98");
    /* clang-format on */
    check_only(loaded(content, any), "m, scalar, sp, 2 threads, 2:1 loads to stores: L1 10, DRAM 1.5 GB/s, "
                                     "peak 30 GFLOP/s per thread");
}

static void the_highest_frequency_is_chosen(void)
{
    /* clang-format off */
    static const char content[] =
        MEMORY("1", "L1", "20,\"actual_frequency_hz\":2e9") ARITHMETIC("1", "fma", "4,\"actual_frequency_hz\":2e9")
        MEMORY("1", "L1", "30,\"actual_frequency_hz\":3e9") ARITHMETIC("1", "fma", "6,\"actual_frequency_hz\":3e9");
    /* clang-format on */
    struct roofs roofs = loaded(content, any);
    const struct roof *roof = roofs_choose(&roofs, &(struct workload){ISA_SCALAR, PRECISION_SINGLE, 2, -1});
    CHECK_INTEGER(roof->bandwidth[LEVEL_L1], 15);
    CHECK_INTEGER(roof->peak, 3);
    roofs_release(&roofs);
}

static void faults_in_jsonl_name_their_line(void)
{
    check_fault(MEMORY("1", "L1", "1") "\n{\"type\":", any, "roofs:3: not one JSON object");
    check_fault(MEMORY("1", "L1", "1") "[1]", any, "roofs:2: \"type\" is missing");
    check_fault(MEMORY("1", "L1", "\"fast\""), any,
                "roofs:1: \"bandwidth_gbps\" is missing, or is not a number");
    check_fault(MEMORY("1", "L1", "1"), any, "no configuration has both a peak and a bandwidth");
}

/* clang-format off */
static const char many[] = TITLES
    ROW("scalar,dp,1,2,1", "1")
    ROW("avx2,sp,1,2,1", "2")
    ROW("avx2,dp,1,2,1", "3")
    ROW("avx2,dp,10,2,1", "40")
    ROW("avx2,dp,10,1,0", "50")
    ROW("avx2,dp,10,1,3", "60")
    ROW("avx512,i32,1,2,1", "7");
/* clang-format on */

static void the_nearest_roof_is_chosen(void)
{
    static const struct {
        struct workload workload;
        int l1;
    } cases[] = {
        {{ISA_SCALAR, PRECISION_SINGLE, 10, 1}, 1},   {{ISA_AVX2, PRECISION_SINGLE, 10, 1}, 2},
        {{ISA_AVX2, PRECISION_DOUBLE, 2, 1}, 3},      {{ISA_AVX2, PRECISION_DOUBLE, 64, -1}, 4},
        {{ISA_SSE, PRECISION_DOUBLE, 8, 0.9}, 5},     {{ISA_AVX512, PRECISION_DOUBLE, 10, 0.1}, 6},
        {{ISA_UNKNOWN, PRECISION_UNKNOWN, 0, -1}, 3},
    };
    struct roofs roofs = loaded(many, any);

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_INTEGER(roofs_choose(&roofs, &cases[i].workload)->bandwidth[LEVEL_L1], cases[i].l1);
    roofs_release(&roofs);
}

static void options_select_and_override(void)
{
    struct roof_options options = {
        .isa = "X86_AVX2", .precision = "f64", .threads = 10, .loads = 2, .stores = 6};
    options.bandwidth[LEVEL_L3] = 0.5;
    check_only(loaded(many, options), "box, avx2, dp, 10 threads, 1:3 loads to stores, changed by options: "
                                      "L1 6, L2 0.8, L3 0.5, DRAM 0.4 GB/s, peak 4 GFLOP/s per thread");
    check_fault(many, (struct roof_options){.isa = "sse"},
                "no roof has that ISA; the file has: scalar, avx2, avx512");
    check_fault(many, (struct roof_options){.isa = "avx2", .threads = 3}, "the other options leave: 1, 10");
}

static void options_stand_alone(void)
{
    check_only(loaded(NULL, (struct roof_options){.peak = 9, .bandwidth = {0, 0, 0, 2}}),
               "given as options: DRAM 2 GB/s, peak 9 GFLOP/s per thread");
    check_fault(NULL, (struct roof_options){.peak = 9}, "give both --peak and a bandwidth");
    check_fault(NULL, (struct roof_options){.isa = "sse"}, "give --roofs");

    struct roofs none = loaded(NULL, any);
    CU_ASSERT_PTR_NULL(roofs_choose(&none, &(struct workload){0}));
    roofs_release(&none);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(the_last_row_counts_per_thread),
        TEST(a_spreadsheets_copy_reads_the_same),
        TEST(faults_in_csv_name_their_line),
        TEST(the_latest_record_of_each_kind_counts),
        TEST(the_highest_frequency_is_chosen),
        TEST(faults_in_jsonl_name_their_line),
        TEST(the_nearest_roof_is_chosen),
        TEST(options_select_and_override),
        TEST(options_stand_alone),
    };
    return RUN_SUITE(tests);
}
