#include "analysis/stats.h"

#include <stdlib.h>

#include "analysis/tallies.h"
#include "base/table.h"
#include "stages/collectives.h"
#include "stages/prefetch.h"
#include "stages/settle.h"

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
    COLUMN_SHARE, /* not in the CSV */
    COLUMN_COUNT,
};

static const struct table_column csv_columns[] = {
    {"kind", false}, {"channel", false},     {"name", false},        {"container", false}, {"peer", false},
    {"count", true}, {"inclusive_ns", true}, {"exclusive_ns", true}, {"bytes", true},      {"sum", true},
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
};

struct sheet {
    const struct stats_options *options;
    const struct definitions *definitions;
    const struct rows *rows;
    struct table table;
    struct decimal whole; /* the exclusive time of the current channel and container */
};

/* A tally with its containers' places in the order of rows, since qsort passes no context. */
struct line {
    const struct tally *tally;
    uint32_t row, peer_row;
};

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_groups(const struct line *a, const struct line *b)
{
    int order = compare_numbers(a->tally->key.kind, b->tally->key.kind);
    order = order ? order : compare_numbers(a->tally->key.channel, b->tally->key.channel);
    order = order ? order : compare_numbers(a->row, b->row);
    return order ? order : compare_numbers(a->tally->key.container, b->tally->key.container);
}

static int compare_lines(const void *left, const void *right)
{
    const struct line *a = left;
    const struct line *b = right;
    int order = compare_groups(a, b);
    order = order ? order : compare_numbers(a->peer_row, b->peer_row);
    order = order ? order : compare_numbers(a->tally->key.peer, b->tally->key.peer);
    order = order ? order : decimal_compare(b->tally->exclusive, a->tally->exclusive);
    return order ? order : compare_numbers(a->tally->key.subject, b->tally->key.subject);
}

static const char *name_of(const struct sheet *sheet, const struct tally_key *key)
{
    if (key->kind == TALLY_STATE)
        return sheet->definitions->values[key->subject].label;
    return key->subject == ACTIVITY_UNKNOWN ? "unclassified" : activity_names[key->subject];
}

/* A row's name distinguishes containers of the same name. */
static const char *container_name(const struct sheet *sheet, uint32_t container)
{
    uint32_t row = sheet->rows->row_of[container];
    if (row != NO_ROW && sheet->rows->items[row].container == container)
        return sheet->rows->items[row].name;
    return sheet->definitions->containers[container].name;
}

static void add_cell(struct sheet *sheet, const struct tally *tally, enum column column)
{
    const struct tally_key *key = &tally->key;
    struct decimal time = column == COLUMN_INCLUSIVE ? tally->inclusive : tally->exclusive;
    int64_t tenths = 0;
    switch (column) {
    case COLUMN_CHANNEL:
        table_text(&sheet->table, sheet->definitions->channels[key->channel].name);
        break;
    case COLUMN_NAME:
        table_text(&sheet->table, name_of(sheet, key));
        break;
    case COLUMN_CONTAINER:
    case COLUMN_PEER:
        table_text(&sheet->table, container_name(sheet, column == COLUMN_PEER ? key->peer : key->container));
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
        if (sheet->whole.mantissa && decimal_to_integer(decimal_divide(time, sheet->whole), 3, &tenths))
            table_fixed(&sheet->table, tenths, 1);
        else
            table_text(&sheet->table, "");
        break;
    default:
        table_decimal(&sheet->table, tally->amount);
    }
}

static bool has_column(const struct sheet *sheet, enum tally_kind kind, enum column column)
{
    bool names_container = column == COLUMN_CONTAINER || column == COLUMN_PEER;
    return sections[kind].titles[column] && (sheet->options->per_container || !names_container);
}

static void add_csv(struct sheet *sheet, const struct line *lines, size_t count, struct buffer *out)
{
    table_init(&sheet->table, TABLE_CSV, csv_columns, COUNT_OF(csv_columns));
    for (size_t i = 0; i < count; i++) {
        const struct tally *tally = lines[i].tally;
        table_text(&sheet->table, sections[tally->key.kind].kind);
        for (enum column column = COLUMN_CHANNEL; column < COUNT_OF(csv_columns); column++) {
            if (has_column(sheet, tally->key.kind, column))
                add_cell(sheet, tally, column);
            else
                table_text(&sheet->table, "");
        }
    }
    table_render(&sheet->table, out);
    table_release(&sheet->table);
}

static struct decimal group_time(const struct line *first, const struct line *end)
{
    struct decimal time = {0, 0};
    for (const struct line *line = first; line < end && compare_groups(first, line) == 0; line++)
        time = decimal_add(time, line->tally->exclusive);
    return time;
}

/* The first of `columns` is the channel's. */
static void add_total(struct sheet *sheet, const struct line *first, const struct line *end,
                      const enum column *columns, size_t count)
{
    struct tally total = {0};
    for (const struct line *line = first; line < end; line++) {
        total.count += line->tally->count;
        total.inclusive = decimal_add(total.inclusive, line->tally->inclusive);
        total.amount = decimal_add(total.amount, line->tally->amount);
    }
    table_text(&sheet->table, "total");
    for (size_t i = 1; i < count; i++)
        add_cell(sheet, &total, columns[i]);
}

/* Gives the end of the lines of the first one's kind. */
static const struct line *add_section(struct sheet *sheet, const struct line *first, const struct line *end,
                                      struct buffer *out)
{
    enum tally_kind kind = first->tally->key.kind;
    struct table_column titles[COLUMN_COUNT];
    enum column columns[COLUMN_COUNT];
    size_t count = 0;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (!has_column(sheet, kind, column))
            continue;
        titles[count] = (struct table_column){sections[kind].titles[column], column >= COLUMN_NUMBER};
        columns[count++] = column;
    }
    table_init(&sheet->table, TABLE_ALIGNED, titles, count);
    const struct line *line = first;
    for (; line < end && line->tally->key.kind == kind; line++) {
        if (line == first || compare_groups(line - 1, line))
            sheet->whole = group_time(line, end);
        for (size_t i = 0; i < count; i++)
            add_cell(sheet, line->tally, columns[i]);
    }
    if (kind == TALLY_MESSAGE && line - first > 1)
        add_total(sheet, first, line, columns, count);
    table_render(&sheet->table, out);
    table_release(&sheet->table);
    return line;
}

static int add_tallies(struct sheet *sheet, const struct tally *tallies, size_t count, struct buffer *out,
                       struct error *error)
{
    struct line *lines = calloc(count + 1, sizeof *lines);
    if (!lines)
        return fail_memory(error);
    const uint32_t *row_of = sheet->rows->row_of;
    for (size_t i = 0; i < count; i++)
        lines[i] = (struct line){&tallies[i], row_of[tallies[i].key.container], row_of[tallies[i].key.peer]};
    qsort(lines, count, sizeof *lines, compare_lines);
    if (sheet->options->csv) {
        add_csv(sheet, lines, count, out);
    } else if (count == 0) {
        buffer_append_string(out, "The trace has no states, messages, events or counters.\n");
    } else {
        for (const struct line *line = lines; line < lines + count;) {
            buffer_append_string(out, line == lines ? "" : "\n");
            line = add_section(sheet, line, lines + count, out);
        }
    }
    free(lines);
    return out->failed ? fail_memory(error) : 0;
}

int tabulate_trace(struct source *source, const struct stats_options *options, struct buffer *out,
                   struct error *error)
{
    struct rows *rows = NULL;
    struct tally *tallies = NULL;
    size_t count = 0;
    source = split_collectives(source, false, error);
    source = prefetch_events(settle_events(lay_out_events(source, &rows, error), error), error);
    int status = source ? tally_events(source, rows, options->per_container, &tallies, &count, error) : -1;
    if (status == 0) {
        struct sheet sheet = {.options = options, .definitions = source->definitions, .rows = rows};
        status = add_tallies(&sheet, tallies, count, out, error);
    }
    free(tallies);
    source_destroy(source);
    rows_destroy(rows);
    return status;
}
