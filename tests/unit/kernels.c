#include "carm/measure/kernels.h"

#include "tests/unit/harness.h"

enum { LENGTH = 2 * KERNEL_BLOCK, ROOM = LENGTH + KERNEL_BLOCK };

/* A bandwidth is right only if the kernel stores to all of its last stream and to nothing else. */
static void check_stores(memory_kernel *kernel, struct kernel_ratio ratio)
{
    static _Alignas(64) char memory[KERNEL_STREAM_LIMIT][ROOM];
    char *streams[KERNEL_STREAM_LIMIT];

    for (unsigned i = 0; i < KERNEL_STREAM_LIMIT; i++)
        streams[i] = memset(memory[i], 'a' + (int)i, ROOM);
    kernel(streams, LENGTH, 2);
    for (unsigned i = 0; i < KERNEL_STREAM_LIMIT; i++) {
        size_t changed = 0;
        for (size_t at = 0; at < ROOM; at++)
            changed += memory[i][at] != 'a' + (int)i;
        CHECK_INTEGER(changed, ratio.stores && i == ratio.loads ? LENGTH : 0);
    }
}

static void kernels_touch_exactly_their_streams(void)
{
    struct kernels kernels;

    CU_ASSERT(kernels_find(ISA_SCALAR, PRECISION_DOUBLE, &kernels));
    for (enum isa isa = 0; isa < ISA_COUNT; isa++) {
        for (enum precision precision = 0; precision < PRECISION_COUNT; precision++) {
            if (!kernels_find(isa, precision, &kernels))
                continue;
            for (size_t i = 0; i < KERNEL_RATIO_COUNT; i++)
                check_stores(kernels.memory[i], kernel_ratios[i]);
            kernels.add(3);
            kernels.multiply_add(3);
        }
    }
}

int main(void)
{
    static const struct test tests[] = {TEST(kernels_touch_exactly_their_streams)};
    return RUN_SUITE(tests);
}
