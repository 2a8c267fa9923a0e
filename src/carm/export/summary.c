#include "carm/export/summary.h"

#include <inttypes.h>
#include <math.h>

#include "base/escape.h"
#include "base/table.h"
#include "carm/bursts/store.h"
#include "carm/bursts/totals.h"
#include "carm/roofs/roofline.h"

enum { COLUMNS_OF_ROOFS = 3, SIGNIFICANT_DIGITS = 4, MOST_DECIMALS = 12 };

static const struct table_column columns[] = {
    {"Region"},     {"State"},   {"Bursts", true}, {"Time (s)", true}, {"GFLOP/s", true},  {"FLOP/B", true},
    {"GB/s", true}, {"ISA mix"}, {"Roof"},         {"Bound"},          {"Headroom", true},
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

static void add_isa_mix(struct table *table, const struct work *work)
{
    struct buffer mix = {0};
    for (int isa = 0; isa < ISA_COUNT && work->flops > 0; isa++) {
        double percent = 100 * work->isa_flops[isa] / work->flops;
        if (percent >= 0.5)
            buffer_printf(&mix, "%s%s %.0f%%", mix.length ? ", " : "", isa_labels[isa], percent);
    }
    table_text(table, mix.length ? buffer_string(&mix) : "-");
    table->cells.failed |= mix.failed;
    buffer_release(&mix);
}

/* Right of a ridge the roofs are one, and naming a level would mislead. */
static const char *name_roof(const struct roofline *roofline, const struct placement *placement)
{
    if (placement->bound == BOUND_NONE)
        return "-";
    if (placement->roof == ROOF_ABOVE)
        return "above all";
    return placement->ceiling < roofline->peak ? roof_legend[placement->roof].label : "peak";
}

static void add_row(struct table *table, const char *name, const struct total *total,
                    const struct roofline *roofline)
{
    if (total->bursts == 0)
        return;
    struct point point = point_of(&total->work, total->measured, total->time);
    table_text(table, name);
    table_text(table, total->waiting ? "waiting" : "Running");
    table_unsigned(table, total->bursts);
    table_printf(table, "%.6f", total->time / 1e9);
    add_figure(table, total, total->measured & PLAN_FLOPS, point.gflops, "");
    add_figure(table, total, point.intensity > 0, point.intensity, "");
    add_figure(table, total, point.bandwidth > 0, point.bandwidth, "");
    add_isa_mix(table, &total->work);
    if (roofline) {
        struct placement placement = roofline_place(roofline, &point);
        table_text(table, name_roof(roofline, &placement));
        table_text(table, placement.bound ? bound_legend[placement.bound].label : "-");
        add_figure(table, total, placement.ceiling > 0, placement.ceiling / point.gflops, "x");
    }
}

static void append_table(const struct analysis *analysis, const struct totals *totals,
                         const struct roof *roof, struct buffer *out)
{
    struct roofline placed;
    const struct roofline *roofline = roofline_init(&placed, roof);

    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns) - (roof ? 0 : COLUMNS_OF_ROOFS));
    for (size_t i = 0; i < totals->count; i++) {
        const struct total *total = &totals->regions[i];
        add_row(&table, total->region ? analysis->regions.items[total->region].text : "(none)", total,
                roofline);
    }
    add_row(&table, "(total)", &totals->running, roofline);
    add_row(&table, "(total)", &totals->waiting, roofline);
    table_render(&table, out);
    table_release(&table);
}

static void append_heading(const struct analysis *analysis, const struct roof *roof, bool mask,
                           struct buffer *out)
{
    buffer_printf(out, "Trace:   %" PRIu64 " burst%s on %" PRIu32 " thread%s in %.6f s\n",
                  analysis->burst_count, analysis->burst_count == 1 ? "" : "s", analysis->row_count,
                  analysis->row_count == 1 ? "" : "s", (double)analysis->end / 1e9);
    buffer_printf(out, "Counted: %.0f FLOPs, %.0f memory accesses\n", analysis->total.flops,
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
        buffer_append_string(out, "\nTime is summed over threads, and rates are per thread.\n");
        if (totals.running.estimated || totals.waiting.estimated)
            buffer_append_string(out,
                                 "~ marks an estimate, from the time in which each counter was measured.\n");
        status = out->failed ? fail_memory(error) : 0;
    }
    totals_release(&totals);
    return status;
}
