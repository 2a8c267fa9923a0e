#include "cli/roof_options.h"

#include <math.h>

#include "base/number.h"

static int option_positive(void *member, const char *argument, struct error *error)
{
    struct decimal value;
    if (!parse_decimal(text_of(argument), &value) || !isnormal(decimal_to_double(value)) ||
        value.mantissa < 0)
        return fail_usage(error, "`%s` is not a positive number", argument);
    *(double *)member = decimal_to_double(value);
    return 0;
}

static int option_threads(void *member, const char *argument, struct error *error)
{
    if (option_unsigned(member, argument, error))
        return -1;
    return *(unsigned *)member ? 0 : fail_usage(error, "a roof has at least 1 thread");
}

/* Its member is the whole struct. */
static int option_ratio(void *member, const char *argument, struct error *error)
{
    struct roof_options *options = member;
    if (!parse_ratio(text_of(argument), &options->loads, &options->stores))
        return fail_usage(error, "`%s` is not a ratio of loads to stores, such as 2:1", argument);
    return 0;
}

#define MEMBER(name) offsetof(struct roof_options, name)

enum { FIRST_SELECTION_ROW = 1, SELECTION_ROW_COUNT = 5 };

static const struct option_row roof_rows[] = {
    {"roofs", "FILE", "roofs from `travert roofs measure` or the CARM tool", option_string, MEMBER(path)},
    {"machine", "NAME", "the machine of the roofs", option_string, MEMBER(machine)},
    {"isa", "ISA", "their ISA: scalar, sse, avx2, avx512, ...", option_string, MEMBER(isa)},
    {"precision", "dp|sp", "their precision", option_string, MEMBER(precision)},
    {"roof-threads", "N", "their number of threads", option_threads, MEMBER(threads)},
    {"ratio", "L:S", "their ratio of loads to stores", option_ratio, 0},
    {"peak", "GFLOPS", "a thread's peak in GFLOP/s", option_positive, MEMBER(peak)},
    {"l1", "GBPS", "a thread's L1 bandwidth in GB/s", option_positive, MEMBER(bandwidth[LEVEL_L1])},
    {"l2", "GBPS", "its L2 bandwidth", option_positive, MEMBER(bandwidth[LEVEL_L2])},
    {"l3", "GBPS", "its L3 bandwidth", option_positive, MEMBER(bandwidth[LEVEL_L3])},
    {"dram", "GBPS", "its DRAM bandwidth", option_positive, MEMBER(bandwidth[LEVEL_DRAM])},
};

const struct option_group roof_option_group = {"Roofs", roof_rows, COUNT_OF(roof_rows)};
const struct option_group roof_selection_group = {"Roofs", roof_rows + FIRST_SELECTION_ROW,
                                                  SELECTION_ROW_COUNT};

static const struct option_row counter_rows[] = {
    {"counter-table", "FILE", "more counters; see travert-counters(1)", option_string,
     offsetof(struct counter_options, table)},
    {"access-bytes", "N", "bytes that each load and store moves", option_positive,
     offsetof(struct counter_options, access_bytes)},
    {"vector-bits", "N", "the length of SVE vectors", option_positive,
     offsetof(struct counter_options, vector_bits)},
};

const struct option_group counter_option_group = {"Counters", counter_rows, COUNT_OF(counter_rows)};
