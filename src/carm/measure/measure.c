#include "carm/measure/measure.h"

#include <math.h>
#include <sys/utsname.h>

#include "base/date.h"
#include "carm/measure/trial.h"
#include "carm/roofs/roof_file.h"

/* What all threads together, and one alone, stream through to reach DRAM. */
#define DRAM_LEAST_BYTES ((size_t)256 << 20)
#define DRAM_MOST_BYTES ((size_t)1 << 30)

/* The roofs of one number of threads are measured together. */
struct bench {
    struct team *team;
    size_t bytes[LEVEL_DRAM + 1]; /* that a thread streams through; 0 if there is no such level */
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Each size overflows the caches above its level, and fills at most half of a thread's share of it. */
static void choose_sizes(const struct processor *processor, unsigned threads, size_t *bytes)
{
    size_t above = 0;

    for (enum level level = 0; level < LEVEL_DRAM; level++) {
        bytes[level] = 0;
        if (!processor->cache_bytes[level])
            continue;
        size_t share = processor->cache_bytes[level] / smaller(threads, processor->cache_cpus[level]);
        /* A cache that is little larger than the one above holds only that one's victims. */
        bytes[level] = share >= 4 * above ? share / 2 : above + share / 2;
        /* Other programs use a last level too, on a virtual machine unseen. */
        if (above)
            bytes[level] = smaller(bytes[level], 8 * above);
        above += share;
    }
    bytes[LEVEL_DRAM] = smaller(larger(4 * above, DRAM_LEAST_BYTES / threads), DRAM_MOST_BYTES);
}

static size_t ratio_index(const struct roof *roof)
{
    size_t index = 0;
    while (kernel_ratios[index].loads != roof->loads || kernel_ratios[index].stores != roof->stores)
        index++;
    return index;
}

static int measure_bandwidths(const struct bench *bench, const struct kernels *kernels, struct roof *roof,
                              struct error *error)
{
    struct trial trial = {.memory = kernels->memory[ratio_index(roof)],
                          .stream_count = roof->loads + roof->stores};
    double rate;

    for (enum level level = 0; level <= LEVEL_DRAM; level++) {
        trial.stream_length = bench->bytes[level] / trial.stream_count / KERNEL_BLOCK * KERNEL_BLOCK;
        if (!trial.stream_length)
            continue;
        if (team_run(bench->team, &trial, &rate, error))
            return -1;
        roof->bandwidth[level] = rate * (double)(trial.stream_length * trial.stream_count) / 1e9;
    }
    return 0;
}

static int measure_peaks(const struct bench *bench, const struct kernels *kernels, struct roof *roof,
                         struct error *error)
{
    double additions;
    double multiply_adds;

    if (team_run(bench->team, &(struct trial){.arithmetic = kernels->add}, &additions, error) ||
        team_run(bench->team, &(struct trial){.arithmetic = kernels->multiply_add}, &multiply_adds, error))
        return -1;
    roof->peak = fmax(additions, 2 * multiply_adds) * KERNEL_CHAINS * kernels->elements / 1e9;
    roof->lower_peak = fmin(additions, 2 * multiply_adds) * KERNEL_CHAINS * kernels->elements / 1e9;
    return 0;
}

static int measure_roof(const struct bench *bench, struct roof *roofs, size_t index, struct error *error)
{
    struct roof *roof = &roofs[index];
    struct kernels kernels;

    kernels_find(roof->isa, roof->precision, &kernels);
    for (size_t i = 0; i < index; i++) {
        /* Peaks do not depend on the ratio, nor a vector's bandwidth on the precision. */
        const struct roof *earlier = &roofs[i];
        if (roofs_are_alike(roof, earlier)) {
            roof->peak = earlier->peak;
            roof->lower_peak = earlier->lower_peak;
        }
        if (roof->isa != ISA_SCALAR && roof->isa == earlier->isa && ratio_index(roof) == ratio_index(earlier))
            memcpy(roof->bandwidth, earlier->bandwidth, sizeof roof->bandwidth);
    }
    if (roof->peak <= 0 && measure_peaks(bench, &kernels, roof, error))
        return -1;
    return roof->bandwidth[LEVEL_DRAM] > 0 ? 0 : measure_bandwidths(bench, &kernels, roof, error);
}

/* `roofs` all have the same number of threads. */
static int measure_together(struct roof *roofs, size_t count, const struct processor *processor,
                            struct run *run, struct error *error)
{
    struct bench bench;
    int status = 0;

    choose_sizes(processor, roofs->threads, bench.bytes);
    bench.team = team_create(roofs->threads, bench.bytes[LEVEL_DRAM], error);
    if (!bench.team)
        return -1;
    for (size_t i = 0; i < count && !status; i++) {
        status = measure_roof(&bench, roofs, i, error);
        atomic_fetch_add(&run->done, 1);
    }
    team_destroy(bench.team);
    return status;
}

static int list_configurations(struct roofs *roofs, struct roof roof, const struct roof_options *options,
                               struct error *error)
{
    struct kernels kernels;

    for (roof.isa = 0; roof.isa <= ISA_UNKNOWN; roof.isa++) {
        for (roof.precision = 0; roof.precision < PRECISION_COUNT; roof.precision++) {
            if (!kernels_find(roof.isa, roof.precision, &kernels))
                continue;
            roof.isa_name = kernels.isa_name;
            roof.precision_name = precision_names[roof.precision];
            for (size_t i = 0; i < KERNEL_RATIO_COUNT; i++) {
                roof.loads = kernel_ratios[i].loads;
                roof.stores = kernel_ratios[i].stores;
                if (roof_is_wanted(&roof, options) && roofs_put(roofs, &roof, error))
                    return -1;
            }
        }
    }
    return 0;
}

static size_t plain_length(const char *name)
{
    return strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
}

static int name_and_date(struct roof *roof, const char *machine, struct arena *arena, struct error *error)
{
    struct utsname system;
    struct tm now;
    char date[64];

    if (machine && (!*machine || *machine == '-' || machine[plain_length(machine)]))
        return fail_usage(error, "a machine's name may have only letters, digits, `_` and `-`");
    if (!machine)
        machine = uname(&system) >= 0 && plain_length(system.nodename) ? system.nodename : "unnamed";
    roof->machine = arena_copy(arena, (struct text){machine, plain_length(machine)});
    if (!roof->machine)
        return fail_memory(error);
    if (date_of_output(&now, error))
        return -1;
    return roof_date(roof, arena, (struct text){date, strftime(date, sizeof date, "%FT%T", &now)}, error);
}

int roofs_measure(struct roofs *roofs, const struct processor *processor, const struct roof_options *options,
                  struct run *run, struct error *error)
{
    *roofs = (struct roofs){0};

    struct roof roof = {.threads = options->threads ? options->threads : 1};
    if (roof.threads > processor->cpu_count)
        return fail_usage(error, "%u threads are asked for, and this process may use %u cpus", roof.threads,
                          processor->cpu_count);
    if (name_and_date(&roof, options->machine, &roofs->arena, error) ||
        list_configurations(roofs, roof, options, error))
        return -1;
    roof.threads = processor->cpu_count;
    if (list_configurations(roofs, roof, options, error))
        return -1;
    if (!roofs->count)
        return fail_usage(error,
                          "nothing to measure: give an ISA that this processor has (scalar, sse, avx2, "
                          "avx512, neon, sve), a precision of dp or sp, and a ratio of 2:1, 1:0 or 1:1");

    if (processor->caches_assumed)
        report_note(run->report,
                    "the system does not tell its cache sizes; 32 KB, 512 KB and 16 MB are assumed");
#if defined __GNUC__ && (!defined __OPTIMIZE__ || defined __SANITIZE_ADDRESS__)
    report_note(run->report, "this build is not optimised, so its roofs are too low");
#endif

    run_begin_phase(run, "measuring", roofs->count);
    for (size_t first = 0, end = 0; first < roofs->count; first = end) {
        while (end < roofs->count && roofs->items[end].threads == roofs->items[first].threads)
            end++;
        if (measure_together(&roofs->items[first], end - first, processor, run, error))
            return -1;
    }
    return 0;
}
