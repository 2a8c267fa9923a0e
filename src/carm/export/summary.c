#include "carm/export/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/table.h"
#include "carm/bursts/store.h"
#include "carm/bursts/totals.h"
#include "carm/roofs/roofline.h"

enum { COLUMN_LIMIT = 11 + 2 * LEVEL_COUNT, TITLE_SIZE = 24, SIGNIFICANT_DIGITS = 4, MOST_DECIMALS = 12 };

/* A kernel's name may be very long, so a device's table has it last. */
struct summary {
    const struct analysis *analysis;
    const struct roof *roof;
    const struct roofline *roofline;
    struct table table;
    struct table_column columns[COLUMN_LIMIT];
    size_t column_count;
    char level_titles[LEVEL_COUNT][2][TITLE_SIZE];
};

/* Never with an exponent, so that a column reads at a glance. */
static void add_figure(struct table *table, const struct total *total, bool known, double value,
                       const char *unit)
{
    if (!known) {
        table_text(table, "-");
        return;
    }
    int decimals = value > 0 && isfinite(value) ? SIGNIFICANT_DIGITS - 1 - (int)floor(log10(value)) : 0;
    decimals = decimals < 0 ? 0 : decimals;
    table_printf(table, "%s%.*f%s", total->estimated ? "~" : "",
                 decimals < MOST_DECIMALS ? decimals : MOST_DECIMALS, value, unit);
}

static void add_mix(struct table *table, const double *flops, const char *const *names, size_t count,
                    double total)
{
    struct buffer mix = {0};
    for (size_t i = 0; i < count && total > 0; i++) {
        double percent = 100 * flops[i] / total;
        if (percent >= 0.5)
            buffer_printf(&mix, "%s%s %.0f%%", mix.length ? ", " : "", names[i], percent);
    }
    table_text(table, mix.length ? buffer_string(&mix) : "-");
    table->cells.failed |= mix.failed;
    buffer_release(&mix);
}

/* Whether a level has columns beside those of the level that intensity is over. */
static bool is_further_level(const struct device *device, enum level level)
{
    return device && (device->slots & LEVEL_SLOT(level)) && level != device->level;
}

static void add_levels(struct summary *summary, const struct total *total)
{
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        enum level level = levels_outward[i];
        double bytes = total->kernel.counts[FIRST_LEVEL_QUANTITY + level];
        bool is_counted = total->kernel.slots & LEVEL_SLOT(level);
        if (!is_further_level(summary->analysis->device, level))
            continue;
        add_figure(&summary->table, total, bytes > 0 && total->work.flops > 0, total->work.flops / bytes, "");
        add_figure(&summary->table, total, is_counted, bytes / total->time, "");
    }
}

/* Right of a ridge the roofs are one, and naming a level would mislead. */
static void add_placement(struct summary *summary, const struct total *total, const struct point *point)
{
    const struct roofline *roofline = summary->roofline;
    struct placement placement = roofline_place(roofline, point);
    const char *roof = roofline->legend.entries[placement.roof].label;
    if (placement.ceiling >= roofline->peaks[point->arithmetic].gflops)
        roof = "peak";
    if (placement.roof == ROOF_ABOVE)
        roof = "above all";
    table_text(&summary->table, placement.bound ? roof : "-");
    table_text(&summary->table, placement.bound ? bound_legend.entries[placement.bound].label : "-");
    add_figure(&summary->table, total, placement.ceiling > 0, placement.ceiling / point->gflops, "x");
}

static void add_row(struct summary *summary, const char *name, const struct total *total)
{
    struct table *table = &summary->table;
    bool is_device = summary->analysis->device;
    if (total->bursts == 0)
        return;
    struct point point = point_of(&total->work, total->measured, total->time);
    point.arithmetic = kernel_arithmetic(&total->kernel);
    if (!is_device)
        table_text(table, name);
    table_text(table, total->waiting ? "waiting" : "Running");
    table_unsigned(table, total->bursts);
    table_printf(table, "%.*f", is_device ? 9 : 6, total->time / 1e9);
    add_figure(table, total, total->measured & PLAN_FLOPS, point.gflops, "");
    add_figure(table, total, point.intensity > 0, point.intensity, "");
    add_figure(table, total, point.bandwidth > 0, point.bandwidth, "");
    add_levels(summary, total);
    if (is_device)
        add_mix(table, total->kernel.counts, arithmetic_names, ARITHMETIC_COUNT, total->work.flops);
    else
        add_mix(table, total->work.isa_flops, isa_labels, ISA_COUNT, total->work.flops);
    if (summary->roofline)
        add_placement(summary, total, &point);
    if (is_device)
        table_text(table, name);
}

static void add_column(struct summary *summary, const char *title, bool numeric)
{
    summary->columns[summary->column_count++] = (struct table_column){title, numeric};
}

static void add_columns(struct summary *summary)
{
    static const char *const figures[] = {"Bursts", "Time (s)", "GFLOP/s", "FLOP/B", "GB/s"};
    const struct device *device = summary->analysis->device;
    if (!device)
        add_column(summary, "Region", false);
    add_column(summary, "State", false);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        add_column(summary, figures[i], true);
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        for (int is_rate = 0; is_rate <= 1 && is_further_level(device, levels_outward[i]); is_rate++) {
            char *title = summary->level_titles[i][is_rate];
            (void)snprintf(title, TITLE_SIZE, "%s %s", roof_level_name(summary->roof, levels_outward[i]),
                           is_rate ? "GB/s" : "FLOP/B");
            add_column(summary, title, true);
        }
    }
    add_column(summary, device ? "Arithmetic" : "ISA mix", false);
    if (summary->roof) {
        add_column(summary, "Roof", false);
        add_column(summary, "Bound", false);
        add_column(summary, "Headroom", true);
    }
    if (device)
        add_column(summary, "Region", false);
}

static void append_table(const struct analysis *analysis, const struct totals *totals,
                         const struct roof *roof, struct buffer *out)
{
    struct roofline placed;
    struct summary summary = {.analysis = analysis, .roof = roof, .roofline = roofline_init(&placed, roof)};

    add_columns(&summary);
    table_init(&summary.table, TABLE_ALIGNED, summary.columns, summary.column_count);
    for (size_t i = 0; i < totals->count; i++) {
        const struct total *total = &totals->regions[i];
        add_row(&summary, total->region ? analysis->regions.items[total->region].text : "(none)", total);
    }
    add_row(&summary, "(total)", &totals->running);
    add_row(&summary, "(total)", &totals->waiting);
    table_render(&summary.table, out);
    table_release(&summary.table);
}

static void append_kernel_counts(const struct analysis *analysis, const struct roof *roof, struct buffer *out)
{
    const struct kernel_work *total = &analysis->kernel_total;
    const char *separator = ": ";
    buffer_printf(out, "Trace:   %" PRIu64 " kernel%s in %.6f s\nCounted: %.0f FLOPs", analysis->burst_count,
                  analysis->burst_count == 1 ? "" : "s", (double)analysis->end / 1e9, analysis->total.flops);
    for (enum arithmetic arithmetic = ARITHMETIC_FP64; arithmetic < ARITHMETIC_COUNT; arithmetic++) {
        if (total->counts[arithmetic] <= 0)
            continue;
        buffer_printf(out, "%s%s %.0f", separator, arithmetic_names[arithmetic], total->counts[arithmetic]);
        separator = ", ";
    }
    separator = "\nBytes:   ";
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        enum level level = levels_outward[i];
        if (!(total->slots & LEVEL_SLOT(level)))
            continue;
        buffer_printf(out, "%s%s %.0f", separator, roof_level_name(roof, level),
                      total->counts[FIRST_LEVEL_QUANTITY + level]);
        separator = ", ";
    }
    buffer_append_string(out, "\n");
}

static void append_explanation(const struct analysis *analysis, const struct roof *roof, struct buffer *out)
{
    const struct device *device = analysis->device;
    if (!device)
        buffer_append_string(out, "Time is summed over threads, and rates are per thread.\n");
    else if (!(analysis->plan.flags & PLAN_ACCESSES))
        buffer_append_string(out, "No bytes were counted.\n");
    else
        buffer_printf(out, "FLOP/B and GB/s are of the bytes at %s%s.\n",
                      roof_level_name(roof, device->level),
                      device->level == LEVEL_L1     ? ", which the cores ask for"
                      : device->level == LEVEL_DRAM ? ", so this is the classical roofline"
                                                    : "");
}

static void append_heading(const struct analysis *analysis, const struct roof *roof, bool mask,
                           struct buffer *out)
{
    if (analysis->device)
        append_kernel_counts(analysis, roof, out);
    else
        buffer_printf(out,
                      "Trace:   %" PRIu64 " burst%s on %" PRIu32 " thread%s in %.6f s\n"
                      "Counted: %.0f FLOPs, %.0f memory accesses\n",
                      analysis->burst_count, analysis->burst_count == 1 ? "" : "s", analysis->row_count,
                      analysis->row_count == 1 ? "" : "s", (double)analysis->end / 1e9, analysis->total.flops,
                      analysis->total.accesses);
    if (roof) {
        struct buffer description = {0};
        roof_describe(roof, &description);
        buffer_append_string(out, "Roofs:   ");
        escape_terminal(out, buffer_text(&description));
        buffer_append_string(out, "\n         ");
        roof_describe_figures(roof, out);
        buffer_append_string(out, "\n");
        out->failed |= description.failed;
        buffer_release(&description);
    }
    if (analysis->region_name) {
        buffer_append_string(out, "Regions: ");
        escape_terminal(out, text_of(analysis->region_name));
        buffer_append_string(out, analysis->store->paths ? ", inclusive\n" : ", exclusive\n");
    }
    if (mask) {
        buffer_append_string(out, "Mask:    ");
        escape_terminal(out, text_of(analysis->window_name));
        buffer_append_string(out, "\n");
    }
}

int summarise(const struct analysis *analysis, const struct roof *roof, bool mask, struct buffer *out,
              struct error *error)
{
    struct totals totals;
    int status = totals_compute(&totals, analysis, mask, error);
    if (status == 0) {
        append_heading(analysis, roof, mask, out);
        buffer_append_string(out, "\n");
        append_table(analysis, &totals, roof, out);
        buffer_append_string(out, "\n");
        append_explanation(analysis, roof, out);
        if (totals.running.estimated || totals.waiting.estimated)
            buffer_append_string(out,
                                 "~ marks an estimate, from the time in which each counter was measured.\n");
        status = out->failed ? fail_memory(error) : 0;
    }
    totals_release(&totals);
    return status;
}
