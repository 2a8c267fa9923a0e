#include "carm/roofs/device.h"

#include <strings.h>

#include "base/compiler.h"

const char *const level_names[LEVEL_COUNT] = {"L1", "L2", "L3", "DRAM", "Shared"};
const enum level levels_outward[LEVEL_COUNT] = {LEVEL_SHARED, LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_DRAM};

const char *const arithmetic_names[ARITHMETIC_COUNT] = {
    "", "FP64", "FP32", "FP16", "Matrix FP64", "Matrix FP32", "Matrix FP16", "Matrix FP8", "Matrix FP4",
};

/* In the order of the matrix unit's arithmetics. */
static const char *const precisions[][5] = {
    {"dp", "fp64"}, {"sp", "fp32", "tf32"}, {"hp", "fp16", "bf16", "fp16_16", "fp16_32"}, {"fp8"}, {"fp4"},
};

enum arithmetic arithmetic_from_names(const char *isa, const char *precision)
{
    bool is_matrix = strcasecmp(isa, "matrix") == 0 || strcasecmp(isa, "tensor") == 0;
    unsigned first = is_matrix ? ARITHMETIC_MATRIX_FP64 : ARITHMETIC_FP64;
    unsigned end = is_matrix ? ARITHMETIC_COUNT : ARITHMETIC_MATRIX_FP64;
    for (unsigned arithmetic = first; arithmetic < end; arithmetic++) {
        const char *const *spellings = precisions[arithmetic - first];
        for (size_t i = 0; i < COUNT_OF(precisions[0]) && spellings[i]; i++) {
            if (strcasecmp(precision, spellings[i]) == 0)
                return (enum arithmetic)arithmetic;
        }
    }
    return ARITHMETIC_UNKNOWN;
}

const char *arithmetic_isa(enum arithmetic arithmetic)
{
    return arithmetic >= ARITHMETIC_MATRIX_FP64 ? "matrix" : "vector";
}

const char *arithmetic_precision(enum arithmetic arithmetic)
{
    return precisions[arithmetic -
                      (arithmetic >= ARITHMETIC_MATRIX_FP64 ? ARITHMETIC_MATRIX_FP64 : ARITHMETIC_FP64)][0];
}

/* What follows `words` and a blank, or NULL. A format may have put a unit after a channel's name. */
static const char *after_words(const char *name, const char *words)
{
    size_t length = strlen(words);
    if (!name || strncmp(name, words, length) != 0 || (name[length] && name[length] != ' '))
        return NULL;
    return name + length + (name[length] == ' ');
}

static unsigned find_quantity(const char *channel, const char *of_arithmetic, const char *of_level)
{
    const char *rest = after_words(channel, "Device");
    for (unsigned quantity = ARITHMETIC_FP64; rest && quantity < QUANTITY_COUNT; quantity++) {
        bool is_level = quantity >= FIRST_LEVEL_QUANTITY;
        const char *name =
            is_level ? level_names[quantity - FIRST_LEVEL_QUANTITY] : arithmetic_names[quantity];
        if (after_words(after_words(rest, name), is_level ? of_level : of_arithmetic))
            return quantity;
    }
    return NO_QUANTITY;
}

unsigned quantity_counted(const char *channel)
{
    return find_quantity(channel, "FLOPs", "bytes");
}

unsigned quantity_bounded(const char *channel)
{
    return find_quantity(channel, "peak", "bandwidth");
}

bool names_device_model(const char *channel)
{
    return after_words(channel, "Device model") != NULL;
}

bool is_device_channel(const char *channel)
{
    return quantity_counted(channel) || quantity_bounded(channel) || names_device_model(channel);
}
