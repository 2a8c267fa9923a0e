#include "carm/export/windows.h"

#include <stdlib.h>

#include "base/date.h"
#include "base/escape.h"
#include "base/number.h"
#include "carm/export/render.h"
#include "io/path.h"

/* All of a row but its value: the thread and two times of up to 19 digits. Copying a fixed size is
 * faster than copying the true one, and most prefixes are short. */
enum { SHORT_PREFIX = 48, LONG_PREFIX = 96, LINE_ROOM = LONG_PREFIX + NUMBER_ROOM };

struct prefix {
    char bytes[LINE_ROOM];
    size_t name_length, length;
};

static char *print_time(char *out, int64_t time)
{
    static const char decimals[] = {'.', '0', '0', '\t'};
    out = print_unsigned(out, (uint64_t)time);
    memcpy(out, decimals, sizeof decimals);
    return out + sizeof decimals;
}

static char *print_code(char *out, double code)
{
    static const char decimals[] = {'.', '0', '0'};
    *out = (char)('0' + (int)code);
    memcpy(out + 1, decimals, sizeof decimals);
    return out + 1 + sizeof decimals;
}

/* The six decimals come as one word of eight digits, whose first two make room for "N.". */
static ALWAYS_INLINE char *print_real(char *out, double value)
{
    static const char zero[] = {'0', '.', '0', '0', '0', '0', '0', '0'};
    if (value == 0)
        return (char *)memcpy(out, zero, sizeof zero) + sizeof zero;
    uint64_t millionths = (uint64_t)metric_millionths(value);
    if (millionths >= 10000000)
        out = print_unsigned(out, millionths / 10000000);
    uint64_t digits = digits_split((uint32_t)(millionths % 10000000)) | IN_EVERY_BYTE('0');
    store_little(out, (digits & ~UINT64_C(0xffff)) | '.' << 8 | (digits >> 8 & 0xff), 8);
    return out + 8;
}

static void append_line(struct buffer *buffer, const struct prefix *prefix, enum metric metric, double value)
{
    char *out = buffer_room(buffer, LINE_ROOM);
    if (UNLIKELY(!out))
        return;
    if (LIKELY(prefix->length <= SHORT_PREFIX))
        memcpy(out, prefix->bytes, SHORT_PREFIX);
    else
        memcpy(out, prefix->bytes, LONG_PREFIX);
    out += prefix->length;
    out = metric_infos[metric].legend ? print_code(out, value) : print_real(out, value);
    *out++ = '\n';
    buffer->length = (size_t)(out - buffer->bytes);
}

static void format_lines(const struct rendering *rendering, uint32_t row, struct text records,
                         struct buffer *buffers)
{
    const struct analysis *analysis = rendering->analysis;
    struct prefix prefix = {0};
    prefix.name_length = (size_t)(print_row_name(prefix.bytes, &analysis->rows[row]) - prefix.bytes);
    prefix.bytes[prefix.name_length++] = '\t';

    struct stored_burst stored;
    double values[METRIC_COUNT];
    while (records.length > 0) {
        store_unpack(analysis->store, row, &records, &stored);
        const struct burst *burst = &stored.burst;
        char *end = print_time(print_time(prefix.bytes + prefix.name_length, burst->start), burst->duration);
        prefix.length = (size_t)(end - prefix.bytes);
        metrics_of(burst, rendering->roofline, rendering->mask, values);
        for (int metric = 0; metric < METRIC_COUNT; metric++) {
            if (rendering->outputs[metric])
                append_line(&buffers[metric], &prefix, (enum metric)metric, values[metric]);
        }
    }
}

int window_header_start(const char *trace, struct buffer *out, struct error *error)
{
    struct tm date;
    if (date_of_output(&date, error))
        return -1;
    buffer_printf(out, "#%04d%02d%02d%02d%02d%02d:CSV:RUNAPP:", date.tm_year + 1900, date.tm_mon + 1,
                  date.tm_mday, date.tm_hour, date.tm_min, date.tm_sec);

    /* Paraver splits the header at colons, except between quotes, and has no way to escape a quote. */
    const char *quote = strchr(trace, ':') ? "\"" : "";
    buffer_append_string(out, quote);
    size_t first = out->length;
    escape_label(out, text_of(trace));
    for (size_t i = first; i < out->length; i++) {
        if (out->bytes[i] == '"')
            out->bytes[i] = '\'';
    }
    buffer_append_string(out, quote);

    buffer_append_string(out, ":Nanoseconds:");
    return out->failed ? fail_memory(error) : 0;
}

struct window_set {
    const struct window_options *options;
    struct outputs *outputs;
    struct window_files *files;
    struct rendering rendering;
    struct buffer header_start;
};

static const char *path_of(struct window_set *set, const struct metric_info *info, bool legend)
{
    const char *folder = set->options->folder ? set->options->folder : "";
    const char *slash = !*folder || text_ends_with(text_of(folder), text_of("/")) ? "" : "/";
    return arena_printf(&set->files->arena, "%s%s%s%s.csv", folder, slash, info->stem,
                        legend ? ".legend" : "");
}

/* An earlier export's window for a level that this roof lacks would pass for one of this set. */
static int drop_window(struct window_set *set, enum metric metric, struct error *error)
{
    const char *path = path_of(set, &metric_infos[metric], false);
    return path ? outputs_remove(set->outputs, path, error) : fail_memory(error);
}

static struct output *add_file(struct window_set *set, const struct metric_info *info, bool legend,
                               struct error *error)
{
    struct window_files *files = set->files;
    const char *path = path_of(set, info, legend);
    if (!path) {
        fail_memory(error);
        return NULL;
    }
    files->items[files->count++] = (struct window_file){path, legend};
    return outputs_add(set->outputs, path, error);
}

static int begin_window(struct window_set *set, enum metric metric, struct error *error)
{
    const struct metric_info *info = &metric_infos[metric];
    struct output *window = add_file(set, info, false, error);
    if (!window)
        return -1;
    set->rendering.outputs[metric] = window;

    struct range range = metric_range(set->rendering.analysis, metric, set->options->mask);
    char numbers[2 * NUMBER_ROOM];
    char *end = print_real(numbers, range.lowest);
    *end++ = ':';
    end = print_real(end, range.highest);
    output_printf(window, "%.*s%s:%.*s\n", TEXT_ARGUMENTS(buffer_text(&set->header_start)),
                  info->legend ? "window_in_code_mode" : "window_in_null_gradient_mode", (int)(end - numbers),
                  numbers);

    if (!info->legend)
        return 0;

    struct output *legend = add_file(set, info, true, error);
    if (!legend)
        return -1;
    for (unsigned code = 1; code <= info->code_count; code++) {
        const struct legend_entry *entry = &info->legend[code];
        output_printf(legend, "%u \"%s\" %d,%d,%d\n", code, entry->label, entry->colour >> 16,
                      entry->colour >> 8 & 0xff, entry->colour & 0xff);
    }
    output_close(legend);
    return output_check(legend, error);
}

int write_windows(const struct analysis *analysis, const struct window_options *options,
                  struct outputs *outputs, struct window_files *files, struct error *error)
{
    struct roofline roofline;
    struct window_set set = {
        .options = options,
        .outputs = outputs,
        .files = files,
        .rendering =
            {
                .analysis = analysis,
                .format = format_lines,
                .roofline = roofline_init(&roofline, options->roof),
                .mask = options->mask,
            },
    };
    unsigned metrics = options->metrics & metrics_available(options->roof);
    int status = window_header_start(options->trace, &set.header_start, error);
    for (int metric = 0; status == 0 && metric < METRIC_COUNT; metric++) {
        if (metrics >> metric & 1)
            status = begin_window(&set, (enum metric)metric, error);
        else if (options->roof && options->metrics >> metric & 1)
            status = drop_window(&set, (enum metric)metric, error);
    }
    if (status == 0)
        status = render(&set.rendering, error);
    buffer_release(&set.header_start);
    return status;
}

void window_files_release(struct window_files *files)
{
    arena_release(&files->arena);
    *files = (struct window_files){0};
}
