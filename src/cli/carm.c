#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "carm/export/annotate.h"
#include "carm/export/burst_table.h"
#include "carm/export/summary.h"
#include "cli/carm_options.h"
#include "cli/messages.h"
#include "io/path.h"

struct options {
    struct carm_options carm;
    const char *table;
    struct write_options trace;
};

/* The summary is made on a worker, beside the files. */
struct summary_job {
    struct job job;
    const struct carm_study *study;
    struct buffer text;
    int status;
    struct error error;
};

static void run_summary(struct job *job)
{
    struct summary_job *summary = (struct summary_job *)job;
    const struct window_options *windows = &summary->study->windows;
    summary->status =
        summarise(summary->study->analysis, windows->roof, windows->mask, &summary->text, &summary->error);
}

static int check_outputs(const struct options *options, const struct carm_study *study, struct error *error)
{
    const char *trace = options->trace.path;
    if (trace && (output_is_direct(trace) || !text_is(path_suffix(trace), ".prv")))
        return fail_usage(error, "-o names a Paraver trace, OUT.prv; the windows go to the folder of -d");
    if ((trace && write_check(&options->trace, error)) ||
        (options->table && output_check_path(options->table, error)))
        return -1;

    char *first_window = path_join(study->folder, "carm_gflops.csv");
    int status = first_window ? output_check_path(first_window, error) : fail_memory(error);
    free(first_window);
    return status;
}

static int write_files(const struct options *options, const struct carm_study *study, struct outputs *outputs,
                       struct window_files *files, struct error *error)
{
    const struct window_options *windows = &study->windows;
    if (write_windows(study->analysis, windows, outputs, files, error))
        return -1;
    if (!options->table)
        return 0;
    struct output *table = outputs_add(outputs, options->table, error);
    return table ? write_burst_table(study->analysis, windows->roof, windows->mask, table, error) : -1;
}

static void append_path(struct buffer *out, const char *path)
{
    if (!path || path_is_standard_output(path))
        return;
    escape_terminal(out, text_of(path));
    buffer_append_string(out, "\n");
}

/* A table on standard output has that to itself. */
static int print_results(const struct options *options, const struct window_files *files, struct buffer *text,
                         struct error *error)
{
    buffer_append_string(text, "\n");
    for (size_t i = 0; i < files->count; i++)
        append_path(text, files->items[i].path);
    append_path(text, options->table);
    append_path(text, options->trace.path);
    if (!options->table || !path_is_standard_output(options->table))
        return results_print(text, error);
    (void)fputs(buffer_string(text), stderr);
    return text->failed ? fail_memory(error) : 0;
}

static int write_results(const struct options *options, const struct carm_study *study,
                         struct outputs *outputs, struct error *error)
{
    struct workers *workers = study->analysis->run->workers;
    struct window_files files = {0};
    struct summary_job summary = {.job.run = run_summary, .study = study};
    workers_submit(workers, &summary.job);
    int status = write_files(options, study, outputs, &files, error);
    workers_wait(workers, &summary.job);
    if (status == 0 && summary.status) {
        *error = summary.error;
        status = -1;
    }

    if (status == 0 && options->trace.path)
        status = write_annotated_trace(study->analysis, &study->windows, &options->trace, error);
    if (status || outputs_commit(outputs, error) || print_results(options, &files, &summary.text, error))
        status = -1;
    buffer_release(&summary.text);
    window_files_release(&files);
    return status;
}

static int study_trace(struct options *options, struct carm_study *study, struct invocation *invocation,
                       struct error *error)
{
    options->carm.analysis.keep_trace = options->trace.path != NULL;
    if (carm_prepare(study, &options->carm, invocation->operands[0], invocation, error) ||
        check_outputs(options, study, error) ||
        carm_analyse(study, &options->carm, invocation_read(invocation, study->trace_path, error), error))
        return -1;
    if (!study->windows.roof && study->analysis->device)
        report_note(
            invocation->run->report,
            "without roofs only three windows are written. For the others give --roofs FILE, from `ncu --set "
            "roofline`, rocprof-compute or the CARM tool, or give --peak, --l1, --l2 and --dram");
    else if (!study->windows.roof)
        report_note(
            invocation->run->report,
            "without roofs only three windows are written. For the others give --roofs FILE, from "
            "`travert roofs measure -o FILE` or the CARM tool, or give --peak, --l1, --l2, --l3 and --dram");

    struct outputs *outputs = outputs_create(invocation->run, error);
    int status = outputs ? write_results(options, study, outputs, error) : -1;
    outputs_destroy(outputs);
    return status;
}

static int carm(struct invocation *invocation, struct error *error)
{
    struct carm_study study = {0};
    int status = study_trace(invocation->options, &study, invocation, error);
    carm_release(&study);
    return status;
}

static const struct option_row output_rows[] = {
    {"table", "FILE", "write every burst as CSV, at full precision", option_string,
     offsetof(struct options, table)},
    {"output", "OUT.prv", "write the trace with the metrics as events, and views", option_string,
     offsetof(struct options, trace.path), 'o'},
};

static const struct option_group output_group = {"More outputs", output_rows, COUNT_OF(output_rows)};

static const struct option_use groups[] = {
    CARM_OPTION_USES(offsetof(struct options, carm)),
    {&output_group, 0},
    {NULL},
};

const struct command carm_command = {
    .name = "carm",
    .usage = "[IN...] [-d DIR] [--roofs FILE] [--window CSV] [--mask] [--by CHANNEL]",
    .summary = "put a trace's bursts on the cache-aware roofline",
    .details = "IN is a trace of any known format that counts FLOPs, loads and stores, or a GPU profiler's\n"
               "counters; see `travert counters`.\n"
               "Prints a summary, and writes CSV windows for Paraver: three without roofs, and with them\n"
               "up to ten and two legends.\n",
    .flags = COMMAND_READS | COMMAND_JOINS,
    .groups = groups,
    .options_size = sizeof(struct options),
    .run = carm,
};
