#include "analysis/info.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "analysis/iterations.h"
#include "base/array.h"
#include "base/escape.h"
#include "base/names.h"
#include "base/table.h"
#include "stages/observe.h"

enum { SECOND = 1000000000, SECOND_DECIMALS = 9 };

struct channel_tally {
    uint64_t records;
    uint32_t values;
};

struct summary {
    const struct definitions *definitions;
    int64_t first, last;
    uint64_t kinds[EVENT_KIND_COUNT];
    struct channel_tally *channels;
    size_t channel_capacity;
    struct iterations *iterations;
};

/* The containers of one type and role. */
struct family {
    uint32_t count, first, last;
};

static int count_events(void *context, const struct batch *batch, struct error *error)
{
    struct summary *summary = context;
    if (ARRAY_RESERVE(summary->channels, summary->channel_capacity, summary->definitions->channel_count + 1))
        return fail_memory(error);
    FOR_EACH_EVENT(event, batch)
    {
        event_widen_span(event, &summary->first, &summary->last);
        summary->kinds[event->kind]++;
        summary->channels[event->channel].records++;
        for (size_t i = 0; i < event->field_count; i++)
            summary->channels[event_fields(event)[i].channel].records++;
    }
    iterations_follow(summary->iterations, batch);
    return 0;
}

static void add_seconds(struct buffer *out, const char *title, struct decimal nanoseconds)
{
    char digits[NUMBER_ROOM];
    nanoseconds.exponent -= SECOND_DECIMALS;
    *print_decimal(digits, nanoseconds) = '\0';
    buffer_printf(out, "%-15s%s s\n", title, digits);
}

static void add_times(struct buffer *out, const struct summary *summary)
{
    const struct trace_facts *facts = &summary->definitions->facts;
    int64_t start = summary->first;
    int64_t end = summary->last;
    facts_widen_span(facts, &start, &end);
    if (start > end)
        return;
    if (facts->flags & TRACE_HAS_EPOCH) {
        int64_t epoch = facts->epoch;
        time_t seconds =
            (time_t)(epoch / SECOND + start / SECOND + (epoch % SECOND + start % SECOND) / SECOND);
        struct tm date;
        char text[64];
        if (gmtime_r(&seconds, &date) && strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", &date))
            buffer_printf(out, "%-15s%s\n", "Date:", text);
    }
    struct decimal negated = decimal_multiply((struct decimal){start, 0}, (struct decimal){-1, 0});
    add_seconds(out, "Start:", (struct decimal){start, 0});
    add_seconds(out, "End:", (struct decimal){end, 0});
    add_seconds(out, "Duration:", decimal_add((struct decimal){end, 0}, negated));
}

static void add_summary(struct buffer *out, const struct summary *summary)
{
    const struct definitions *definitions = summary->definitions;
    buffer_printf(out, "%-15s", "Format:");
    escape_terminal(out, text_of(definitions->facts.format));
    buffer_append_string(out, "\n");
    add_times(out, summary);
    uint64_t total = 0;
    for (size_t kind = 0; kind < EVENT_KIND_COUNT; kind++)
        total += summary->kinds[kind];
    buffer_printf(out, "%-15s%" PRIu64, "Events:", total);
    const char *separator = " (";
    for (size_t kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        if (!summary->kinds[kind])
            continue;
        buffer_printf(out, "%s%" PRIu64 " %s", separator, summary->kinds[kind], event_kind_names[kind]);
        separator = ", ";
    }
    buffer_append_string(out, total ? ")\n" : "\n");
    buffer_printf(out, "%-15s%" PRIu32 "\n", "Containers:", definitions->container_count);
    buffer_printf(out, "%-15s%" PRIu32 "\n", "Channels:", definitions->channel_count);
    if (definitions->communicator_count)
        buffer_printf(out, "%-15s%" PRIu32 "\n", "Communicators:", definitions->communicator_count);
}

static void add_table(struct buffer *out, struct table *table, bool has_rows)
{
    if (has_rows) {
        buffer_append_string(out, "\n");
        table_render(table, out);
    }
    table_release(table);
}

static const char *role_of(const struct container *container)
{
    return container->role == ROLE_NONE ? "" : role_names[container->role];
}

static void add_number(struct table *table, int64_t number)
{
    if (number == NO_NUMBER)
        table_text(table, "");
    else
        table_fixed(table, number, 0);
}

static void add_family(struct table *table, const struct family *family, const struct container *containers)
{
    const struct container *first = &containers[family->first];
    table_text(table, first->type);
    table_text(table, role_of(first));
    table_unsigned(table, family->count);
    if (family->first == family->last)
        table_text(table, first->name);
    else
        table_printf(table, "%s%s%s", first->name, family->count == 2 ? ", " : " ... ",
                     containers[family->last].name);
}

static void add_families(struct buffer *out, const struct definitions *definitions)
{
    static const struct table_column columns[] = {
        {"container type", false}, {"role", false}, {"count", true}, {"names", false}};
    const struct container *containers = definitions->containers;
    struct names types = {0};
    struct family *families = calloc((size_t)definitions->container_count + 1, sizeof *families);
    out->failed |= !families;
    for (uint32_t id = 1; families && id <= definitions->container_count; id++) {
        uint32_t type = names_add(&types, containers[id].role, text_of(containers[id].type));
        out->failed |= !type;
        struct family *family = &families[type];
        struct text name = text_of(containers[id].name);
        if (family->count++ == 0)
            family->first = family->last = id;
        if (text_compare_naturally(name, text_of(containers[family->first].name)) < 0)
            family->first = id;
        if (text_compare_naturally(name, text_of(containers[family->last].name)) > 0)
            family->last = id;
    }
    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns));
    for (size_t type = 1; type <= types.count; type++)
        add_family(&table, &families[type], containers);
    add_table(out, &table, types.count > 0);
    names_release(&types);
    free(families);
}

static void add_containers(struct buffer *out, const struct definitions *definitions)
{
    static const struct table_column columns[] = {
        {"container", false}, {"type", false}, {"role", false}, {"number", true}, {"parent", false}};
    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns));
    for (uint32_t id = 1; id <= definitions->container_count; id++) {
        const struct container *container = &definitions->containers[id];
        table_text(&table, container->name);
        table_text(&table, container->type);
        table_text(&table, role_of(container));
        add_number(&table, container->number);
        table_text(&table, definitions->containers[container->parent].name);
    }
    add_table(out, &table, definitions->container_count > 0);
}

static void add_channels(struct buffer *out, const struct summary *summary, bool lists_unused)
{
    static const struct table_column columns[] = {{"channel", false}, {"kind", false},  {"records", true},
                                                  {"values", true},   {"number", true}, {"unit", false}};
    struct table table;
    bool has_rows = false;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns));
    for (uint32_t id = 1; id <= summary->definitions->channel_count; id++) {
        const struct channel *channel = &summary->definitions->channels[id];
        const struct channel_tally *tally = &summary->channels[id];
        if (!tally->records && !lists_unused)
            continue;
        has_rows = true;
        table_text(&table, channel->name);
        table_text(&table, channel_kind_names[channel->kind]);
        table_unsigned(&table, tally->records);
        add_number(&table, tally->values ? tally->values : NO_NUMBER);
        add_number(&table, channel->number);
        table_text(&table, channel->unit);
    }
    add_table(out, &table, has_rows);
}

static void add_values(struct buffer *out, const struct definitions *definitions)
{
    static const struct table_column columns[] = {
        {"value", false}, {"channel", false}, {"number", true}, {"activity", false}};
    struct table table;
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns));
    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        const struct value *value = &definitions->values[id];
        const struct channel *channel = &definitions->channels[value->channel];
        enum activity activity = channel->kind == CHANNEL_STATE ? value->activity : ACTIVITY_UNKNOWN;
        table_text(&table, value->label);
        table_text(&table, channel->name);
        add_number(&table, value->number);
        table_text(&table, activity == ACTIVITY_UNKNOWN ? "" : activity_names[activity]);
    }
    add_table(out, &table, definitions->value_count > 0);
}

static void add_bound(struct buffer *out, const char *option, const char *label, uint64_t number)
{
    struct buffer bound = {0};
    buffer_printf(&bound, "%s#%" PRIu64, label, number);
    buffer_printf(out, " %s ", option);
    escape_shell(out, buffer_text(&bound));
    out->failed |= bound.failed;
    buffer_release(&bound);
}

static void add_iterations(struct buffer *out, const struct summary *summary,
                           const struct info_options *options)
{
    struct marker marker = iterations_find(summary->iterations);
    if (!marker.value)
        return;
    const char *label = summary->definitions->values[marker.value].label;
    buffer_printf(out, "\n%-15s%" PRIu64 ", marked by ", "Iterations:", marker.exits / marker.period);
    if (marker.period > 1)
        buffer_printf(out, "every %u exits of ", marker.period);
    escape_terminal(out, text_of(label));
    buffer_append_string(out, "\n");
    add_seconds(out, "Median length:", (struct decimal){marker.duration, 0});
    if (!options->before_bounds)
        return;
    buffer_printf(out, "Two typical ones:\n  %s", options->before_bounds);
    add_bound(out, "--after", label, marker.typical);
    add_bound(out, "--until", label, marker.typical + 2 * (uint64_t)marker.period);
    buffer_printf(out, " %s\n", options->after_bounds);
}

static int describe(struct summary *summary, const struct info_options *options, struct buffer *out,
                    struct error *error)
{
    const struct definitions *definitions = summary->definitions;
    if (ARRAY_RESERVE(summary->channels, summary->channel_capacity, definitions->channel_count + 1))
        return fail_memory(error);
    for (uint32_t id = 1; id <= definitions->value_count; id++)
        summary->channels[definitions->values[id].channel].values++;

    add_summary(out, summary);
    if (options->lists_all)
        add_containers(out, definitions);
    else
        add_families(out, definitions);
    add_channels(out, summary, options->lists_all);
    if (options->lists_all)
        add_values(out, definitions);
    add_iterations(out, summary, options);
    return out->failed ? fail_memory(error) : 0;
}

int describe_trace(struct source *source, const struct info_options *options, struct buffer *out,
                   struct error *error)
{
    if (!source)
        return -1;
    struct summary summary = {.definitions = source->definitions, .first = INT64_MAX, .last = INT64_MIN};
    summary.iterations = iterations_create(source, error);
    bool failed = !summary.iterations || consume_events(source, count_events, &summary, error) ||
                  describe(&summary, options, out, error);
    iterations_destroy(summary.iterations);
    free(summary.channels);
    source_destroy(source);
    return failed ? -1 : 0;
}
