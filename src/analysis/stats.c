#include "analysis/stats.h"

#include "analysis/stats/comparison.h"
#include "analysis/stats/summary.h"
#include "analysis/stats/tables.h"
#include "base/escape.h"

static void append_tables(const struct trace_totals *totals, const struct stats_options *options,
                          struct buffer *out)
{
    for (enum tally_kind kind = 0; kind < TALLY_KIND_COUNT; kind++)
        append_table(totals, options, kind, SIZE_MAX, out);
}

static void append_report(const struct trace_totals *totals, const struct stats_options *options,
                          struct buffer *out)
{
    if (totals->tally_count == 0)
        buffer_append_string(out, "The trace has no states, messages, events or counters.\n");
    else if (options->per_container)
        append_efficiencies(totals, out);
    else
        append_summary(totals, options, out);
    if (options->all || options->per_container)
        append_tables(totals, options, out);
}

int tabulate_trace(struct source *source, const struct stats_options *options, struct buffer *out,
                   struct error *error)
{
    struct trace_totals totals;
    int status = trace_totals_read(&totals, source, options->per_container, error);
    if (status == 0 && options->csv)
        append_csv(&totals, options, NULL, out);
    else if (status == 0)
        append_report(&totals, options, out);
    trace_totals_release(&totals);
    return status == 0 && out->failed ? fail_memory(error) : status;
}

int compare_traces(char *const *names, size_t count, trace_opener *open, void *context,
                   const struct stats_options *options, struct buffer *out, struct error *error)
{
    struct comparison comparison = {.run_count = count};
    struct buffer tables = {0};
    int status = 0;
    for (size_t run = 0; run < count && status == 0; run++) {
        struct trace_totals totals;
        status = trace_totals_read(&totals, open(context, names[run], error), options->per_container, error);
        if (status == 0 && options->csv)
            append_csv(&totals, options, names[run], out);
        else if (status == 0)
            comparison_add(&comparison, run, &totals);
        if (status == 0 && !options->csv && options->per_container) {
            buffer_append_string(&tables, "\n");
            escape_terminal(&tables, text_of(names[run]));
            buffer_append_string(&tables, ":\n");
            append_tables(&totals, options, &tables);
        }
        trace_totals_release(&totals);
    }
    if (status == 0 && !options->csv) {
        append_comparison(&comparison, names, options->all, out);
        buffer_append(out, buffer_text(&tables).bytes, tables.length);
    }
    if (status == 0 && (out->failed || tables.failed))
        status = fail_memory(error);
    comparison_release(&comparison);
    buffer_release(&tables);
    return status;
}
