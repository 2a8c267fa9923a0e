#include "carm/counters/families.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/harness.h"

#define INTEL "FP_ARITH_INST_RETIRED:"
#define LOADS "MEM_INST_RETIRED:ALL_LOADS"
#define STORES "MEM_INST_RETIRED:ALL_STORES"

struct reading {
    const char *label;
    double count;
};

struct outcome {
    struct work work;
    unsigned flags;
    char missing[1024], notes[2048];
};

static struct families *load(const char *table)
{
    struct error error;
    struct families *families = families_load(table, &error);
    REQUIRE(families);
    return families;
}

static void put_into_words(const struct plan *plan, const struct families *families, struct outcome *outcome)
{
    struct buffer words = {0};
    struct report *report = report_create();

    plan_explain_missing(plan, families, &words);
    snprintf(outcome->missing, sizeof outcome->missing, "%s", buffer_string(&words));
    words.length = 0;
    plan_report(plan, families, report);
    for (size_t i = 0; report_finding(report, i); i++)
        buffer_printf(&words, "%s\n", report_finding(report, i)->what);
    snprintf(outcome->notes, sizeof outcome->notes, "%s", buffer_string(&words));
    buffer_release(&words);
    report_destroy(report);
}

/* `readings` ends with a NULL label. */
static struct outcome evaluate(const char *table, double access_bytes, const struct reading *readings)
{
    struct families *families = load(table);
    double counts[SLOT_LIMIT] = {0};
    uint64_t slots = 0;
    struct outcome outcome;
    struct plan plan;

    for (; readings->label; readings++) {
        int slot = families_slot(families, readings->label);
        REQUIRE(slot != NO_SLOT);
        slots |= UINT64_C(1) << slot;
        counts[slot] = readings->count;
    }
    plan_make(&plan, families, slots, access_bytes);
    plan_apply(&plan, counts, &outcome.work);
    outcome.flags = plan.flags;
    put_into_words(&plan, families, &outcome);
    families_destroy(families);
    return outcome;
}

#define EVALUATE(...) evaluate(NULL, 0, (const struct reading[]){__VA_ARGS__, {NULL, 0}})

static void labels_of_every_style_name_one_counter(void)
{
    static const char *const labels[] = {
        "FP_ARITH_INST_RETIRED:SCALAR_DOUBLE [Floating-point instructions retired]",
        "FP_ARITH_INST_RETIRED:SCALAR_DOUBLE ([Counts (PAPI_LD_INS) and so on)",
        "(FP_ARITH_INST_RETIRED:SCALAR_DOUBLE) Scalar instructions",
        "  fp_arith_inst_retired.scalar_double",
        "fp_arith_inst_retired.scalar_double:ukp",
        "cpu_core/fp_arith_inst_retired.scalar_double/u",
        "perf_event::skx::FP_ARITH:SCALAR_DOUBLE:u=1:k=0:cpu=3",
        "FP_ARITH_INST_RETIRED_SCALAR_DOUBLE",
    };
    struct families *families = load(NULL);

    for (size_t i = 0; i < COUNT_OF(labels); i++)
        CHECK_INTEGER(families_slot(families, labels[i]), 0);
    CHECK_STRING(families_slot_name(families, 0), INTEL "SCALAR_DOUBLE");
    CHECK_INTEGER(families_slot(families, "Loads (PAPI_LD_INS)"), 1);
    CHECK_STRING(families_slot_name(families, 1), "PAPI_LD_INS");
    CHECK_INTEGER(families_slot_count(families), 2);
    families_destroy(families);
}

static void other_labels_name_none(void)
{
    static const char *const labels[] = {
        "",
        "(",
        "::",
        "42001053",
        "Absolute PAPI_DP_OPS [DP operations]",
        "Absolute (PAPI_DP_OPS) DP operations",
        "RESOURCE_STALLS:SB [PAPI_DP_OPS]",
        "(RESOURCE_STALLS:LOAD) Loads",
        "Loads that miss",
        "MEM_INST_RETIRED:ALL_LOADS:c=2",
        "MEM_INST_RETIRED:ALL_LOADS_AND_MORE",
        "MEM_INST_RETIRED:SPLIT_LOADS",
    };
    struct families *families = load(NULL);

    for (size_t i = 0; i < COUNT_OF(labels); i++)
        CHECK_INTEGER(families_slot(families, labels[i]), NO_SLOT);
    families_destroy(families);
}

static void real_labels_match_by_name_not_description(void)
{
    const char *path = shared_path("carm/data/intel_pcf_labels.txt");
    if (!path)
        return;
    FILE *file = fopen(path, "r");
    REQUIRE(file);
    struct families *families = load(NULL);
    char line[512];

    while (fgets(line, sizeof line, file)) {
        int slot = families_slot(families, line);
        REQUIRE(slot != NO_SLOT);
        line[strcspn(line, " ")] = '\0';
        CHECK_STRING(families_slot_name(families, slot), line);
    }
    CHECK_INTEGER(families_slot_count(families), 10);
    fclose(file);
    families_destroy(families);
}

static void intel_counters_weigh_flops_and_widths(void)
{
    struct outcome got =
        EVALUATE({INTEL "SCALAR_DOUBLE", 1}, {INTEL "128B_PACKED_DOUBLE", 2}, {INTEL "256B_PACKED_DOUBLE", 3},
                 {INTEL "512B_PACKED_DOUBLE", 4}, {INTEL "SCALAR_SINGLE", 5}, {INTEL "128B_PACKED_SINGLE", 6},
                 {INTEL "256B_PACKED_SINGLE", 7}, {INTEL "512B_PACKED_SINGLE", 4}, {LOADS, 24}, {STORES, 8});

    CHECK_INTEGER(got.work.precision_flops[PRECISION_DOUBLE], 1 + 4 + 12 + 32);
    CHECK_INTEGER(got.work.precision_flops[PRECISION_SINGLE], 5 + 24 + 56 + 64);
    CHECK_INTEGER(got.work.flops, 198);
    CHECK_INTEGER(got.work.isa_flops[ISA_AVX2], 12 + 56);
    /* As many accesses as instructions, so the bytes are the sum of their widths. */
    CHECK_INTEGER(got.work.bytes, 8 + 32 + 96 + 256 + 20 + 96 + 224 + 256);
    CHECK_INTEGER(got.work.loads, 24);
    CHECK_INTEGER(got.flags, PLAN_FLOPS | PLAN_ACCESSES | PLAN_ALL_ACCESSES | PLAN_LOAD_SHARE | PLAN_ISA);
    CHECK_STRING(got.notes, "");
    CHECK_STRING(got.missing, "");
}

static void a_total_is_never_added_to_its_parts(void)
{
    struct outcome all_parts =
        EVALUATE({"retired_sse_avx_flops:any", 100}, {"retired_sse_avx_flops:add_sub_flops", 10},
                 {"retired_sse_avx_flops:mult_flops", 20}, {"retired_sse_avx_flops:div_flops", 30},
                 {"retired_sse_avx_flops:mac_flops", 40}, {"PAPI_FP_OPS", 100}, {"PAPI_FP_INS", 80},
                 {"PAPI_LD_INS", 3}, {"PAPI_SR_INS", 2}, {"PAPI_LST_INS", 5}, {"PAPI_L1_DCA", 9});
    CHECK_INTEGER(all_parts.work.flops, 100);
    CHECK_INTEGER(all_parts.work.accesses, 5);
    CHECK_INTEGER(all_parts.work.stores, 2);
    CHECK_CONTAINS(all_parts.notes,
                   "not added, since other counters count the same: RETIRED_SSE_AVX_FLOPS:ANY");

    struct outcome some_parts = EVALUATE({INTEL "SCALAR_DOUBLE", 10}, {"PAPI_DP_OPS", 50}, {"PAPI_SP_OPS", 7},
                                         {LOADS, 3}, {"MEM_INST_RETIRED:ALL", 5});
    CHECK_INTEGER(some_parts.work.flops, 57);
    CHECK_INTEGER(some_parts.work.isa_flops[ISA_SCALAR], 10);
    CHECK_INTEGER(some_parts.work.accesses, 5);
    CHECK_INTEGER(some_parts.flags & (PLAN_LOAD_SHARE | PLAN_ASSUMED_WIDTH), PLAN_ASSUMED_WIDTH);

    struct outcome merged = EVALUATE({INTEL "4_FLOPS", 5}, {INTEL "256B_PACKED_DOUBLE", 3});
    CHECK_INTEGER(merged.work.flops, 20);
}

/* Whichever counters are recorded, none may make the sum exceed what really ran. */
static void no_subset_counts_twice(void)
{
    static const struct reading all[] = {
        {INTEL "SCALAR_DOUBLE", 1},
        {INTEL "256B_PACKED_DOUBLE", 10},
        {INTEL "SCALAR_SINGLE", 100},
        {INTEL "128B_PACKED_SINGLE", 1000},
        {INTEL "SCALAR", 101},
        {INTEL "4_FLOPS", 1010},
        {"SIMD_FP_256:PACKED_DOUBLE", 10},
        {"PAPI_DP_OPS", 41},
        {"PAPI_SP_OPS", 4100},
        {"PAPI_FP_OPS", 4141},
    };
    struct families *families = load(NULL);
    double counts[COUNT_OF(all)];
    struct plan plan;
    struct work work;

    for (size_t i = 0; i < COUNT_OF(all); i++) {
        REQUIRE(families_slot(families, all[i].label) == (int)i);
        counts[i] = all[i].count;
    }
    for (uint64_t slots = 1; slots < 1U << COUNT_OF(all); slots++) {
        plan_make(&plan, families, slots, 0);
        plan_apply(&plan, counts, &work);
        bool complete = slots >> 9 || (slots >> 7 & 3) == 3 || (slots & 15) == 15;
        CU_ASSERT(complete ? work.flops == 4141 : work.flops > 0 && work.flops <= 4141);
    }
    families_destroy(families);
}

static void widths_are_assumed_from_the_precision(void)
{
    struct outcome got = EVALUATE({"retired_sse_avx_operations:dp_mult_add_flops", 300},
                                  {"fp_ret_sse_avx_ops.sp_div_flops", 100}, {"ls_dispatch:ld_dispatch", 10},
                                  {"ls_dispatch.store_dispatch", 4}, {"LS_DISPATCH:LD_ST_DISPATCH", 3});
    CHECK_INTEGER(got.work.flops, 400);
    CHECK_INTEGER(got.work.loads, 13);
    CHECK_INTEGER(got.work.bytes, (10 + 4 + 2 * 3) * 7);
    CHECK_INTEGER(got.flags & (PLAN_ISA | PLAN_ASSUMED_WIDTH), PLAN_ASSUMED_WIDTH);
    CHECK_CONTAINS(got.notes, "8 bytes in double precision and 4 in single");

    CHECK_INTEGER(EVALUATE({"PAPI_SP_OPS", 1}, {"PAPI_LST_INS", 10}).work.bytes, 40);
    CHECK_INTEGER(EVALUATE({"PAPI_FP_OPS", 1}, {"PAPI_LST_INS", 10}).work.bytes, 80);
    CHECK_INTEGER(EVALUATE({"PAPI_FP_OPS", 0}, {"PAPI_LST_INS", 10}).work.bytes, 0);
}

static void a_given_width_replaces_any_other(void)
{
    struct outcome got =
        evaluate(NULL, 32, (const struct reading[]){{"PAPI_FP_OPS", 1}, {"PAPI_LST_INS", 10}, {NULL, 0}});
    CHECK_INTEGER(got.work.bytes, 320);
    CU_ASSERT_PTR_NULL(strstr(got.notes, "assumed"));
}

static void zen4_widths_add_no_flops(void)
{
    struct outcome got =
        EVALUATE({"RETIRED_SSE_AVX_FLOPS:ANY", 180}, {"RETIRED_FP_OPS_BY_WIDTH:SCALAR_UOPS_RETIRED", 10},
                 {"RETIRED_FP_OPS_BY_WIDTH:PACK512_UOPS_RETIRED", 10}, {"PAPI_LST_INS", 2});
    CHECK_INTEGER(got.work.flops, 180);
    CHECK_INTEGER(got.work.bytes, 8 + 64);
    CHECK_INTEGER(got.work.isa_flops[ISA_AVX512], 160);
}

static void last_resorts_are_named(void)
{
    struct outcome got = EVALUATE({"PAPI_FP_INS", 6}, {"PAPI_LD_INS", 1}, {"PAPI_L1_DCA", 2});
    CHECK_INTEGER(got.work.flops, 6);
    CHECK_INTEGER(got.work.accesses, 2);
    CHECK_CONTAINS(got.notes, "PAPI_FP_INS stands in for FLOPs");
    CHECK_CONTAINS(got.notes, "PAPI_L1_DCA stands in for loads and stores");
    CHECK_INTEGER(EVALUATE({"PAPI_FP_INS", 6}, {"PAPI_DP_OPS", 20}).work.flops, 20);
}

static void what_is_missing_is_named(void)
{
    struct outcome no_stores =
        EVALUATE({INTEL "SCALAR_DOUBLE", 1}, {INTEL "128B_PACKED_DOUBLE", 1}, {LOADS, 1});
    CHECK_CONTAINS(no_stores.missing, "no counter of stores");
    CHECK_CONTAINS(no_stores.missing, "later: " STORES);
    CHECK_CONTAINS(no_stores.notes, "missing: " INTEL "256B_PACKED_DOUBLE, " INTEL "512B_PACKED_DOUBLE\n");
    CHECK_CONTAINS(no_stores.notes, "only double-precision");

    struct outcome nothing = evaluate(NULL, 0, (const struct reading[]){{NULL, 0}});
    CHECK_CONTAINS(nothing.missing, "no counter of floating-point operations, nor of loads and stores");
    CHECK_CONTAINS(nothing.missing, "RETIRED_SSE_AVX_FLOPS:ANY,LS_DISPATCH:LD_DISPATCH");
    CHECK_CONTAINS(nothing.missing, "PAPI_DP_OPS,PAPI_LD_INS,PAPI_SR_INS");

    struct outcome updates = EVALUATE({"RETIRED_SSE_AVX_FLOPS:ANY", 1}, {"LS_DISPATCH:LD_DISPATCH", 1},
                                      {"LS_DISPATCH:LD_ST_DISPATCH", 1});
    CHECK_CONTAINS(updates.missing, "LS_DISPATCH:STORE_DISPATCH");
}

static void a_users_table_adds_and_overrides(void)
{
    write_test_file("mine.txt", text_of("\xef\xbb\xbf"
                                        "counters 1\r\n"
                                        "family sve exact Arm # with a comment\r\n"
                                        "flops all 4 FP_SCALE_OPS_SPEC\r\n"
                                        "flops all 1 FP_FIXED_OPS_SPEC\r\n\r\n"
                                        "family papi exact\r\n"
                                        "accesses all 0.5 PAPI_LST_INS"));
    struct outcome got =
        evaluate("mine.txt", 0,
                 (const struct reading[]){
                     {"fp_scale_ops_spec", 10}, {"FP_FIXED_OPS_SPEC", 2}, {"PAPI_LST_INS", 8}, {NULL, 0}});
    CHECK_INTEGER(got.work.flops, 42);
    CHECK_INTEGER(got.work.accesses, 4);
}

static void faults_in_a_table_name_their_line(void)
{
    static const char *const cases[][2] = {
        {"", "t.txt:1: a counter table starts with"},
        {"counters 3", "t.txt:1: this table has version 3"},
        {"counters 1\nfamily a exact\nholds 4", "t.txt:3: `holds` is not one of"},
        {"counters 2\nfamily a exact\nholds 0", "t.txt:3: `0` is not a number from 1"},
        {"counters 2\nfamily a exact\nflops all 1 on=99 A", "t.txt:3: `99` is not a number from 1"},
        {"counters 2\nfamily a exact\nflops all 1 scalable |", "t.txt:3: the counter has no name"},
        {"counters 1\nflops all 1 A", "t.txt:2: expected `family"},
        {"counters 1\nfamily a b", "t.txt:2: expected `family"},
        {"counters 1\nfamily a exact\nflop all 1 A", "t.txt:3: `flop` is not one of"},
        {"counters 1\nfamily a exact\nflops dp/sp 1 A", "t.txt:3: `dp/sp` is not"},
        {"counters 1\nfamily a exact\nflops all -1 A", "t.txt:3: the weight `-1`"},
        {"counters 1\nfamily a exact\nflops all 1", "t.txt:3: expected `flops WHAT"},
        {"counters 1\nfamily a exact\nloads dp 1 A", "t.txt:3: expected `all`"},
        {"counters 1\nfamily a exact\nwidth dp 1 A", "t.txt:3: a `width` counter needs an ISA"},
        {"counters 1\nfamily a exact\nborrows b", "t.txt:3: no family `b`"},
    };
    struct error error;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_test_file("t.txt", text_of(cases[i][0]));
        CU_ASSERT_PTR_NULL(families_load("t.txt", &error));
        CHECK_CONTAINS(error.text, cases[i][1]);
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(labels_of_every_style_name_one_counter),
        TEST(other_labels_name_none),
        TEST(real_labels_match_by_name_not_description),
        TEST(intel_counters_weigh_flops_and_widths),
        TEST(a_total_is_never_added_to_its_parts),
        TEST(no_subset_counts_twice),
        TEST(widths_are_assumed_from_the_precision),
        TEST(a_given_width_replaces_any_other),
        TEST(zen4_widths_add_no_flops),
        TEST(last_resorts_are_named),
        TEST(what_is_missing_is_named),
        TEST(a_users_table_adds_and_overrides),
        TEST(faults_in_a_table_name_their_line),
    };
    /* The tables of whoever runs the tests play no part. */
    return setenv("XDG_DATA_HOME", ".", 1) ? 1 : RUN_SUITE(tests);
}
