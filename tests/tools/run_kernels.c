/* Runs each loop of `roofs measure` once, and prints the work that the measurement would credit it with:
 * ISA, bytes loaded, bytes stored and FLOPs. A call of mark_loop precedes and follows each. */
#include <stdio.h>

#include "carm/measure/kernels.h"

enum { LENGTH = 2 * KERNEL_BLOCK, PASSES = 3 };

__attribute__((noinline)) static void mark_loop(void)
{
    __asm__ volatile("" ::: "memory");
}

static void run_kernels(const struct kernels *kernels)
{
    static _Alignas(64) char memory[KERNEL_STREAM_LIMIT][LENGTH];
    char *const streams[] = {memory[0], memory[1], memory[2]};

    for (size_t i = 0; i < KERNEL_RATIO_COUNT; i++) {
        mark_loop();
        kernels->memory[i](streams, LENGTH, PASSES);
        mark_loop();
        printf("%s %u %u 0\n", kernels->isa_name, kernel_ratios[i].loads * LENGTH * PASSES,
               kernel_ratios[i].stores * LENGTH * PASSES);
    }
    for (unsigned flops = 1; flops <= 2; flops++) {
        mark_loop();
        (flops == 1 ? kernels->add : kernels->multiply_add)(PASSES);
        mark_loop();
        printf("%s 0 0 %u\n", kernels->isa_name, flops * kernels->elements * KERNEL_CHAINS * PASSES);
    }
}

int main(void)
{
    struct kernels kernels;
    for (enum isa isa = 0; isa <= ISA_UNKNOWN; isa++)
        for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
            if (kernels_find(isa, precision, &kernels))
                run_kernels(&kernels);
    return 0;
}
