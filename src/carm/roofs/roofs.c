#include "carm/roofs/roofs.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/number.h"
#include "base/split.h"
#include "carm/roofs/roof_file.h"
#include "carm/roofs/stated.h"
#include "io/input.h"
#include "io/path.h"

enum { ROOF_FILE_LIMIT = 64 << 20 };

bool parse_ratio(struct text text, unsigned *loads, unsigned *stores)
{
    uint64_t left;
    uint64_t right;

    if (!parse_unsigned(text_trim(text_take_until(&text, ':')), &left) ||
        !parse_unsigned(text_trim(text), &right))
        return false;
    if (left > ROOF_COUNT_LIMIT || right > ROOF_COUNT_LIMIT || left + right == 0)
        return false;
    *loads = (unsigned)left;
    *stores = (unsigned)right;
    return true;
}

static int read_roof_file(struct roofs *roofs, const char *path, struct run *run, struct error *error)
{
    size_t size;
    char *content = input_read_whole(path, ROOF_FILE_LIMIT, &size, error);
    if (!content)
        return -1;

    struct roof_file file = {path, text_without_mark((struct text){content, size}), roofs, run};
    bool is_json = text_starts_with(text_trim(file.content), text_of("{")) ||
                   text_ends_with(text_of(path), text_of(".jsonl"));
    int status = is_json ? roof_jsonl_read(&file, error) : roof_csv_read(&file, error);
    free(content);
    return status;
}

/* What gives no roof may be a profiler's report. If it is none, the first fault stands. */
static int read_roof_file_or_trace(struct roofs *roofs, const char *path, struct run *run,
                                   struct error *error)
{
    struct error ignored;
    int status = read_roof_file(roofs, path, run, error);
    if (roofs->count || !path_is_file(path))
        return status;
    int found = roof_trace_read(roofs, path, run, &ignored);
    if (found == 0)
        return fail(error, "%s: no roofs; this is a trace, and it states none", path);
    return found > 0 ? 0 : status;
}

static int read_matches(struct roofs *roofs, const char *folder, const char *files, struct run *run,
                        struct error *error)
{
    struct buffer pattern = {0};
    glob_t found = {0};

    for (const char *c = folder; *c; c++)
        buffer_printf(&pattern, "%s%c", strchr("\\*?[", *c) ? "\\" : "", *c);
    buffer_printf(&pattern, "/%s", files);
    int outcome = glob(buffer_string(&pattern), 0, NULL, &found);
    int status = pattern.failed || outcome == GLOB_NOSPACE ? fail_memory(error) : 0;
    for (size_t i = 0; !status && outcome == 0 && i < found.gl_pathc; i++)
        status = read_roof_file(roofs, found.gl_pathv[i], run, error);
    globfree(&found);
    buffer_release(&pattern);
    return status;
}

static int read_roof_path(struct roofs *roofs, const char *path, struct run *run, struct error *error)
{
    static const char *const results[] = {"*_roofline.csv",     "*/*_roofline.csv", "benchmarks.jsonl",
                                          "*/benchmarks.jsonl", "*_Roofline.csv",   "*/*_Roofline.csv",
                                          "roofline.csv"};
    if (!path_is_folder(path))
        return read_roof_file_or_trace(roofs, path, run, error);
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (read_matches(roofs, path, results[i], run, error))
            return -1;
    return 0;
}

static bool has_bandwidth(const double *bandwidth)
{
    for (enum level level = 0; level < LEVEL_COUNT; level++)
        if (bandwidth[level] > 0)
            return true;
    return false;
}

static void override_roof(struct roof *roof, const struct roof_options *options)
{
    if (options->peak > 0) {
        roof->peak = options->peak;
        roof->lower_peak = 0;
    }
    for (enum level level = 0; level < LEVEL_COUNT; level++)
        if (options->bandwidth[level] > 0)
            roof->bandwidth[level] = options->bandwidth[level];
    roof->overridden = options->peak > 0 || has_bandwidth(options->bandwidth);
}

static int complete_roofs(struct roofs *roofs, const struct roof_options *options, struct run *run,
                          struct error *error)
{
    size_t kept = 0;

    if (!roofs->count)
        return fail(error, "%s: no roofs; expected the CARM tool's NAME_roofline.csv or benchmarks.jsonl",
                    options->path);
    for (size_t i = 0; i < roofs->count; i++) {
        override_roof(&roofs->items[i], options);
        if (roofs->items[i].peak > 0 && has_bandwidth(roofs->items[i].bandwidth))
            roofs->items[kept++] = roofs->items[i];
    }
    if (!kept)
        return fail(error,
                    "%s: no configuration has both a peak and a bandwidth; --peak and --dram can add them",
                    options->path);
    if (kept < roofs->count)
        report_count(run->report, FINDING_LEFT_OUT, "roofs without a peak or a bandwidth are left out",
                     roofs->count - kept, "%s", options->path);
    roofs->count = kept;
    return 0;
}

enum criterion { BY_MACHINE, BY_ISA, BY_PRECISION, BY_THREADS, BY_RATIO, CRITERION_COUNT };

static bool has_ratio(const struct roof *roof, unsigned loads, unsigned stores)
{
    return roof->loads + roof->stores > 0 && (uint64_t)roof->loads * stores == (uint64_t)roof->stores * loads;
}

static bool has_isa(const struct roof *roof, const char *name)
{
    return strcasecmp(name, roof->isa_name) == 0 ||
           (roof->isa != ISA_UNKNOWN && roof->isa == isa_from_name(text_of(name)));
}

static bool has_precision(const struct roof *roof, const char *name)
{
    return strcasecmp(name, roof->precision_name) == 0 ||
           (roof->precision != PRECISION_UNKNOWN && roof->precision == precision_from_name(text_of(name)));
}

static bool meets_criterion(const struct roof *roof, const struct roof_options *options,
                            enum criterion criterion)
{
    switch (criterion) {
    case BY_MACHINE:
        return !options->machine || strcasecmp(options->machine, roof->machine) == 0;
    case BY_ISA:
        return !options->isa || has_isa(roof, options->isa);
    case BY_PRECISION:
        return !options->precision || has_precision(roof, options->precision);
    case BY_THREADS:
        return !options->threads || options->threads == roof->threads;
    default:
        return options->loads + options->stores == 0 || has_ratio(roof, options->loads, options->stores);
    }
}

bool roof_is_wanted(const struct roof *roof, const struct roof_options *options)
{
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        if (!meets_criterion(roof, options, criterion))
            return false;
    return true;
}

/* Appends each value that the roofs have for a criterion, once. */
static void list_values(const struct roofs *roofs, enum criterion criterion, struct buffer *out)
{
    struct buffer value = {0};

    buffer_append_string(out, " ");
    for (const struct roof *roof = roofs->items; roof < roofs->items + roofs->count; roof++) {
        const char *names[] = {roof->machine, roof->isa_name, roof->precision_name};
        value.length = 0;
        if (criterion == BY_THREADS)
            buffer_printf(&value, " %u,", roof->threads);
        else if (criterion == BY_RATIO)
            buffer_printf(&value, " %u:%u,", roof->loads, roof->stores);
        else
            buffer_printf(&value, " %s,", names[criterion]);
        if (text_find(buffer_text(out), buffer_text(&value)) < 0)
            buffer_append_string(out, buffer_string(&value));
    }
    buffer_release(&value);
}

static int fail_criterion(const struct roofs *roofs, const char *path, enum criterion criterion,
                          bool narrowed, struct error *error)
{
    static const char *const words[] = {"machine", "ISA", "precision", "number of threads", "ratio"};
    struct buffer values = {0};

    list_values(roofs, criterion, &values);
    struct text list = text_trim(buffer_text(&values));
    list.length -= list.length > 0;
    fail(error, "%s: no roof has that %s; %s: %.*s", path, words[criterion],
         narrowed ? "the other options leave" : "the file has", TEXT_ARGUMENTS(list));
    buffer_release(&values);
    return -1;
}

static int select_roofs(struct roofs *roofs, const struct roof_options *options, struct error *error)
{
    size_t all = roofs->count;

    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        size_t kept = 0;
        for (size_t i = 0; i < roofs->count; i++)
            if (meets_criterion(&roofs->items[i], options, criterion))
                roofs->items[kept++] = roofs->items[i];
        if (!kept)
            return fail_criterion(roofs, options->path, criterion, roofs->count < all, error);
        roofs->count = kept;
    }
    return 0;
}

static double load_share(const struct roof *roof)
{
    return roof->loads + roof->stores ? (double)roof->loads / (roof->loads + roof->stores) : 2.0 / 3;
}

static int compare_keys(const double *a, const double *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_roofs(const void *left, const void *right)
{
    const struct roof *a = left;
    const struct roof *b = right;
    double a_keys[] = {a->precision, a->threads, -load_share(a), a->loads, -a->frequency};
    double b_keys[] = {b->precision, b->threads, -load_share(b), b->loads, -b->frequency};

    int order = strcmp(a->machine, b->machine);
    if (!order && a->is_device && b->is_device)
        order = (int)(a->arithmetic ? a->arithmetic : ARITHMETIC_COUNT) -
                (int)(b->arithmetic ? b->arithmetic : ARITHMETIC_COUNT);
    if (!order)
        order = (int)a->isa - (int)b->isa;
    if (!order)
        order = strcmp(a->isa_name, b->isa_name);
    if (!order)
        order = compare_keys(a_keys, b_keys, COUNT_OF(a_keys));
    return order ? order : strcmp(a->precision_name, b->precision_name);
}

static int roofs_from_options(struct roofs *roofs, const struct roof_options *options, struct error *error)
{
    struct roof roof = {.machine = "", .date = "", .isa_name = "", .precision_name = ""};
    roof.isa = ISA_UNKNOWN;
    roof.precision = PRECISION_UNKNOWN;

    if (!roof_is_wanted(&roof, options))
        return fail_usage(error, "selecting a roof needs a file of roofs: give --roofs FILE");
    override_roof(&roof, options);
    if (!roof.overridden)
        return 0;
    if (roof.peak <= 0 || !has_bandwidth(roof.bandwidth))
        return fail_usage(error,
                          "without --roofs, give both --peak and a bandwidth (--l1, --l2, --l3, --dram)");
    return roofs_put(roofs, &roof, error);
}

static int roofs_from_path(struct roofs *roofs, const struct roof_options *options, struct run *run,
                           struct error *error)
{
    if (read_roof_path(roofs, options->path, run, error) || complete_roofs(roofs, options, run, error))
        return -1;
    qsort(roofs->items, roofs->count, sizeof *roofs->items, compare_roofs);
    if (select_roofs(roofs, options, error))
        return -1;
    roofs_share_peaks(roofs);
    if (strcmp(roofs->items[0].machine, roofs->items[roofs->count - 1].machine) != 0)
        report_note(run->report, "%s has roofs of several machines; --machine selects one", options->path);
    return 0;
}

int roofs_load(struct roofs *roofs, const struct roof_options *options, struct run *run, struct error *error)
{
    *roofs = (struct roofs){0};
    int status = options->path ? roofs_from_path(roofs, options, run, error)
                               : roofs_from_options(roofs, options, error);
    if (status)
        roofs_release(roofs);
    return status;
}

void roofs_release(struct roofs *roofs)
{
    free(roofs->items);
    arena_release(&roofs->arena);
    *roofs = (struct roofs){0};
}

int roofs_fit_device(struct roofs *roofs, enum level level, struct error *error)
{
    size_t kept = 0;
    bool has_device = false;

    for (size_t at = 0; at < roofs->count; at++) {
        struct roof *roof = &roofs->items[at];
        roof->is_device |= !roof->threads; /* the options gave it */
        has_device |= roof->is_device;
        /* An intensity over L1's bytes is also the one for shared memory's roof. */
        for (size_t i = 0; level != LEVEL_L1 && levels_outward[i] != level; i++)
            roof->bandwidth[levels_outward[i]] = 0;
        if (roof->is_device && has_bandwidth(roof->bandwidth))
            roofs->items[kept++] = *roof;
    }
    if (roofs->count && !has_device)
        return fail(error,
                    "the roofs are those of a processor's threads, and the trace counts a device's kernels");
    if (roofs->count && !kept)
        return fail(error, "the kernels count the bytes of %s, and the roofs have no bandwidth for it",
                    level_names[level]);
    roofs->count = kept;
    return 0;
}

/* Of two that are equally far the wider is nearer, since it bounds the other. Code whose ISA is
 * unknown gets the widest for the same reason. */
static double isa_distance(enum isa roof, enum isa wanted)
{
    if (wanted == ISA_UNKNOWN)
        wanted = ISA_AVX512;
    /* SVE and RISC-V vectors do not state their width. */
    if (roof == ISA_UNKNOWN)
        return wanted == ISA_SCALAR ? ISA_COUNT : 0.5;
    return roof >= wanted ? (double)(roof - wanted) : (double)(wanted - roof) + 0.25;
}

static double precision_distance(enum precision roof, enum precision wanted)
{
    if (wanted == PRECISION_UNKNOWN)
        wanted = PRECISION_DOUBLE;
    return roof <= wanted ? (double)(wanted - roof) : (double)(roof - wanted) + 0.25;
}

enum { DISTANCE_KEYS = 5 };

static void measure_distance(const struct roof *roof, const struct workload *workload, double *keys)
{
    if (roof->is_device) {
        /* In case a trace of threads meets both kinds, threads' roofs come first. */
        double wanted = workload->arithmetic ? workload->arithmetic : ARITHMETIC_FP64;
        memset(keys, 0, DISTANCE_KEYS * sizeof *keys);
        keys[0] = roof->arithmetic ? 2 : 3;
        keys[1] = fabs(roof->arithmetic - wanted + 0.25);
        keys[2] = roof->peak < roof->peaks[roof->arithmetic];
        return;
    }
    /* Roofs of integer operations are a last resort. */
    keys[0] = roof->precision == PRECISION_UNKNOWN;
    keys[1] = isa_distance(roof->isa, workload->isa);
    keys[2] = precision_distance(roof->precision, workload->precision);
    keys[3] = fabs((double)roof->threads - workload->threads);
    keys[4] = fabs(load_share(roof) - (workload->load_share >= 0 ? workload->load_share : 2.0 / 3));
}

const struct roof *roofs_choose(const struct roofs *roofs, const struct workload *workload)
{
    const struct roof *nearest = NULL;
    double least[DISTANCE_KEYS] = {0};

    for (size_t i = 0; i < roofs->count; i++) {
        double keys[DISTANCE_KEYS];
        measure_distance(&roofs->items[i], workload, keys);
        if (!nearest || compare_keys(keys, least, DISTANCE_KEYS) < 0) {
            nearest = &roofs->items[i];
            memcpy(least, keys, sizeof least);
        }
    }
    return nearest;
}

void roof_describe(const struct roof *roof, struct buffer *out)
{
    if (!*roof->machine && !roof->threads) {
        buffer_append_string(out, "given as options");
        return;
    }
    buffer_append_string(out, roof->machine);
    if (!roof->is_device)
        buffer_printf(out, ", %s, %s, %u thread%s", roof->isa_name, roof->precision_name, roof->threads,
                      roof->threads == 1 ? "" : "s");
    if (roof->loads + roof->stores)
        buffer_printf(out, ", %u:%u loads to stores", roof->loads, roof->stores);
    if (roof->frequency > 0)
        buffer_printf(out, ", %.4g GHz", roof->frequency / 1e9);
    if (roof->overridden)
        buffer_append_string(out, ", changed by options");
}

void roof_describe_figures(const struct roof *roof, struct buffer *out)
{
    const char *separator = "";

    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        enum level level = levels_outward[i];
        if (roof->bandwidth[level] <= 0)
            continue;
        buffer_printf(out, "%s%s %.*g", separator, roof_level_name(roof, level), roof->is_device ? 7 : 4,
                      roof->bandwidth[level]);
        separator = ", ";
    }
    if (!roof->is_device) {
        buffer_printf(out, " GB/s, peak %.4g GFLOP/s per thread", roof->peak);
        return;
    }
    buffer_append_string(out, " GB/s");
    if (!roof->arithmetic)
        buffer_printf(out, ", peak %.7g", roof->peak);
    for (enum arithmetic arithmetic = ARITHMETIC_FP64; arithmetic < ARITHMETIC_COUNT; arithmetic++) {
        if (roof->peaks[arithmetic] > 0)
            buffer_printf(out, ", %s %.7g", arithmetic_names[arithmetic], roof->peaks[arithmetic]);
    }
    buffer_append_string(out, " GFLOP/s for the whole device");
}
