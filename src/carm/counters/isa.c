#include "carm/counters/isa.h"

#include "base/compiler.h"

const char *const isa_names[ISA_COUNT] = {"scalar", "sse", "avx2", "avx512"};
const char *const isa_labels[ISA_COUNT] = {"Scalar", "SSE", "AVX2", "AVX512"};
const char *const precision_names[PRECISION_COUNT] = {"dp", "sp", "hp"};

struct spelling {
    const char *name;
    int meaning;
};

static int look_up(const struct spelling *spellings, size_t count, struct text name, int unknown)
{
    for (size_t i = 0; i < count; i++)
        if (text_equals_any_case(name, text_of(spellings[i].name)))
            return spellings[i].meaning;
    return unknown;
}

enum isa isa_from_name(struct text name)
{
    static const struct spelling spellings[] = {
        {"scalar", ISA_SCALAR}, {"x86", ISA_SCALAR},    {"x86_scalar", ISA_SCALAR}, {"arm", ISA_SCALAR},
        {"riscv", ISA_SCALAR},  {"sse", ISA_SSE},       {"sse2", ISA_SSE},          {"x86_sse", ISA_SSE},
        {"x86_sse2", ISA_SSE},  {"neon", ISA_SSE},      {"arm_neon", ISA_SSE},      {"128", ISA_SSE},
        {"avx", ISA_AVX2},      {"avx2", ISA_AVX2},     {"x86_avx", ISA_AVX2},      {"x86_avx2", ISA_AVX2},
        {"256", ISA_AVX2},      {"avx512", ISA_AVX512}, {"x86_avx512", ISA_AVX512}, {"avx-512", ISA_AVX512},
        {"512", ISA_AVX512},
    };
    return (enum isa)look_up(spellings, COUNT_OF(spellings), name, ISA_UNKNOWN);
}

enum precision precision_from_name(struct text name)
{
    static const struct spelling spellings[] = {
        {"dp", PRECISION_DOUBLE}, {"double", PRECISION_DOUBLE}, {"f64", PRECISION_DOUBLE},
        {"sp", PRECISION_SINGLE}, {"single", PRECISION_SINGLE}, {"f32", PRECISION_SINGLE},
        {"hp", PRECISION_HALF},   {"half", PRECISION_HALF},     {"f16", PRECISION_HALF},
    };
    return (enum precision)look_up(spellings, COUNT_OF(spellings), name, PRECISION_UNKNOWN);
}

unsigned operand_bytes(enum isa isa, enum precision precision)
{
    if (isa == ISA_SCALAR || isa == ISA_UNKNOWN)
        return precision == PRECISION_UNKNOWN ? 8 : 8U >> precision;
    return 8U << isa;
}
