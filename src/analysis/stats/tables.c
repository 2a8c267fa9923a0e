#include "analysis/stats/tables.h"

#include "analysis/stats/cells.h"

enum { BRIEF_NAME_WIDTH = 52 };

/* In the order of the CSV, to which columns may only be added at the end. */
enum column {
    COLUMN_KIND,
    COLUMN_CHANNEL,
    COLUMN_NAME,
    COLUMN_CONTAINER,
    COLUMN_PEER,
    COLUMN_NUMBER,
    COLUMN_INCLUSIVE,
    COLUMN_EXCLUSIVE,
    COLUMN_BYTES,
    COLUMN_SUM,
    COLUMN_SHARE, /* not in the CSV, which ends with the run's name if there are several */
    COLUMN_COUNT,
};

static const struct table_column csv_columns[] = {
    {"kind", false}, {"channel", false}, {"name", false},        {"container", false},
    {"peer", false}, {"count", true},    {"inclusive_ns", true}, {"exclusive_ns", true},
    {"bytes", true}, {"sum", true},      {"run", false},
};

/* For each kind, the columns that apply, with their titles in the table for people. */
static const struct section {
    const char *kind;
    const char *titles[COLUMN_COUNT];
} sections[TALLY_KIND_COUNT] = {
    [TALLY_STATE] = {"state",
                     {[COLUMN_CHANNEL] = "channel",
                      [COLUMN_NAME] = "state or region",
                      [COLUMN_CONTAINER] = "container",
                      [COLUMN_NUMBER] = "count",
                      [COLUMN_INCLUSIVE] = "inclusive (s)",
                      [COLUMN_EXCLUSIVE] = "exclusive (s)",
                      [COLUMN_SHARE] = "%"}},
    [TALLY_ACTIVITY] = {"activity",
                        {[COLUMN_NAME] = "activity",
                         [COLUMN_CONTAINER] = "thread",
                         [COLUMN_NUMBER] = "count",
                         [COLUMN_EXCLUSIVE] = "time (s)",
                         [COLUMN_SHARE] = "%"}},
    [TALLY_MESSAGE] = {"message",
                       {[COLUMN_CHANNEL] = "messages",
                        [COLUMN_CONTAINER] = "from",
                        [COLUMN_PEER] = "to",
                        [COLUMN_NUMBER] = "count",
                        [COLUMN_INCLUSIVE] = "in flight (s)",
                        [COLUMN_BYTES] = "bytes"}},
    [TALLY_WIRING] = {"wiring",
                      {[COLUMN_CHANNEL] = "wiring",
                       [COLUMN_CONTAINER] = "from",
                       [COLUMN_PEER] = "to",
                       [COLUMN_NUMBER] = "count"}},
    [TALLY_LONE_SEND] = {"unmatched_send",
                         {[COLUMN_CHANNEL] = "unmatched sends",
                          [COLUMN_CONTAINER] = "from",
                          [COLUMN_PEER] = "to",
                          [COLUMN_NUMBER] = "count",
                          [COLUMN_BYTES] = "bytes"}},
    [TALLY_LONE_RECEIVE] = {"unmatched_receive",
                            {[COLUMN_CHANNEL] = "unmatched receives",
                             [COLUMN_CONTAINER] = "in",
                             [COLUMN_PEER] = "from",
                             [COLUMN_NUMBER] = "count",
                             [COLUMN_BYTES] = "bytes"}},
    [TALLY_EVENT] =
        {"event", {[COLUMN_CHANNEL] = "events", [COLUMN_CONTAINER] = "container", [COLUMN_NUMBER] = "count"}},
    [TALLY_COUNTER] = {"counter",
                       {[COLUMN_CHANNEL] = "counter",
                        [COLUMN_CONTAINER] = "container",
                        [COLUMN_NUMBER] = "readings",
                        [COLUMN_SUM] = "sum"}},
    [TALLY_GAUGE] = {"gauge",
                     {[COLUMN_CHANNEL] = "gauge",
                      [COLUMN_CONTAINER] = "container",
                      [COLUMN_NUMBER] = "readings",
                      [COLUMN_INCLUSIVE] = "time (s)",
                      [COLUMN_SUM] = "mean"}},
    [TALLY_LATE_SENDER] = {"late_sender",
                           {[COLUMN_CHANNEL] = "late sender",
                            [COLUMN_NAME] = "in region",
                            [COLUMN_CONTAINER] = "thread",
                            [COLUMN_PEER] = "waits for",
                            [COLUMN_NUMBER] = "count",
                            [COLUMN_EXCLUSIVE] = "time (s)",
                            [COLUMN_SHARE] = "%"}},
    [TALLY_COLLECTIVE_WAIT] = {"collective_wait",
                               {[COLUMN_CHANNEL] = "late member",
                                [COLUMN_NAME] = "in region",
                                [COLUMN_CONTAINER] = "thread",
                                [COLUMN_PEER] = "waits for",
                                [COLUMN_NUMBER] = "count",
                                [COLUMN_EXCLUSIVE] = "time (s)",
                                [COLUMN_SHARE] = "%"}},
};

struct sheet {
    const struct trace_totals *totals;
    const struct stats_options *options;
    const char *run;
    size_t name_width; /* or 0 */
    struct table table;
};

static const char *name_of(const struct definitions *definitions, const struct tally_key *key)
{
    if (key->kind == TALLY_STATE)
        return definitions->values[key->subject].label;
    if (kind_is_wait(key->kind))
        return key->subject ? region_name(definitions, key->subject) : "";
    return activity_name(key->subject);
}

/* A row's name distinguishes containers of the same name. */
static const char *container_name(const struct trace_totals *totals, uint32_t container)
{
    uint32_t row = totals->rows->row_of[container];
    if (row != NO_ROW && totals->rows->items[row].container == container)
        return totals->rows->items[row].name;
    return totals->definitions->containers[container].name;
}

static void add_cell(struct sheet *sheet, const struct tally *tally, enum column column)
{
    const struct trace_totals *totals = sheet->totals;
    const struct definitions *definitions = totals->definitions;
    const struct tally_key *key = &tally->key;
    struct decimal time = column == COLUMN_INCLUSIVE ? tally->inclusive : tally->exclusive;
    double whole = sheet->options->per_container ? (double)totals->rows->duration : totals->thread_time;
    switch (column) {
    case COLUMN_CHANNEL:
        table_elided(&sheet->table,
                     kind_is_wait(key->kind) ? definitions->values[key->call].label
                                             : definitions->channels[key->channel].name,
                     sheet->name_width);
        break;
    case COLUMN_NAME:
        table_elided(&sheet->table, name_of(definitions, key), sheet->name_width);
        break;
    case COLUMN_CONTAINER:
    case COLUMN_PEER:
        table_text(&sheet->table, container_name(totals, column == COLUMN_PEER ? key->peer : key->container));
        break;
    case COLUMN_NUMBER:
        table_unsigned(&sheet->table, tally->count);
        break;
    case COLUMN_INCLUSIVE:
    case COLUMN_EXCLUSIVE:
        time.exponent -= sheet->options->csv ? 0 : 9;
        table_decimal(&sheet->table, time);
        break;
    case COLUMN_SHARE:
        if (whole > 0)
            table_printf(&sheet->table, "%.1f", 100 * decimal_to_double(time) / whole);
        else
            table_text(&sheet->table, "");
        break;
    default:
        table_decimal(&sheet->table, key->kind == TALLY_GAUGE ? gauge_mean(tally) : tally->amount);
    }
}

static bool has_column(const struct sheet *sheet, enum tally_kind kind, enum column column)
{
    bool names_container = column == COLUMN_CONTAINER || (column == COLUMN_PEER && !kind_is_wait(kind));
    return sections[kind].titles[column] && (sheet->options->per_container || !names_container);
}

size_t append_table(const struct trace_totals *totals, const struct stats_options *options,
                    enum tally_kind kind, size_t limit, struct buffer *out)
{
    const struct tally *end;
    const struct tally *first = totals_of_kind(totals, kind, &end);
    if (first == end)
        return 0;
    struct sheet sheet = {totals, options, .name_width = limit == SIZE_MAX ? 0 : BRIEF_NAME_WIDTH};
    sheet.name_width /= kind == TALLY_STATE ? 2 : 1; /* it has two names */
    struct table_column titles[COLUMN_COUNT];
    enum column columns[COLUMN_COUNT];
    size_t count = 0;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (!has_column(&sheet, kind, column))
            continue;
        titles[count] = (struct table_column){sections[kind].titles[column], column >= COLUMN_NUMBER};
        columns[count++] = column;
    }
    table_init(&sheet.table, TABLE_ALIGNED, titles, count);
    const struct tally *tally = first;
    for (; tally < end && (size_t)(tally - first) < limit; tally++) {
        for (size_t i = 0; i < count; i++)
            add_cell(&sheet, tally, columns[i]);
    }
    if (kind == TALLY_MESSAGE && end - first > 1) {
        struct tally total = totals_sum(totals, kind);
        table_text(&sheet.table, "total");
        for (size_t i = 1; i < count; i++)
            add_cell(&sheet, &total, columns[i]);
    }
    buffer_append_string(out, "\n");
    table_render(&sheet.table, out);
    table_release(&sheet.table);
    return (size_t)(end - tally);
}

/* A row of the CSV that is no tally. A cell is empty unless it is given. */
struct csv_row {
    const char *texts[COLUMN_NUMBER];
    const struct decimal *count, *inclusive, *exclusive, *sum;
};

static void add_csv_row(struct sheet *sheet, struct csv_row row)
{
    const struct decimal *numbers[] = {row.count, row.inclusive, row.exclusive, NULL, row.sum};
    for (size_t i = 0; i < COUNT_OF(row.texts); i++)
        table_text(&sheet->table, row.texts[i] ? row.texts[i] : "");
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i])
            table_decimal(&sheet->table, *numbers[i]);
        else
            table_text(&sheet->table, "");
    }
    if (sheet->run)
        table_text(&sheet->table, sheet->run);
}

static struct decimal four_decimals(double ratio)
{
    struct decimal exact = {0, 0};
    int64_t rounded;
    if (decimal_from_double(ratio, &exact) && decimal_to_integer(exact, 4, &rounded))
        return (struct decimal){rounded, -4};
    return exact;
}

static void add_efficiencies(struct sheet *sheet, const char *name, const struct span_efficiency *span)
{
    const struct efficiencies *all = &sheet->totals->efficiencies;
    const char *names[] = {"parallel", "load_balance", "communication"};
    double percents[] = {span->efficiency.parallel, span->efficiency.load_balance,
                         span->efficiency.communication};
    struct decimal units = {all->threads + all->devices, 0};
    struct decimal length = {span->length, 0};
    for (size_t i = 0; i < COUNT_OF(names) && span->length; i++) {
        struct decimal percent = four_decimals(percents[i]);
        add_csv_row(sheet, (struct csv_row){{"efficiency", name, names[i]}, &units, &length, NULL, &percent});
    }
}

static void add_energies(struct sheet *sheet)
{
    const struct trace_totals *totals = sheet->totals;
    const struct tally *end;
    for (const struct tally *gauge = totals_of_kind(totals, TALLY_GAUGE, &end); gauge < end; gauge++) {
        const struct channel *channel = &totals->definitions->channels[gauge->key.channel];
        const char *container = gauge->key.container ? container_name(totals, gauge->key.container) : NULL;
        struct decimal joules;
        if (gauge_energy(gauge, channel, &joules))
            add_csv_row(sheet, (struct csv_row){{"energy", channel->name, NULL, container}, .sum = &joules});
    }
}

static void add_region(struct sheet *sheet, const struct region_total *region)
{
    const struct definitions *definitions = sheet->totals->definitions;
    const struct row *rows = sheet->totals->rows->items;
    const char *channel = definitions->channels[definitions->values[region->value].channel].name;
    const char *name = region_name(definitions, region->value);
    struct decimal count = {(int64_t)region->count, 0};
    add_csv_row(sheet, (struct csv_row){{"region", channel, name}, &count, .exclusive = &region->time});
    if (!region->threads)
        return;
    struct decimal threads = {region->threads, 0};
    struct decimal least = {region->least, 0};
    struct decimal mean = {(int64_t)(decimal_to_double(region->time) / region->threads + 0.5), 0};
    struct decimal most = {region->most, 0};
    struct decimal ipc = four_decimals(region->ipc);
    add_csv_row(sheet, (struct csv_row){{"region_least", channel, name, rows[region->least_row].name},
                                        .exclusive = &least});
    add_csv_row(sheet, (struct csv_row){{"region_mean", channel, name}, &threads, .exclusive = &mean});
    add_csv_row(sheet, (struct csv_row){{"region_most", channel, name, rows[region->most_row].name},
                                        .exclusive = &most});
    if (region->ipc > 0)
        add_csv_row(sheet, (struct csv_row){{"region_ipc", channel, name}, .sum = &ipc});
}

static void add_regions(struct sheet *sheet)
{
    const struct trace_totals *totals = sheet->totals;
    for (size_t i = 0; i < totals->region_count; i++)
        add_region(sheet, &totals->region_totals[i]);
    const struct tracks *counters = regions_counters(totals->regions);
    for (uint32_t number = 1; number <= counters->count && totals->region_count; number++) {
        const char *counter = totals->definitions->channels[counters->items[number].channel].name;
        const char *region = region_name(totals->definitions, counters->items[number].container);
        struct decimal sum = regions_counter_sum(totals->regions, number);
        add_csv_row(sheet, (struct csv_row){{"region_counter", counter, region}, .sum = &sum});
    }
}

void append_csv(const struct trace_totals *totals, const struct stats_options *options, const char *run,
                struct buffer *out)
{
    struct sheet sheet = {totals, options, run, .name_width = 0};
    table_init(&sheet.table, TABLE_CSV, csv_columns, COUNT_OF(csv_columns) - !run);
    size_t length = out->length;
    table_render(&sheet.table, out);
    out->length = length ? length : out->length;

    for (const struct tally *tally = totals->tallies; tally < totals->tallies + totals->tally_count;
         tally++) {
        table_text(&sheet.table, sections[tally->key.kind].kind);
        for (enum column column = COLUMN_CHANNEL; column < COLUMN_SHARE; column++) {
            if (has_column(&sheet, tally->key.kind, column))
                add_cell(&sheet, tally, column);
            else
                table_text(&sheet.table, "");
        }
        if (run)
            table_text(&sheet.table, run);
        table_render(&sheet.table, out);
    }
    add_efficiencies(&sheet, "whole", &totals->efficiencies.whole);
    add_efficiencies(&sheet, "inner", &totals->efficiencies.inner);
    add_energies(&sheet);
    if (options->all)
        add_regions(&sheet);
    table_render(&sheet.table, out);
    table_release(&sheet.table);
}
