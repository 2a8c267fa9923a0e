#include "view/outline.h"

#include <inttypes.h>

#include "carm/bursts/store.h"
#include "carm/bursts/totals.h"
#include "view/columns.h"
#include "view/json.h"

static void add_label(struct buffer *out, const char *text, int32_t colour)
{
    add_raw(out, NULL, "{");
    add_string(out, "text", text);
    add_number(out, "colour", colour);
    buffer_append_string(out, "}");
}

static void add_labels(struct buffer *out, const char *key, const struct labels *labels)
{
    add_raw(out, key, "[");
    for (size_t i = 0; i <= labels->count; i++)
        add_label(out, labels->items[i].text, labels->items[i].colour);
    buffer_append_string(out, "]");
}

static void add_threads(struct buffer *out, const struct analysis *analysis)
{
    add_raw(out, "threads", "[");
    for (const struct analysis_row *row = analysis->rows; row < analysis->rows + analysis->row_count; row++) {
        add_raw(out, NULL, "{");
        add_key(out, "id");
        buffer_printf(out, "\"%" PRIu32 ".%" PRIu32 ".%" PRIu32 "\"", row->application, row->task,
                      row->thread);
        add_string(out, "name", row->name);
        buffer_append_string(out, "}");
    }
    buffer_append_string(out, "]");
}

static void add_roof(struct buffer *out, const struct roof *roof)
{
    add_raw(out, NULL, "{");
    add_string(out, "machine", roof->machine);
    add_string(out, "isa", roof->isa_name);
    add_string(out, "precision", roof->precision_name);
    add_key(out, "threads");
    buffer_printf(out, "\"%.0u\"", roof->threads);
    add_key(out, "ratio");
    if (roof->loads + roof->stores > 0)
        buffer_printf(out, "\"%u:%u\"", roof->loads, roof->stores);
    else
        buffer_append_string(out, "\"\"");
    add_key(out, "frequency");
    if (roof->frequency > 0)
        buffer_printf(out, "\"%.6g GHz\"", roof->frequency / 1e9);
    else
        buffer_append_string(out, "\"\"");
    add_flag(out, "isDevice", roof->is_device);
    add_raw(out, "levelNames", "[");
    for (enum level level = 0; level < LEVEL_COUNT; level++)
        add_string(out, NULL, roof_level_name(roof, level));
    buffer_append_string(out, "]");
    add_number(out, "arithmetic", roof->arithmetic);
    add_numbers(out, "peaks", roof->peaks, ARITHMETIC_COUNT);
    add_numbers(out, "bandwidth", roof->bandwidth, LEVEL_COUNT);
    add_number(out, "peak", roof->peak);
    add_number(out, "lowerPeak", roof->lower_peak);
    buffer_append_string(out, "}");
}

static void add_device(struct buffer *out, const struct view *view)
{
    const struct device *device = view->analysis->device;
    if (!device) {
        add_raw(out, "device", "null");
        return;
    }
    add_raw(out, "device", "{");
    add_number(out, "level", device->level);
    add_raw(out, "counted", "[");
    for (enum level level = 0; level < LEVEL_COUNT; level++)
        add_string(out, NULL,
                   device->slots & LEVEL_SLOT(level) ? roof_level_name(view->windows.roof, level) : "");
    buffer_append_string(out, "]}");
}

static void add_metric(struct buffer *out, const struct view *view, enum metric metric)
{
    const struct metric_info *info = &metric_infos[metric];
    add_raw(out, NULL, "{");
    add_string(out, "stem", info->stem);
    add_raw(out, "legend", "[");
    struct code_legend legend = metric_legend(metric, view->windows.roof);
    for (unsigned code = 1; code <= legend.count; code++)
        add_label(out, legend.entries[code].label, legend.entries[code].colour);
    buffer_append_string(out, "]");
    for (int mask = 0; mask <= 1; mask++) {
        struct range range = metric_range(view->analysis, metric, view->windows.roof, mask);
        add_numbers(out, mask ? "maskedRange" : "range", (double[]){range.lowest, range.highest}, 2);
    }
    buffer_append_string(out, "}");
}

static int add_exports(struct buffer *out, const struct view *view, struct error *error)
{
    struct buffer header = {0};
    int status = window_header_start(view->windows.trace, &header, error);
    add_string(out, "header", buffer_string(&header));
    buffer_release(&header);

    add_raw(out, "metrics", "[");
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        add_metric(out, view, (enum metric)metric);
    buffer_append_string(out, "]");
    return status;
}

/* The page sums the bursts itself, and needs only the totals that are no such sums. */
static void add_total(struct buffer *out, const struct view *view, const struct total *total, bool mask)
{
    if (total->bursts == 0 || !(total->estimated || view->inclusive))
        return;
    add_raw(out, NULL, "{");
    add_number(out, "region", (double)region_key(total->region, total->waiting));
    add_flag(out, "mask", mask);
    add_flag(out, "estimated", total->estimated);
    add_number(out, "flags", counted_flags(total->measured));
    add_number(out, "bursts", (double)total->bursts);
    add_number(out, "duration", total->time);
    add_number(out, "flops", total->work.flops);
    add_number(out, "bytes", total->work.bytes);
    add_number(out, "loads", total->work.loads);
    add_number(out, "stores", total->work.stores);
    struct parts parts = parts_of(view->analysis, &total->work, &total->kernel);
    add_numbers(out, "parts", parts.values, parts.count);
    buffer_append_string(out, "}");
}

static int add_totals_for(struct buffer *out, const struct view *view, bool mask, struct error *error)
{
    struct totals totals;
    int status = totals_compute(&totals, view->analysis, mask, error);
    for (size_t i = 0; status == 0 && i < totals.count; i++)
        add_total(out, view, &totals.regions[i], mask);
    if (status == 0 && !view->analysis->region_name) {
        add_total(out, view, &totals.running, mask);
        add_total(out, view, &totals.waiting, mask);
    }
    totals_release(&totals);
    return status;
}

static int add_totals(struct buffer *out, const struct view *view, struct error *error)
{
    const struct analysis *analysis = view->analysis;
    bool is_needed = view->inclusive || store_count_partial(analysis->store, &analysis->plan) > 0;
    add_raw(out, "totals", "[");
    if (is_needed && add_totals_for(out, view, false, error))
        return -1;
    if (is_needed && analysis->window_name && add_totals_for(out, view, true, error))
        return -1;
    buffer_append_string(out, "]");
    return 0;
}

/* A thread's shortest bursts are mostly the cost of reading counters, but a short kernel is no such noise. */
static int64_t minimum_duration(const struct view *view)
{
    if (view->minimum_duration != USUAL_MINIMUM_DURATION)
        return view->minimum_duration;
    return view->analysis->device ? 0 : 100000;
}

int append_outline(struct buffer *out, const struct view *view, bool served, struct error *error)
{
    if (view->analysis->end > INT64_C(1) << 53)
        report_note(view->analysis->run->report,
                    "the trace lasts more than 104 days, so the page rounds its times to 16 digits");
    buffer_append_string(out, "{");
    add_string(out, "name", view->name);
    add_flag(out, "served", served);
    add_flag(out, "inclusive", view->inclusive);

    const struct analysis *analysis = view->analysis;
    add_number(out, "count", (double)analysis->burst_count);
    add_number(out, "end", (double)analysis->end);
    add_threads(out, analysis);
    add_device(out, view);
    add_labels(out, "states", &analysis->states);
    add_labels(out, "regions", &analysis->regions);
    add_labels(out, "labels", &analysis->window_labels);
    add_string(out, "regionName", analysis->region_name);
    add_string(out, "windowName", analysis->window_name);
    add_flag(out, "gradient", analysis->window_mode == WINDOW_GRADIENT);
    add_notes(out, analysis->run->report, true);

    const struct roofs *roofs = view->roofs;
    add_raw(out, "roofs", "[");
    for (size_t i = 0; i < roofs->count; i++)
        add_roof(out, &roofs->items[i]);
    buffer_append_string(out, "]");

    const struct roof *roof = view->windows.roof;
    add_raw(out, "initial", "{");
    add_number(out, "roof", roof ? (double)(roof - view->roofs->items) : -1);
    add_flag(out, "mask", view->windows.mask);
    add_flag(out, "accumulate", view->accumulate);
    add_number(out, "minimumDuration", (double)minimum_duration(view));
    buffer_append_string(out, "}");

    if (add_exports(out, view, error) || add_totals(out, view, error))
        return -1;
    buffer_append_string(out, "}");
    return out->failed ? fail_memory(error) : 0;
}
