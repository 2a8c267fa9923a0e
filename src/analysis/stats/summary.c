#include "analysis/stats/summary.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/stats/cells.h"
#include "analysis/stats/tables.h"
#include "analysis/stats/wait_sites.h"

enum { MOST_ROWS = 10, FEWEST_ROWS = 2, COUNTER_COLUMNS = 4, THREAD_WIDTH = 24, NAME_WIDTH = 32 };

struct summary {
    const struct trace_totals *totals;
    const struct stats_options *options;
    const struct wait_sites *sites;
    size_t limit; /* on the regions; other tables get half as many rows. SIZE_MAX is none. */
    struct buffer text, left_out, name;
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t width_of(const struct summary *summary, size_t width)
{
    return summary->options->all ? 0 : width;
}

static void end_table(struct table *table, struct buffer *out)
{
    buffer_append_string(out, "\n");
    table_render(table, out);
    table_release(table);
}

static void append_efficiency_table(const struct efficiencies *efficiencies, struct buffer *out)
{
    static const struct table_column columns[] = {
        {"", false}, {"whole run", true}, {"without start-up and shut-down", true}};
    static const char *const titles[] = {"Parallel efficiency", "  Load balance",
                                         "  Communication efficiency", "Duration"};
    const struct span_efficiency *spans[] = {&efficiencies->whole, &efficiencies->inner};
    size_t span_count = efficiencies->inner.length ? 2 : 1;
    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, 1 + span_count);
    for (size_t row = 0; row < COUNT_OF(titles); row++) {
        table_text(&table, titles[row]);
        for (size_t i = 0; i < span_count; i++) {
            const struct efficiency *own = &spans[i]->efficiency;
            double percents[] = {own->parallel, own->load_balance, own->communication};
            if (row < COUNT_OF(percents))
                table_printf(&table, "%.2f %%", percents[row]);
            else if (spans[i]->begin)
                table_printf(&table, "from %s on, %s", figure_of_time((double)spans[i]->begin).text,
                             figure_of_time((double)spans[i]->length).text);
            else
                table_text(&table, figure_of_time((double)spans[i]->length).text);
        }
    }
    table_render(&table, out);
    table_release(&table);
}

/* The largest few, on one line. */
static void append_activities(const struct trace_totals *totals, struct buffer *out)
{
    enum { LAST_TWO_WIDTH = 40 };
    double times[ACTIVITY_COUNT];
    memcpy(times, totals->activity_times, sizeof times);
    double rest = 100;
    size_t start = out->length;
    for (const char *separator = "  "; rest >= 0.05; separator = ", ") {
        enum activity most = 0;
        for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
            most = times[activity] > times[most] ? activity : most;
        double share = totals_share(totals, times[most]);
        bool fits = out->length - start + LAST_TWO_WIDTH <= SCREEN_WIDTH;
        if (share < 0.05 || !fits) {
            buffer_printf(out, "%sthe rest %.1f %%", separator, rest);
            break;
        }
        buffer_printf(out, "%s%s %.1f %%", separator, activity_name(most), share);
        rest -= share;
        times[most] = 0;
    }
    buffer_append_string(out, "\n");
}

void append_efficiencies(const struct trace_totals *totals, struct buffer *out)
{
    const struct efficiencies *efficiencies = &totals->efficiencies;
    if (!totals->threads) {
        buffer_append_string(out, "No efficiencies: no thread has states.\n");
        return;
    }
    if (!efficiencies->whole.length)
        buffer_append_string(out, "No efficiencies: no state has the activity \"running\".\n");
    else
        append_efficiency_table(efficiencies, out);
    if (efficiencies->whole.length && (efficiencies->threads != totals->threads || efficiencies->devices)) {
        buffer_printf(out, "These are over the %" PRIu32 " thread%s", efficiencies->threads,
                      plural(efficiencies->threads));
        if (efficiencies->devices)
            buffer_printf(out, " and %" PRIu32 " device%s", efficiencies->devices,
                          plural(efficiencies->devices));
        buffer_append_string(out, " with any computation.\n");
    }
    buffer_printf(out, "\nPercentages below are of all thread time: %" PRIu32 " thread%s for %s\n",
                  totals->threads, plural(totals->threads),
                  figure_of_time((double)totals->rows->duration).text);
    append_activities(totals, out);
}

/* A process's name stands for its first thread, and a stream follows its device. Valid until the next call.
 */
static const char *thread_name(struct summary *summary, uint32_t row)
{
    const struct container *containers = summary->totals->definitions->containers;
    const struct row *thread = &summary->totals->rows->items[row];
    const struct container *own = &containers[thread->container],
                           *process = &containers[thread->task_container];
    const struct container *device = &containers[own->parent];
    if (own->role == ROLE_STREAM && thread->name == own->name && device != process && *device->name) {
        summary->name.length = 0;
        buffer_printf(&summary->name, "%s/%s", device->name, own->name);
        return buffer_string(&summary->name);
    }
    bool is_named = process->role == ROLE_PROCESS && *process->name && !(process->flags & CONTAINER_UNNAMED);
    return is_named && thread->thread == 1 ? process->name : thread->name;
}

static void append_regions(struct summary *summary)
{
    enum { FIGURES_WIDTH = 56 };
    static const struct table_column columns[] = {{"region", false}, {"count", true},   {"exclusive", true},
                                                  {"%", true},       {"least", true},   {"mean", true},
                                                  {"most", true},    {"most on", false}};
    const struct trace_totals *totals = summary->totals;
    size_t count = smaller(totals->region_count, summary->limit);
    size_t thread_width = strlen("most on");
    for (size_t i = 0; i < count; i++) {
        size_t width = strlen(thread_name(summary, totals->region_totals[i].most_row));
        thread_width = width > thread_width ? smaller(width, THREAD_WIDTH) : thread_width;
    }
    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns));
    for (const struct region_total *region = totals->region_totals; region < totals->region_totals + count;
         region++) {
        double time = decimal_to_double(region->time);
        table_elided(&table, region_name(totals->definitions, region->value),
                     width_of(summary, SCREEN_WIDTH - FIGURES_WIDTH - thread_width));
        table_text(&table, region->value ? figure_of_count(region->count).text : "");
        table_text(&table, figure_of_time(time).text);
        table_printf(&table, "%.1f", totals_share(totals, time));
        table_text(&table, figure_of_time((double)region->least).text);
        table_text(&table, figure_of_time(region->threads ? time / region->threads : 0).text);
        table_text(&table, figure_of_time((double)region->most).text);
        table_elided(&table, region->threads ? thread_name(summary, region->most_row) : "",
                     width_of(summary, THREAD_WIDTH));
    }
    end_table(&table, &summary->text);
    list_count(&summary->left_out, totals->region_count - count, "region");
}

static void add_ipc(struct table *table, double ipc)
{
    if (ipc > 0)
        table_printf(table, "%.2f", ipc);
    else
        table_text(table, "");
}

static void append_region_counters(struct summary *summary, const struct tally *const *counters, size_t count)
{
    enum { TITLE_WIDTH = 13 };
    const struct trace_totals *totals = summary->totals;
    const struct tracks *sums = regions_counters(totals->regions);
    bool has_ipc = regions_ipc(totals->regions) > 0;
    struct table_column columns[2 + COUNTER_COLUMNS] = {{"region", false}, {"IPC", true}};
    for (size_t i = 0; i < count; i++)
        columns[1 + has_ipc + i] = (struct table_column){"", true};
    struct table table = {TABLE_ALIGNED, columns, 1 + has_ipc + count, {0}};
    for (size_t i = 0; i <= has_ipc; i++)
        table_text(&table, columns[i].title);
    for (size_t i = 0; i < count; i++)
        table_elided(&table, counter_name(&totals->definitions->channels[counters[i]->key.channel]),
                     width_of(summary, TITLE_WIDTH * COUNTER_COLUMNS / count));

    for (size_t row = 0; row < smaller(totals->region_count, summary->limit); row++) {
        const struct region_total *region = &totals->region_totals[row];
        bool has_counts = region->ipc > 0;
        for (size_t i = 0; i < count; i++)
            has_counts |= tracks_find(sums, region->value, counters[i]->key.channel) != 0;
        if (!has_counts)
            continue;
        table_elided(&table, region_name(totals->definitions, region->value), width_of(summary, NAME_WIDTH));
        if (has_ipc)
            add_ipc(&table, region->ipc);
        for (size_t i = 0; i < count; i++) {
            uint32_t sum = tracks_find(sums, region->value, counters[i]->key.channel);
            double amount = sum ? decimal_to_double(regions_counter_sum(totals->regions, sum)) : 0;
            table_text(&table, sum ? figure_of_amount(amount, "").text : "");
        }
    }
    table_text(&table, "total");
    if (has_ipc)
        add_ipc(&table, regions_ipc(totals->regions));
    for (size_t i = 0; i < count; i++)
        table_text(&table, figure_of_amount(decimal_to_double(counters[i]->amount), "").text);
    end_table(&table, &summary->text);
}

/* Those that threads read get a column by region, as long as there is room. The others get a row. */
static void append_counters(struct summary *summary)
{
    static const struct table_column columns[] = {{"counter", false}, {"total", true}};
    const struct trace_totals *totals = summary->totals;
    const struct tally *by_region[COUNTER_COLUMNS];
    size_t pending = 0, tables = 0, others = 0;
    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns));
    const struct tally *end;
    for (const struct tally *counter = totals_of_kind(totals, TALLY_COUNTER, &end); counter < end;
         counter++) {
        const struct channel *channel = &totals->definitions->channels[counter->key.channel];
        if (regions_have_counter(totals->regions, counter->key.channel) && totals->region_count &&
            (!tables || summary->options->all)) {
            by_region[pending++] = counter;
        } else if (others++ < summary->limit / 2) {
            table_elided(&table, counter_name(channel), width_of(summary, 2 * (size_t)NAME_WIDTH));
            table_text(&table, figure_of_amount(decimal_to_double(counter->amount), "").text);
        }
        if (pending == COUNTER_COLUMNS || (pending && counter + 1 == end)) {
            append_region_counters(summary, by_region, pending);
            pending = 0;
            tables++;
        }
    }
    if (others)
        end_table(&table, &summary->text);
    table_release(&table);
    list_count(&summary->left_out, others - smaller(others, summary->limit / 2), "counter");
}

static void add_causes(struct summary *summary, const struct wait_site *site, struct table *table)
{
    enum { CAUSES_WIDTH = 40 };
    struct buffer causes = {0};
    for (size_t i = 0; i < SITE_CAUSES && site->causes[i].time > 0; i++) {
        const char *name = thread_name(summary, site->causes[i].row);
        if (i && !summary->options->all && causes.length + strlen(name) + strlen(",  10 %") > CAUSES_WIDTH)
            break;
        buffer_printf(&causes, "%s%s %.0f %%", i ? ", " : "", name, 100 * site->causes[i].time / site->time);
    }
    table_elided(table, buffer_string(&causes), width_of(summary, CAUSES_WIDTH));
    table->cells.failed |= causes.failed;
    buffer_release(&causes);
}

static void append_waits(struct summary *summary)
{
    enum { CALL_WIDTH = 16, REGION_WIDTH = 22 };
    static const struct table_column columns[] = {
        {"waiting in", false}, {"region", false}, {"time", true}, {"%", true}, {"caused by", false}};
    const struct trace_totals *totals = summary->totals;
    const struct wait_sites *sites = summary->sites;
    if (!sites->count)
        return;
    double senders = decimal_to_double(totals_sum(totals, TALLY_LATE_SENDER).exclusive);
    double members = decimal_to_double(totals_sum(totals, TALLY_COLLECTIVE_WAIT).exclusive);
    buffer_printf(&summary->text, "\nWaiting: %s (%.1f %%) for late senders, %s (%.1f %%) at collectives\n",
                  figure_of_time(senders).text, totals_share(totals, senders), figure_of_time(members).text,
                  totals_share(totals, members));
    size_t count = smaller(sites->count, summary->limit / 2 + 1);
    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns));
    for (const struct wait_site *site = sites->items; site < sites->items + count; site++) {
        table_elided(&table, totals->definitions->values[site->call].label, width_of(summary, CALL_WIDTH));
        table_elided(&table, site->region ? region_name(totals->definitions, site->region) : "",
                     width_of(summary, REGION_WIDTH));
        table_text(&table, figure_of_time(site->time).text);
        table_printf(&table, "%.1f", totals_share(totals, site->time));
        add_causes(summary, site, &table);
    }
    table_render(&table, &summary->text);
    table_release(&table);
    if (totals->assumes_world)
        buffer_append_string(&summary->text,
                             "Collectives that name no communicator are taken to be of all ranks.\n");
    list_count(&summary->left_out, sites->count - count, "waiting call");
}

static void append_messages(struct summary *summary)
{
    struct tally sum = totals_messages(summary->totals);
    double bytes = decimal_to_double(sum.amount);
    uint64_t messages = sum.count;
    uint64_t sends = totals_sum(summary->totals, TALLY_LONE_SEND).count;
    uint64_t receives = totals_sum(summary->totals, TALLY_LONE_RECEIVE).count;
    if (!messages && !sends && !receives)
        return;
    buffer_printf(&summary->text, "\nMessages: %" PRIu64, messages);
    if (bytes > 0)
        buffer_printf(&summary->text, ", with %s", figure_of_amount(bytes, "B").text);
    if (sends || receives)
        buffer_printf(&summary->text, "; unmatched: %" PRIu64 " send%s and %" PRIu64 " receive%s", sends,
                      plural(sends), receives, plural(receives));
    buffer_append_string(&summary->text, "\n");
}

/* Empty unless it is a power. One whose unit is unknown gets the product of its mean and its time. */
static struct figure figure_of_energy(const struct tally *gauge, const struct channel *channel)
{
    struct decimal joules;
    if (gauge_energy(gauge, channel, &joules))
        return figure_of_amount(decimal_to_double(joules), "J");
    struct figure figure = {""};
    if (!*channel->unit && (strstr(channel->name, "power") || strstr(channel->name, "Power")))
        snprintf(figure.text, sizeof figure.text, "%.20s (unit * s)",
                 figure_of_amount(decimal_to_double(gauge->integral) / 1e9, "").text);
    return figure;
}

/* Powers come first. */
static void append_gauges(struct summary *summary)
{
    static const struct table_column columns[] = {
        {"gauge", false}, {"mean", true}, {"unit", false}, {"energy", true}};
    const struct channel *channels = summary->totals->definitions->channels;
    const struct tally *end;
    const struct tally *first = totals_of_kind(summary->totals, TALLY_GAUGE, &end);
    bool has_energy = false;
    for (const struct tally *gauge = first; gauge < end; gauge++)
        has_energy |= *figure_of_energy(gauge, &channels[gauge->key.channel]).text != 0;
    size_t count = 0;
    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns) - !has_energy);
    for (int powers = 1; powers >= 0; powers--) {
        for (const struct tally *gauge = first; gauge < end; gauge++) {
            const struct channel *channel = &channels[gauge->key.channel];
            struct figure energy = figure_of_energy(gauge, channel);
            if ((*energy.text != 0) != powers || count++ >= summary->limit)
                continue;
            table_elided(&table, channel->name, width_of(summary, SCREEN_WIDTH / 2));
            table_text(&table, figure_of_amount(decimal_to_double(gauge_mean(gauge)), "").text);
            table_elided(&table, channel->unit, width_of(summary, NAME_WIDTH / 2));
            if (has_energy)
                table_text(&table, energy.text);
        }
    }
    if (count)
        end_table(&table, &summary->text);
    table_release(&table);
    list_count(&summary->left_out, count - smaller(count, summary->limit), "gauge");
}

static void append_all_parts(struct summary *summary)
{
    const struct trace_totals *totals = summary->totals;
    const struct stats_options *options = summary->options;
    append_efficiencies(totals, &summary->text);
    if (totals->region_count)
        append_regions(summary);
    append_counters(summary);
    append_waits(summary);
    append_messages(summary);
    append_gauges(summary);
    if (options->all)
        return;
    const struct tally *end;
    const struct tally *events = totals_of_kind(totals, TALLY_EVENT, &end);
    if (totals->region_count) {
        list_count(&summary->left_out, (size_t)(end - events), "event type");
    } else {
        list_count(&summary->left_out,
                   append_table(totals, options, TALLY_STATE, summary->limit, &summary->text), "state");
        list_count(&summary->left_out,
                   append_table(totals, options, TALLY_EVENT, summary->limit, &summary->text), "event type");
    }
    if (summary->left_out.length)
        buffer_printf(&summary->text, "\nLeft out: %s.", buffer_string(&summary->left_out));
    buffer_append_string(&summary->text, "\n--all prints everything, with exact figures.\n");
}

static size_t count_lines(struct text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.bytes[i] == '\n';
    return count;
}

void append_summary(const struct trace_totals *totals, const struct stats_options *options,
                    struct buffer *out)
{
    struct wait_sites sites;
    struct summary summary = {totals, options, &sites, options->all ? SIZE_MAX : MOST_ROWS, {0}, {0}, {0}};
    out->failed |= wait_sites_find(&sites, totals) != 0;
    for (; !out->failed; summary.limit--) {
        summary.text.length = summary.left_out.length = 0;
        append_all_parts(&summary);
        out->failed |= summary.text.failed || summary.left_out.failed || summary.name.failed;
        if (options->all || summary.limit == FEWEST_ROWS ||
            count_lines(buffer_text(&summary.text)) <= SCREEN_LINES)
            break;
    }
    buffer_append(out, buffer_text(&summary.text).bytes, summary.text.length);
    buffer_release(&summary.text);
    buffer_release(&summary.left_out);
    buffer_release(&summary.name);
    free(sites.items);
}
