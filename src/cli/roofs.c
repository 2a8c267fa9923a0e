#include <unistd.h>

#include "base/table.h"
#include "carm/measure/measure.h"
#include "carm/roofs/roof_file.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/roof_options.h"
#include "cli/watch.h"
#include "io/path.h"

static void add_figure(struct table *table, double figure)
{
    if (figure > 0)
        table_printf(table, "%.2f", figure);
    else
        table_text(table, "-");
}

static void list_thread_roofs(const struct roofs *roofs, struct buffer *text)
{
    static const struct table_column columns[] = {
        {"machine"},  {"isa"},      {"precision"},  {"threads", true}, {"ratio", true}, {"L1", true},
        {"L2", true}, {"L3", true}, {"DRAM", true}, {"peak", true},    {"date"},        {"GHz", true},
    };
    struct table table;
    bool with_frequency = false;

    for (size_t i = 0; i < roofs->count; i++)
        with_frequency |= roofs->items[i].frequency > 0;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns) - !with_frequency);
    for (size_t i = 0; i < roofs->count; i++) {
        const struct roof *roof = &roofs->items[i];
        if (roof->is_device)
            continue;
        table_text(&table, roof->machine);
        table_text(&table, roof->isa_name);
        table_text(&table, roof->precision_name);
        table_unsigned(&table, roof->threads);
        table_printf(&table, "%u:%u", roof->loads, roof->stores);
        for (enum level level = 0; level <= LEVEL_DRAM; level++)
            add_figure(&table, roof->bandwidth[level]);
        add_figure(&table, roof->peak);
        table_text(&table, roof->date);
        if (with_frequency)
            add_figure(&table, roof->frequency / 1e9);
    }
    buffer_append_string(text, "Per thread: bandwidths in GB/s, the peak in GFLOP/s.\n");
    table_render(&table, text);
    table_release(&table);
}

/* Those whose levels have the names of `first`'s. Most devices lack L3 and a roof for shared memory. */
static void list_device_roofs(const struct roofs *roofs, const struct roof *first, struct buffer *text)
{
    struct table_column columns[LEVEL_COUNT + 5] = {{"machine"}, {"isa"}, {"precision"}};
    size_t count = 3;
    enum level levels[LEVEL_COUNT];
    size_t level_count = 0;
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        enum level level = levels_outward[i];
        if ((level == LEVEL_L3 || level == LEVEL_SHARED) && first->bandwidth[level] <= 0)
            continue;
        levels[level_count++] = level;
        columns[count++] = (struct table_column){roof_level_name(first, level), true};
    }
    columns[count++] = (struct table_column){"peak", true};
    columns[count] = (struct table_column){"date"};

    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, count + (*first->date != '\0'));
    for (const struct roof *roof = first; roof < roofs->items + roofs->count; roof++) {
        if (!roof->is_device || roof->level_names != first->level_names)
            continue;
        table_text(&table, roof->machine);
        table_text(&table, roof->isa_name);
        table_text(&table, roof->precision_name);
        for (size_t i = 0; i < level_count; i++)
            add_figure(&table, roof->bandwidth[levels[i]]);
        add_figure(&table, roof->peak);
        if (*first->date)
            table_text(&table, roof->date);
    }
    buffer_append_string(text, "For the whole device: bandwidths in GB/s, the peak in GFLOP/s.\n");
    table_render(&table, text);
    table_release(&table);
}

/* A table for each kind of roof, where its first one comes. */
static int print_roofs(const struct roofs *roofs, struct error *error)
{
    struct buffer text = {0};
    for (const struct roof *roof = roofs->items; roof < roofs->items + roofs->count; roof++) {
        const struct roof *first = roofs->items;
        while (first->is_device != roof->is_device || first->level_names != roof->level_names)
            first++;
        if (first != roof)
            continue;
        buffer_append_string(&text, text.length ? "\n" : "");
        if (roof->is_device)
            list_device_roofs(roofs, roof, &text);
        else
            list_thread_roofs(roofs, &text);
    }
    return results_print(&text, error);
}

static int list(struct invocation *invocation, struct error *error)
{
    struct roof_options *options = invocation->options;
    struct roofs roofs;

    options->path = invocation->operands[0];
    if (roofs_load(&roofs, options, invocation->run, error))
        return -1;
    int status = print_roofs(&roofs, error);
    roofs_release(&roofs);
    return status;
}

struct measure_options {
    const char *path;
    struct roof_options selection;
};

static int measure_into(struct outputs *outputs, const struct measure_options *options, struct roofs *roofs,
                        struct run *run, struct error *error)
{
    struct processor processor;
    struct output *output = outputs_add(outputs, options->path, error);

    processor_inspect(&processor);
    if (!output || roofs_measure(roofs, &processor, &options->selection, run, error))
        return -1;
    watch_end_progress();
    if (options->path && text_is(path_suffix(options->path), ".jsonl"))
        roof_jsonl_write(roofs, output);
    else
        roof_csv_write(roofs, processor.cache_bytes, output);
    if (outputs_commit(outputs, error))
        return -1;
    return path_is_standard_output(options->path) ? 0 : print_roofs(roofs, error);
}

static int measure(struct invocation *invocation, struct error *error)
{
    const struct measure_options *options = invocation->options;
    struct roofs roofs = {0};

    if (!options->path && isatty(STDOUT_FILENO))
        return fail_usage(error, "name the file of roofs with -o, as in -o roofs.csv");
    struct outputs *outputs = outputs_create(invocation->run, error);
    if (!outputs)
        return -1;
    int status = measure_into(outputs, options, &roofs, invocation->run, error);
    outputs_destroy(outputs);
    roofs_release(&roofs);
    return status;
}

static const struct option_row measure_rows[] = {
    {"output", "FILE", "write the roofs here: CSV, or JSONL if FILE ends in .jsonl", option_string,
     offsetof(struct measure_options, path), 'o'},
};
static const struct option_group measure_group = {"Writing", measure_rows, COUNT_OF(measure_rows)};

static const struct command measure_command = {
    .name = "measure",
    .usage = "[-o FILE]",
    .summary = "measure this machine's roofs",
    .details = "Measures every ISA that the processor has, in both precisions, with 2:1, 1:0 and 1:1\n"
               "loads to stores, on one thread and on all allowed cpus. Options narrow that down, and\n"
               "--machine names the result. It takes under a minute, and wants an idle machine.\n",
    .groups =
        (const struct option_use[]){
            {&measure_group, 0},
            {&roof_selection_group, offsetof(struct measure_options, selection)},
            {NULL},
        },
    .options_size = sizeof(struct measure_options),
    .run = measure,
};

const struct command roofs_command = {
    .name = "roofs",
    .usage = "FILE | measure [-o FILE]",
    .summary = "list a file of roofs, or measure this machine's",
    .details = "FILE is from `travert roofs measure` or from the CARM tool: NAME_roofline.csv,\n"
               "benchmarks.jsonl, or a folder of them. For a GPU it may also be rocprof-compute's\n"
               "roofline.csv, or Nsight Compute's CSV. See also `travert roofs measure --help`.\n",
    .min_operands = 1,
    .max_operands = 1,
    .groups = (const struct option_use[]){{&roof_selection_group, 0}, {NULL}},
    .options_size = sizeof(struct roof_options),
    .run = list,
    .subcommands = (const struct command *const[]){&measure_command, NULL},
};
