/* In assembly, so that the rest of the program needs no compiler option and runs without SVE. */
#include "carm/measure/sve.h"

#if defined __GNUC__ && defined __aarch64__ && defined __linux__

#include <sys/auxv.h>

enum { HAS_SVE = 1 << 22 }; /* HWCAP_SVE, which older headers lack */

/* clang-format off */
#define SVE ".arch_extension sve\n"
#define FOR_EACH(numbers, step) ".irp n," numbers "\n" step ".endr\n"
#define FOUR "0,1,2,3"
#define CHAINS FOUR ",4,5,6,7,8,9,10,11"
#define SIXTEEN CHAINS ",12,13,14,15"
#define VECTORS "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15"

#define LOAD(stream) "ldr z\\n, [%" #stream ", #\\n, mul vl]\n"
#define STORE(stream) "str z\\n, [%" #stream ", #\\n, mul vl]\n"

#define MEMORY_KERNEL(name, numbers, count, step)                                           \
    static void name(char *const *streams, size_t length, size_t passes)                    \
    {                                                                                       \
        size_t stride = (count) * vector_bytes();                                           \
        while (passes--) {                                                                  \
            char *first = streams[0], *second = streams[1], *third = streams[2];            \
            for (size_t at = 0; at < length; at += stride)                                  \
                __asm__ volatile(SVE FOR_EACH(numbers, step)                                \
                                 : : "r"(first + at), "r"(second + at), "r"(third + at)     \
                                 : VECTORS, "memory");                                      \
        }                                                                                   \
    }

#define MEMORY_KERNELS(name, numbers, count)                                                \
    MEMORY_KERNEL(name##_load_load_store, numbers, count, LOAD(1) LOAD(0) STORE(2))         \
    MEMORY_KERNEL(name##_load, numbers, count, LOAD(0))                                     \
    MEMORY_KERNEL(name##_load_store, numbers, count, LOAD(0) STORE(1))

/* No predicate register is preserved across a call. */
#define ARITHMETIC_KERNEL(name, size, step)                                                 \
    __attribute__((noinline)) static void name(size_t passes)                               \
    {                                                                                       \
        __asm__ volatile(SVE "cbz %0, 2f\n ptrue p0.b\n"                                    \
                         FOR_EACH(SIXTEEN, "fmov z\\n\\()." size ", #0.75\n")               \
                         "1:\n" FOR_EACH(CHAINS, step) "subs %0, %0, #1\n b.ne 1b\n 2:\n"   \
                         : "+r"(passes) : : VECTORS, "cc");                                 \
    }

#define ARITHMETIC_KERNELS(name, size)                                                      \
    ARITHMETIC_KERNEL(name##_add, size, "fadd z\\n\\()." size ", z\\n\\()." size ", z14." size "\n") \
    ARITHMETIC_KERNEL(name##_fused, size, "fmla z\\n\\()." size ", p0/m, z14." size ", z15." size "\n")
/* clang-format on */

static size_t vector_bytes(void)
{
    size_t bytes;
    __asm__ volatile(SVE "cntb %0" : "=r"(bytes));
    return bytes;
}

/* Sixteen of the longest vectors would not fit a block. */
MEMORY_KERNELS(sixteen, SIXTEEN, 16)
MEMORY_KERNELS(four, FOUR, 4)
ARITHMETIC_KERNELS(double, "d")
ARITHMETIC_KERNELS(single, "s")

bool sve_find(enum precision precision, struct kernels *kernels)
{
    static memory_kernel *const memory[2][KERNEL_RATIO_COUNT] = {
        {sixteen_load_load_store, sixteen_load, sixteen_load_store},
        {four_load_load_store, four_load, four_load_store},
    };
    if (precision == PRECISION_HALF || !(getauxval(AT_HWCAP) & HAS_SVE) ||
        KERNEL_BLOCK % (4 * vector_bytes()))
        return false;
    memcpy(kernels->memory, memory[16 * vector_bytes() > KERNEL_BLOCK], sizeof kernels->memory);
    kernels->add = precision == PRECISION_DOUBLE ? double_add : single_add;
    kernels->multiply_add = precision == PRECISION_DOUBLE ? double_fused : single_fused;
    kernels->isa_name = "sve";
    kernels->elements = (unsigned)vector_bytes() / operand_bytes(ISA_SCALAR, precision);
    return true;
}

#else

bool sve_find(enum precision precision, struct kernels *kernels)
{
    (void)precision, (void)kernels;
    return false;
}

#endif
