#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "carm/bursts/metrics.h"
#include "harness.h"

static const struct roof usual = {.bandwidth = {100, 50, 25, 12.5}, .peak = 100};

static struct placement place(const struct roof *roof, double gflops, double intensity)
{
    struct roofline roofline;
    return roofline_place(roofline_init(&roofline, roof),
                          &(struct point){.gflops = gflops, .intensity = intensity});
}

static void a_point_on_a_roof_goes_to_the_next(void)
{
    CHECK_INTEGER(place(&usual, 3, 0.125).roof, ROOF_L3);
    CHECK_INTEGER(place(&usual, 3.125, 0.125).roof, ROOF_L2);
    CHECK_INTEGER(place(&usual, 12.5, 0.125).roof, ROOF_ABOVE);
}

static void levels_go_by_bandwidth(void)
{
    const struct roof fast_l3 = {.bandwidth = {100, 25, 50, 12.5}, .peak = 100};
    CHECK_INTEGER(place(&fast_l3, 2, 0.125).roof, ROOF_L2);
    CHECK_INTEGER(place(&fast_l3, 4, 0.125).roof, ROOF_L3);

    const struct roof no_l3 = {.bandwidth = {100, 50, 0, 12.5}, .peak = 100};
    CHECK_INTEGER(place(&no_l3, 2, 0.125).roof, ROOF_L2);
    CU_ASSERT(place(&no_l3, 2, 0.125).proximity[LEVEL_L3] == 0);
}

static void both_ridges_are_mixed(void)
{
    CHECK_INTEGER(place(&usual, 1, 0.99).bound, BOUND_MEMORY);
    CHECK_INTEGER(place(&usual, 1, 1).bound, BOUND_MIXED);
    CHECK_INTEGER(place(&usual, 1, 8).bound, BOUND_MIXED);
    CHECK_INTEGER(place(&usual, 1, 8.01).bound, BOUND_COMPUTE);
}

static void no_accesses_differ_from_unmeasured_ones(void)
{
    const struct work work = {.flops = 50};
    CU_ASSERT(isinf(point_of(&work, PLAN_FLOPS | PLAN_ACCESSES, 2).intensity));
    CU_ASSERT(point_of(&work, PLAN_FLOPS, 2).intensity == 0);
    CU_ASSERT(place(&usual, 25, INFINITY).proximity[LEVEL_L1] == 0.25);
    CHECK_INTEGER(place(&usual, 25, 0).roof, ROOF_NONE);
}

/* The burst of the CARM tool's own test. */
static void gives_a_real_burst_its_published_figures(void)
{
    const struct work work = {.flops = 329568768, .bytes = 2803569328};
    struct point point = point_of(&work, PLAN_FLOPS | PLAN_ACCESSES, 122536340);
    CU_ASSERT_DOUBLE_EQUAL(point.intensity, 0.11755327921036522, 1e-16);
    CU_ASSERT_DOUBLE_EQUAL(point.gflops, 2.6895594237595153, 1e-15);
}

static void check_rounding(double value)
{
    char ours[64];
    char expected[64];
    int64_t millionths = metric_millionths(value);
    (void)snprintf(ours, sizeof ours, "%" PRId64 ".%06" PRId64, millionths / 1000000, millionths % 1000000);
    (void)snprintf(expected, sizeof expected, "%.6f", value);
    CHECK_STRING(ours, expected);
}

static void rounds_as_printf(void)
{
    uint64_t state = 1;
    for (int i = 0; i < 20000; i++) {
        double near_tie = ((double)(test_random(&state) >> (4 + i % 58)) + 0.5) / 1e6;
        check_rounding(near_tie);
        check_rounding(nextafter(near_tie, 0));
        check_rounding(nextafter(near_tie, INFINITY));
        check_rounding(i / 128.0);
    }
    CHECK_INTEGER(metric_millionths(1e300), INT64_C(9000000000000000000));
}

static const struct test tests[] = {
    TEST(a_point_on_a_roof_goes_to_the_next),
    TEST(levels_go_by_bandwidth),
    TEST(both_ridges_are_mixed),
    TEST(no_accesses_differ_from_unmeasured_ones),
    TEST(gives_a_real_burst_its_published_figures),
    TEST(rounds_as_printf),
};

int main(void)
{
    return RUN_SUITE(tests);
}
