/* benchmarks.jsonl: one measurement a line, of one level or one operation, as a total over all
 * threads. Runs are appended, so the latest of each kind counts. */
#include "carm/roofs/roof_file.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/array.h"
#include "base/number.h"
#include "tdl/values/json_document.h"

enum operation { OPERATION_FMA, OPERATION_ADD, OPERATION_OTHER, OPERATION_COUNT };

/* Everything measured for one configuration: levels for one ratio, or else operations. */
struct group {
    struct roof roof;
    bool of_memory;
    double figures[LEVEL_COUNT];
    const char *dates[LEVEL_COUNT];
};

struct reader {
    const struct roof_file *file;
    struct group *groups;
    size_t count, capacity;
};

/* One line, with the strings that have been read from it. */
struct record {
    struct json_document json;
    struct arena strings;
};

static const char *optional_string(struct record *record, const char *key, const char *otherwise)
{
    const struct json_node *node = json_document_find(&record->json, text_of(key));
    if (!node || node->token != JSON_STRING)
        return otherwise;
    struct buffer text = {0};
    json_unescape(node->text, &text);
    const char *string = arena_copy(&record->strings, buffer_text(&text));
    buffer_release(&text);
    return string ? string : otherwise;
}

static bool optional_number(const struct record *record, const char *key, double *number)
{
    const struct json_node *node = json_document_find(&record->json, text_of(key));
    struct decimal decimal;
    bool found = node && node->token == JSON_NUMBER && parse_decimal(node->text, &decimal);
    *number = found ? decimal_to_double(decimal) : 0;
    return found && isfinite(*number);
}

static const char *required_string(struct record *record, const char *key, struct error *error)
{
    const char *string = optional_string(record, key, NULL);
    if (!string)
        fail(error, "\"%s\" is missing, or is not a string", key);
    return string;
}

static int read_number(struct record *record, const char *key, double least, double *number,
                       struct error *error)
{
    if (!optional_number(record, key, number) || *number < least)
        return fail(error, "\"%s\" is missing, or is not a number of at least %g", key, least);
    return 0;
}

static int read_configuration(struct reader *reader, struct record *record, struct roof *roof,
                              struct error *error)
{
    struct arena *arena = &reader->file->roofs->arena;
    const char *isa = required_string(record, "isa", error);
    const char *type = isa ? required_string(record, "data_type", error) : NULL;
    double threads;

    if (!type || read_number(record, "num_threads", 1, &threads, error))
        return -1;
    if (threads > ROOF_COUNT_LIMIT || threads != floor(threads))
        return fail(error, "\"num_threads\" cannot be %g", threads);
    roof->threads = (unsigned)threads;
    optional_number(record, "actual_frequency_hz", &roof->frequency);
    if (roof_date(roof, arena, text_of(optional_string(record, "timestamp", "")), error))
        return -1;
    return roof_name(roof, arena, text_of(optional_string(record, "machine", "unnamed")), text_of(isa),
                     text_of(type), error);
}

static struct group *find_group(struct reader *reader, const struct roof *roof, bool of_memory)
{
    for (size_t i = reader->count; i-- > 0;) {
        struct group *group = &reader->groups[i];
        if (group->of_memory == of_memory && roofs_are_same(&group->roof, roof))
            return group;
    }
    if (ARRAY_RESERVE(reader->groups, reader->capacity, reader->count + 1))
        return NULL;
    reader->groups[reader->count] = (struct group){.roof = *roof, .of_memory = of_memory};
    return &reader->groups[reader->count++];
}

static int record_figure(struct reader *reader, const struct roof *roof, bool of_memory, unsigned index,
                         double total, struct error *error)
{
    struct group *group = find_group(reader, roof, of_memory);
    if (!group)
        return fail_memory(error);
    if (group->dates[index] && strcmp(roof->date, group->dates[index]) <= 0)
        return 0;
    group->figures[index] = total / roof->threads;
    group->dates[index] = roof->date;
    if (strcmp(roof->date, group->roof.date) > 0)
        group->roof.date = roof->date;
    return 0;
}

static int read_memory(struct reader *reader, struct record *record, struct error *error)
{
    struct roof roof = {0};
    double bandwidth;

    const char *name = required_string(record, "cache_level", error);
    if (!name)
        return -1;
    /* A sweep over sizes names its steps. */
    if (strcmp(optional_string(record, "memory_level_name", name), name) != 0)
        return 0;

    if (read_configuration(reader, record, &roof, error))
        return -1;
    const char *ratio = optional_string(record, "load_store_ratio", NULL);
    if (ratio && !parse_ratio(text_of(ratio), &roof.loads, &roof.stores))
        return fail(error, "\"load_store_ratio\" should be like \"2:1\"");
    if (read_number(record, "bandwidth_gbps", 0, &bandwidth, error))
        return -1;

    for (enum level level = 0; level < LEVEL_COUNT; level++)
        if (strcasecmp(name, level_names[level]) == 0)
            return record_figure(reader, &roof, true, level, bandwidth, error);
    report_count(reader->file->run->report, FINDING_LEFT_OUT,
                 "bandwidths of other levels than L1, L2, L3 and DRAM are left out", 1, "%s",
                 reader->file->path);
    return 0;
}

static int read_arithmetic(struct reader *reader, struct record *record, struct error *error)
{
    struct roof roof = {0};
    double performance;

    const char *name = required_string(record, "operation", error);
    if (!name || read_configuration(reader, record, &roof, error) ||
        read_number(record, "performance_gops", 0, &performance, error))
        return -1;
    if (strcasecmp(name, "fma") == 0)
        return record_figure(reader, &roof, false, OPERATION_FMA, performance, error);
    if (strcasecmp(name, "add") == 0)
        return record_figure(reader, &roof, false, OPERATION_ADD, performance, error);
    if (strcasecmp(name, "mul") == 0)
        return record_figure(reader, &roof, false, OPERATION_OTHER, performance, error);
    return 0;
}

static int read_record(struct reader *reader, struct record *record, struct error *error)
{
    const char *type = required_string(record, "type", error);
    if (!type)
        return -1;
    if (strcmp(type, "memory") == 0)
        return read_memory(reader, record, error);
    return strcmp(type, "arithmetic") == 0 ? read_arithmetic(reader, record, error) : 0;
}

static int read_json_line(void *reader, struct text line, struct error *error)
{
    struct record record = {0};
    uint64_t ignored = 0;
    int status = json_document_read(&record.json, line, &ignored, error)
                     ? fail_at(error, "not one JSON object")
                     : read_record(reader, &record, error);
    json_document_release(&record.json);
    arena_release(&record.strings);
    return status;
}

/* The operations measured at the same frequency, or failing that the latest. */
static const struct group *find_arithmetic(const struct reader *reader, const struct roof *roof)
{
    const struct group *latest = NULL;

    for (size_t i = 0; i < reader->count; i++) {
        const struct group *group = &reader->groups[i];
        if (group->of_memory || !roofs_are_alike(&group->roof, roof))
            continue;
        if (group->roof.frequency == roof->frequency)
            return group;
        if (!latest || strcmp(group->roof.date, latest->roof.date) > 0)
            latest = group;
    }
    return latest;
}

static bool has_memory(const struct reader *reader, const struct roof *roof)
{
    for (size_t i = 0; i < reader->count; i++)
        if (reader->groups[i].of_memory && roofs_are_alike(&reader->groups[i].roof, roof))
            return true;
    return false;
}

static int join_groups(const struct reader *reader, struct error *error)
{
    for (size_t i = 0; i < reader->count; i++) {
        const struct group *group = &reader->groups[i];
        struct roof roof = group->roof;
        if (group->of_memory)
            memcpy(roof.bandwidth, group->figures, sizeof roof.bandwidth);
        else if (has_memory(reader, &roof))
            continue;

        const struct group *arithmetic = find_arithmetic(reader, &roof);
        if (arithmetic) {
            const double *operations = arithmetic->figures;
            roof.peak = fmax(operations[OPERATION_FMA], operations[OPERATION_ADD]);
            roof.lower_peak = fmin(operations[OPERATION_FMA], operations[OPERATION_ADD]);
            if (roof.peak <= 0)
                roof.peak = operations[OPERATION_OTHER];
        }
        if (roofs_put(reader->file->roofs, &roof, error))
            return fail_at(error, "%s", reader->file->path);
    }
    return 0;
}

int roof_jsonl_read(const struct roof_file *file, struct error *error)
{
    struct reader reader = {.file = file};
    int status = roof_file_each_line(file, read_json_line, &reader, error);
    if (!status)
        status = join_groups(&reader, error);
    free(reader.groups);
    return status;
}

static void write_common(const struct roof *roof, const char *type, struct output *output)
{
    output_printf(output, "{\"type\": \"%s\", \"machine\": \"%s\", \"timestamp\": \"%s\", ", type,
                  roof->machine, roof->date);
    output_printf(output, "\"isa\": \"%s%s\", \"data_type\": \"%s\", \"num_threads\": %u, ",
                  roof->isa == ISA_SCALAR ? "" : "x86_", roof->isa_name,
                  roof->precision == PRECISION_SINGLE ? "f32" : "f64", roof->threads);
}

static void write_peak(const struct roof *roof, const char *operation, double peak, struct output *output)
{
    write_common(roof, "arithmetic", output);
    output_printf(output, "\"operation\": \"%s\", \"performance_gops\": %.4f}\n", operation,
                  peak * roof->threads);
}

void roof_jsonl_write(const struct roofs *roofs, struct output *output)
{
    for (const struct roof *roof = roofs->items; roof < roofs->items + roofs->count; roof++) {
        if (roof == roofs->items || !roofs_are_alike(roof, roof - 1)) {
            write_peak(roof, "add", roof->lower_peak, output);
            write_peak(roof, "fma", roof->peak, output);
        }
        for (enum level level = 0; level < LEVEL_COUNT; level++) {
            if (roof->bandwidth[level] <= 0)
                continue;
            write_common(roof, "memory", output);
            output_printf(
                output,
                "\"cache_level\": \"%s\", \"load_store_ratio\": \"%u:%u\", \"bandwidth_gbps\": %.4f}\n",
                level_names[level], roof->loads, roof->stores, roof->bandwidth[level] * roof->threads);
        }
    }
}
