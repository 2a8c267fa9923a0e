#include "analysis/stats/comparison.h"

#include <stdlib.h>

#include "analysis/stats/cells.h"
#include "analysis/stats/summary.h"
#include "base/array.h"

enum { LABEL_WIDTH = 34, NARROWEST_RUN = 10 };

enum section {
    SECTION_RUN,
    SECTION_INNER,
    SECTION_WAITS,
    SECTION_REGIONS,
    SECTION_COUNTERS,
    SECTION_GAUGES,
    SECTION_ENERGY,
    SECTION_COUNT,
};

static const struct {
    const char *title, *noun;
    size_t limit; /* together they fit a screen */
} sections[SECTION_COUNT] = {
    [SECTION_RUN] = {NULL, "", SIZE_MAX},
    [SECTION_INNER] = {"Without start-up and shut-down", "", SIZE_MAX},
    [SECTION_WAITS] = {"Waiting, of all thread time", "", SIZE_MAX},
    [SECTION_REGIONS] = {"Regions, mean exclusive time", "region", 7},
    [SECTION_COUNTERS] = {"Counters", "counter", 3},
    [SECTION_GAUGES] = {"Gauges, mean", "gauge", 2},
    [SECTION_ENERGY] = {"Energy", "power", 2},
};

enum style {
    STYLE_NONE,
    STYLE_COUNT,
    STYLE_RATIO,
    STYLE_PERCENT,
    STYLE_TIME,
    STYLE_AMOUNT,
    STYLE_BYTES,
    STYLE_JOULES
};

struct compared_cell {
    enum style style;
    double number;
};

struct compared_line {
    enum section section;
    uint32_t label;
    double weight; /* the heaviest of a section come first */
};

/* What has the same label in one run is added up. */
static void add_figure(struct comparison *comparison, size_t run, enum section section, const char *label,
                       struct compared_cell cell, double weight)
{
    uint32_t number = names_add(&comparison->labels, section, text_of(label));
    if (!number || ARRAY_RESERVE(comparison->lines, comparison->line_capacity, number) ||
        ARRAY_RESERVE(comparison->cells, comparison->cell_capacity, number * comparison->run_count)) {
        comparison->failed = true;
        return;
    }
    struct compared_line *line = &comparison->lines[number - 1];
    *line = (struct compared_line){section, number, weight > line->weight ? weight : line->weight};
    struct compared_cell *own = &comparison->cells[(number - 1) * comparison->run_count + run];
    *own = (struct compared_cell){cell.style, own->number + cell.number};
}

static struct compared_cell cell_if(bool exists, enum style style, double number)
{
    return (struct compared_cell){exists ? style : STYLE_NONE, number};
}

static void add_run(struct comparison *comparison, size_t run, const struct trace_totals *totals)
{
    const struct span_efficiency *whole = &totals->efficiencies.whole;
    const struct span_efficiency *inner = &totals->efficiencies.inner;
    double duration = (double)totals->rows->duration;
    struct tally links = totals_messages(totals);
    double messages = (double)links.count;
    double bytes = decimal_to_double(links.amount);
    double senders = totals_share(totals, decimal_to_double(totals_sum(totals, TALLY_LATE_SENDER).exclusive));
    double collectives =
        totals_share(totals, decimal_to_double(totals_sum(totals, TALLY_COLLECTIVE_WAIT).exclusive));
    double ipc = regions_ipc(totals->regions);
    const struct {
        enum section section;
        const char *label;
        struct compared_cell cell;
    } figures[] = {
        {SECTION_RUN, "Parallel efficiency",
         cell_if(whole->length, STYLE_PERCENT, whole->efficiency.parallel)},
        {SECTION_RUN, "  Load balance",
         cell_if(whole->length, STYLE_PERCENT, whole->efficiency.load_balance)},
        {SECTION_RUN, "  Communication efficiency",
         cell_if(whole->length, STYLE_PERCENT, whole->efficiency.communication)},
        {SECTION_RUN, "Threads", {STYLE_COUNT, totals->threads}},
        {SECTION_RUN, "Duration", {STYLE_TIME, duration}},
        {SECTION_RUN, "Speed-up", {STYLE_RATIO, (double)comparison->first_duration / duration}},
        {SECTION_RUN, "IPC", cell_if(ipc > 0, STYLE_RATIO, ipc)},
        {SECTION_RUN, "Messages", cell_if(messages > 0, STYLE_COUNT, messages)},
        {SECTION_RUN, "  their size", cell_if(bytes > 0, STYLE_BYTES, bytes)},
        {SECTION_INNER, "parallel efficiency",
         cell_if(inner->length, STYLE_PERCENT, inner->efficiency.parallel)},
        {SECTION_INNER, "  load balance",
         cell_if(inner->length, STYLE_PERCENT, inner->efficiency.load_balance)},
        {SECTION_INNER, "  communication efficiency",
         cell_if(inner->length, STYLE_PERCENT, inner->efficiency.communication)},
        {SECTION_INNER, "duration", cell_if(inner->length, STYLE_TIME, (double)inner->length)},
        {SECTION_WAITS, "for late senders", cell_if(senders + collectives > 0, STYLE_PERCENT, senders)},
        {SECTION_WAITS, "at collectives", cell_if(senders + collectives > 0, STYLE_PERCENT, collectives)},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        add_figure(comparison, run, figures[i].section, figures[i].label, figures[i].cell, 0);
}

void comparison_add(struct comparison *comparison, size_t run, const struct trace_totals *totals)
{
    const struct channel *channels = totals->definitions->channels;
    if (run == 0)
        comparison->first_duration = totals->rows->duration;
    add_run(comparison, run, totals);
    for (size_t i = 0; i < totals->region_count; i++) {
        const struct region_total *region = &totals->region_totals[i];
        double time = decimal_to_double(region->time);
        add_figure(comparison, run, SECTION_REGIONS, region_name(totals->definitions, region->value),
                   (struct compared_cell){STYLE_TIME, region->threads ? time / region->threads : 0},
                   totals_share(totals, time));
    }
    const struct tally *end;
    for (const struct tally *sum = totals_of_kind(totals, TALLY_COUNTER, &end); sum < end; sum++)
        add_figure(comparison, run, SECTION_COUNTERS, counter_name(&channels[sum->key.channel]),
                   (struct compared_cell){STYLE_AMOUNT, decimal_to_double(sum->amount)}, 0);
    /* A gauge's containers, where they are apart, are next to each other. */
    for (const struct tally *gauge = totals_of_kind(totals, TALLY_GAUGE, &end); gauge < end;) {
        struct tally sum = *gauge;
        while (++gauge < end && gauge->key.channel == sum.key.channel)
            tally_merge(&sum, gauge);
        const struct channel *channel = &channels[sum.key.channel];
        struct decimal joules;
        add_figure(comparison, run, SECTION_GAUGES, channel->name,
                   (struct compared_cell){STYLE_AMOUNT, decimal_to_double(gauge_mean(&sum))}, 0);
        if (gauge_energy(&sum, channel, &joules))
            add_figure(comparison, run, SECTION_ENERGY, channel->name,
                       (struct compared_cell){STYLE_JOULES, decimal_to_double(joules)}, 0);
    }
}

static void add_cell(struct table *table, struct compared_cell cell)
{
    if (cell.style == STYLE_NONE)
        table_text(table, "-");
    else if (cell.style == STYLE_COUNT || cell.style == STYLE_RATIO)
        table_printf(table, "%.*f", cell.style == STYLE_RATIO ? 2 : 0, cell.number);
    else if (cell.style == STYLE_PERCENT)
        table_printf(table, "%.2f %%", cell.number);
    else if (cell.style == STYLE_TIME)
        table_text(table, figure_of_time(cell.number).text);
    else
        table_text(table, figure_of_amount(cell.number, cell.style == STYLE_BYTES    ? "B"
                                                        : cell.style == STYLE_JOULES ? "J"
                                                                                     : "")
                              .text);
}

static void add_title(struct table *table, const char *title)
{
    for (size_t i = 0; i < 2 * table->column_count; i++)
        table_text(table, i == table->column_count ? title : "");
}

/* Gives how many lines it left out. */
static size_t add_section(const struct comparison *comparison, enum section section, bool all,
                          struct table *table)
{
    size_t count = 0;
    size_t limit = all ? SIZE_MAX : sections[section].limit;
    for (const struct compared_line *line = comparison->lines;
         line < comparison->lines + comparison->labels.count; line++) {
        const struct compared_cell *cells = &comparison->cells[(line->label - 1) * comparison->run_count];
        bool has_figures = false;
        for (size_t run = 0; run < comparison->run_count; run++)
            has_figures |= cells[run].style != STYLE_NONE;
        if (line->section != section || !has_figures || count++ >= limit)
            continue;
        if (count == 1 && sections[section].title)
            add_title(table, sections[section].title);
        buffer_append_string(&table->cells, sections[section].title ? "  " : "");
        table_elided(table, names_text(&comparison->labels, line->label).bytes, all ? 0 : LABEL_WIDTH - 2);
        for (size_t run = 0; run < comparison->run_count; run++)
            add_cell(table, cells[run]);
    }
    return count > limit ? count - limit : 0;
}

static int compare_lines(const void *left, const void *right)
{
    const struct compared_line *a = left;
    const struct compared_line *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->label > b->label) - (a->label < b->label);
}

static bool has_component(const char *path, struct text component)
{
    for (size_t length = 0; *path; path += length + (path[length] != 0)) {
        length = strcspn(path, "/");
        if (text_equals((struct text){path, length}, component))
            return true;
    }
    return false;
}

/* The last component of a run's path that no other has, as "np4" of "np4/traces.otf2"; or else all of it. */
static struct text distinct_part(char *const *names, size_t count, size_t run)
{
    const char *name = names[run];
    for (size_t end = strlen(name), start = end; start > 0; end = start - (start > 0), start = end) {
        while (start > 0 && name[start - 1] != '/')
            start--;
        struct text part = {name + start, end - start};
        bool is_distinct = part.length > 0;
        for (size_t other = 0; other < count; other++)
            is_distinct &= other == run || !has_component(names[other], part);
        if (is_distinct)
            return part;
    }
    return text_of(name);
}

static void add_run_names(struct table *table, char *const *names, size_t count, size_t width)
{
    table_text(table, "");
    struct buffer name = {0};
    for (size_t run = 0; run < count; run++) {
        struct text part = distinct_part(names, count, run);
        name.length = 0;
        buffer_append(&name, part.bytes, part.length);
        table_elided(table, buffer_string(&name), width);
    }
    table->cells.failed |= name.failed;
    buffer_release(&name);
}

void append_comparison(struct comparison *comparison, char *const *names, bool all, struct buffer *out)
{
    size_t count = comparison->run_count;
    struct table_column *columns = comparison->failed ? NULL : calloc(count + 1, sizeof *columns);
    if (!columns) {
        out->failed = true;
        return;
    }
    for (size_t run = 0; run < count; run++)
        columns[run + 1].numeric = true;
    struct table table = {TABLE_ALIGNED, columns, count + 1, {0}};
    size_t room = count ? (SCREEN_WIDTH - LABEL_WIDTH) / count : 0;
    add_run_names(&table, names, count, all ? 0 : room > NARROWEST_RUN + 2 ? room - 2 : NARROWEST_RUN);

    qsort(comparison->lines, comparison->labels.count, sizeof *comparison->lines, compare_lines);
    struct buffer left_out = {0};
    for (enum section section = 0; section < SECTION_COUNT; section++)
        list_count(&left_out, add_section(comparison, section, all, &table), sections[section].noun);
    table_render(&table, out);
    if (left_out.length)
        buffer_printf(out, "\nLeft out: %s. --all prints them.\n", buffer_string(&left_out));
    out->failed |= left_out.failed;
    buffer_release(&left_out);
    table_release(&table);
    free(columns);
}

void comparison_release(struct comparison *comparison)
{
    names_release(&comparison->labels);
    free(comparison->lines);
    free(comparison->cells);
}
