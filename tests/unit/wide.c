/* The fallback for compilers without integers of 128 bits. */
#define WIDE_PORTABLE
#include "base/wide.h"

#include "tests/unit/harness.h"

static void the_largest_product_is_exact(void)
{
    struct wide product = wide_product(UINT64_MAX, UINT64_MAX);
    CU_ASSERT(product.high == UINT64_MAX - 1 && product.low == 1);
}

static void division_undoes_multiplication(void)
{
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        uint64_t factor = test_random(&seed) >> round % 64;
        uint64_t divisor = test_random(&seed) >> round / 64 % 64 | 1;
        uint64_t added = test_random(&seed) % divisor;
        uint64_t rest = 0;
        struct wide sum = wide_add(wide_product(factor, divisor), wide_of(added));
        struct wide quotient = wide_divide(sum, divisor, &rest);
        REQUIRE(quotient.high == 0 && quotient.low == factor && rest == added);

        quotient = wide_divide(sum, 10, &rest);
        struct wide difference = wide_subtract(sum, wide_multiply(quotient, 10));
        REQUIRE(difference.high == 0 && difference.low == rest && rest < 10);
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(the_largest_product_is_exact),
        TEST(division_undoes_multiplication),
    };
    return RUN_SUITE(tests);
}
