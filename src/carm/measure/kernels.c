/* The loops are unrolled by hand, and their accesses are volatile, so that a compiler can neither
 * drop, merge nor widen them. */
#include "carm/measure/kernels.h"

#include "carm/measure/sve.h"

#if defined __GNUC__ && defined __x86_64__
#define HAVE_X86_KERNELS 1
#include <immintrin.h>
#define KEEP_IN_REGISTER(value) __asm__ volatile("" : "+v"(value))
#elif defined __GNUC__ && defined __aarch64__
#define HAVE_NEON_KERNELS 1
#include <arm_neon.h>
#define KEEP_IN_REGISTER(value) __asm__ volatile("" : "+w"(value))
#else
#define KEEP_IN_REGISTER(value) (void)0
#endif

#include <math.h>

const struct kernel_ratio kernel_ratios[KERNEL_RATIO_COUNT] = {{2, 1}, {1, 0}, {1, 1}};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and attributes. */
/* clang-format off */
#define TIMES_4(STEP, n) STEP(n); STEP((n) + 1); STEP((n) + 2); STEP((n) + 3)
#define TIMES_16(STEP) TIMES_4(STEP, 0); TIMES_4(STEP, 4); TIMES_4(STEP, 8); TIMES_4(STEP, 12)

#define LOAD_LOAD_STORE(n) (void)second[n]; third[n] = first[n]
#define LOAD(n) (void)first[n]
#define LOAD_STORE(n) second[n] = first[n]

#define MEMORY_KERNEL(name, TARGET, type, STEP)                                   \
    TARGET static void name(char *const *streams, size_t length, size_t passes)   \
    {                                                                             \
        while (passes--) {                                                        \
            volatile type *first = (type *)streams[0];                            \
            volatile type *second = (type *)streams[1];                           \
            volatile type *third = (type *)streams[2];                            \
            const volatile type *end = first + length / sizeof(type);             \
            for (; first < end; first += 16, second += 16, third += 16) {         \
                TIMES_16(STEP);                                                   \
            }                                                                     \
        }                                                                         \
    }

#define MEMORY_KERNELS(name, TARGET, type)                                        \
    MEMORY_KERNEL(name##_load_load_store, TARGET, type, LOAD_LOAD_STORE)          \
    MEMORY_KERNEL(name##_load, TARGET, type, LOAD)                                \
    MEMORY_KERNEL(name##_load_store, TARGET, type, LOAD_STORE)

#define EACH_CHAIN(STEP, X) \
    STEP(X, r0); STEP(X, r1); STEP(X, r2); STEP(X, r3); STEP(X, r4); STEP(X, r5); \
    STEP(X, r6); STEP(X, r7); STEP(X, r8); STEP(X, r9); STEP(X, r10); STEP(X, r11)
#define START_CHAIN(type, chain) type chain = opaque
#define ADVANCE_CHAIN(OPERATION, chain) chain = OPERATION(left, right, chain); KEEP_IN_REGISTER(chain)
#define END_CHAIN(type, chain) opaque = chain

#define ARITHMETIC_KERNEL(name, TARGET, type, OPERATION)                          \
    TARGET static void name(size_t passes)                                        \
    {                                                                             \
        volatile type opaque = (type){0} + 0.75F;                                 \
        type left = opaque;                                                       \
        type right = opaque;                                                      \
        EACH_CHAIN(START_CHAIN, type);                                            \
        while (passes--) {                                                        \
            EACH_CHAIN(ADVANCE_CHAIN, OPERATION);                                 \
        }                                                                         \
        EACH_CHAIN(END_CHAIN, type);                                              \
        (void)right;                                                              \
    }
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#define ADD(left, right, chain) ((chain) + (left))
/* The product depends on the chain, or it would be computed only once. */
#define MULTIPLY_THEN_ADD(left, right, chain) ((chain) * (left) + (right))

#define ANY_TARGET

MEMORY_KERNELS(double, ANY_TARGET, double)
MEMORY_KERNELS(single, ANY_TARGET, float)
ARITHMETIC_KERNEL(double_add, ANY_TARGET, double, ADD)
ARITHMETIC_KERNEL(single_add, ANY_TARGET, float, ADD)
#if defined FP_FAST_FMA && defined FP_FAST_FMAF
ARITHMETIC_KERNEL(double_multiply_add, ANY_TARGET, double, fma)
ARITHMETIC_KERNEL(single_multiply_add, ANY_TARGET, float, fmaf)
#else
ARITHMETIC_KERNEL(double_multiply_add, ANY_TARGET, double, MULTIPLY_THEN_ADD)
ARITHMETIC_KERNEL(single_multiply_add, ANY_TARGET, float, MULTIPLY_THEN_ADD)
#endif

#ifdef HAVE_X86_KERNELS

#define AVX_TARGET __attribute__((target("avx")))
#define FMA_TARGET __attribute__((target("avx,fma")))
#define AVX512_TARGET __attribute__((target("avx512f")))

ARITHMETIC_KERNEL(double_fused, FMA_TARGET, double, __builtin_fma)
ARITHMETIC_KERNEL(single_fused, FMA_TARGET, float, __builtin_fmaf)

MEMORY_KERNELS(sse, ANY_TARGET, __m128d)
ARITHMETIC_KERNEL(sse_double_add, ANY_TARGET, __m128d, ADD)
ARITHMETIC_KERNEL(sse_single_add, ANY_TARGET, __m128, ADD)
ARITHMETIC_KERNEL(sse_double_multiply_add, ANY_TARGET, __m128d, MULTIPLY_THEN_ADD)
ARITHMETIC_KERNEL(sse_single_multiply_add, ANY_TARGET, __m128, MULTIPLY_THEN_ADD)
ARITHMETIC_KERNEL(sse_double_fused, FMA_TARGET, __m128d, _mm_fmadd_pd)
ARITHMETIC_KERNEL(sse_single_fused, FMA_TARGET, __m128, _mm_fmadd_ps)

MEMORY_KERNELS(avx, AVX_TARGET, __m256d)
ARITHMETIC_KERNEL(avx_double_add, AVX_TARGET, __m256d, ADD)
ARITHMETIC_KERNEL(avx_single_add, AVX_TARGET, __m256, ADD)
ARITHMETIC_KERNEL(avx_double_multiply_add, AVX_TARGET, __m256d, MULTIPLY_THEN_ADD)
ARITHMETIC_KERNEL(avx_single_multiply_add, AVX_TARGET, __m256, MULTIPLY_THEN_ADD)
ARITHMETIC_KERNEL(avx_double_fused, FMA_TARGET, __m256d, _mm256_fmadd_pd)
ARITHMETIC_KERNEL(avx_single_fused, FMA_TARGET, __m256, _mm256_fmadd_ps)

MEMORY_KERNELS(avx512, AVX512_TARGET, __m512d)
ARITHMETIC_KERNEL(avx512_double_add, AVX512_TARGET, __m512d, ADD)
ARITHMETIC_KERNEL(avx512_single_add, AVX512_TARGET, __m512, ADD)
ARITHMETIC_KERNEL(avx512_double_fused, AVX512_TARGET, __m512d, _mm512_fmadd_pd)
ARITHMETIC_KERNEL(avx512_single_fused, AVX512_TARGET, __m512, _mm512_fmadd_ps)

#elif defined HAVE_NEON_KERNELS

#define FUSE_DOUBLES(left, right, chain) vfmaq_f64(chain, left, right)
#define FUSE_SINGLES(left, right, chain) vfmaq_f32(chain, left, right)

MEMORY_KERNELS(neon, ANY_TARGET, float64x2_t)
ARITHMETIC_KERNEL(neon_double_add, ANY_TARGET, float64x2_t, ADD)
ARITHMETIC_KERNEL(neon_single_add, ANY_TARGET, float32x4_t, ADD)
ARITHMETIC_KERNEL(neon_double_fused, ANY_TARGET, float64x2_t, FUSE_DOUBLES)
ARITHMETIC_KERNEL(neon_single_fused, ANY_TARGET, float32x4_t, FUSE_SINGLES)

#endif

#define MEMORY_OF(name)                                                                                      \
    {                                                                                                        \
        name##_load_load_store, name##_load, name##_load_store                                               \
    }

struct loops {
    memory_kernel *memory[KERNEL_RATIO_COUNT];
    arithmetic_kernel *add, *multiply_add;
};

static const struct loops all_loops[ISA_COUNT][PRECISION_COUNT] = {
    {{MEMORY_OF(double), double_add, double_multiply_add},
     {MEMORY_OF(single), single_add, single_multiply_add}},
#ifdef HAVE_X86_KERNELS
    {{MEMORY_OF(sse), sse_double_add, sse_double_multiply_add},
     {MEMORY_OF(sse), sse_single_add, sse_single_multiply_add}},
    {{MEMORY_OF(avx), avx_double_add, avx_double_multiply_add},
     {MEMORY_OF(avx), avx_single_add, avx_single_multiply_add}},
    {{MEMORY_OF(avx512), avx512_double_add, avx512_double_fused},
     {MEMORY_OF(avx512), avx512_single_add, avx512_single_fused}},
#elif defined HAVE_NEON_KERNELS
    {{MEMORY_OF(neon), neon_double_add, neon_double_fused},
     {MEMORY_OF(neon), neon_single_add, neon_single_fused}},
#endif
};

bool kernels_find(enum isa isa, enum precision precision, struct kernels *kernels)
{
    if (isa == ISA_UNKNOWN)
        return sve_find(precision, kernels);
    const struct loops *loops = &all_loops[isa][precision];
    if (!loops->add)
        return false;
    memcpy(kernels->memory, loops->memory, sizeof kernels->memory);
    kernels->add = loops->add;
    kernels->multiply_add = loops->multiply_add;
    kernels->isa_name = isa_names[isa];
    kernels->elements = operand_bytes(isa, precision) / operand_bytes(ISA_SCALAR, precision);
#ifdef HAVE_NEON_KERNELS
    if (isa == ISA_SSE)
        kernels->isa_name = "neon";
#endif
#ifdef HAVE_X86_KERNELS
    static arithmetic_kernel *const fused[ISA_AVX512][PRECISION_COUNT] = {
        {double_fused, single_fused},
        {sse_double_fused, sse_single_fused},
        {avx_double_fused, avx_single_fused},
    };
    if (isa == ISA_AVX512)
        return __builtin_cpu_supports("avx512f");
    if (__builtin_cpu_supports("fma"))
        kernels->multiply_add = fused[isa][precision];
    if (isa == ISA_AVX2)
        return __builtin_cpu_supports("avx");
#endif
    return true;
}
