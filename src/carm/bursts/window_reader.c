#include "carm/bursts/window_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/map.h"
#include "base/number.h"
#include "base/split.h"
#include "carm/bursts/semantic.h"
#include "carm/bursts/window_legend.h"
#include "carm/lines.h"
#include "io/path.h"

enum { CELL_THREAD, CELL_BEGIN, CELL_DURATION, CELL_VALUE, CELL_COUNT };
enum { FIELDS_BEFORE_PATH = 3, FIELDS_AFTER_MODE = 2 };
enum { MICROSECONDS = 1 };

/* Each is a thousand times the one before. */
static const char *const unit_names[] = {"Nanoseconds", "Microseconds", "Milliseconds", "Seconds"};

struct window_reader {
    const char *path;
    struct analysis *analysis;
    struct buckets *spans;
    struct window_legend legend;
    bool has_legend;
    int unit;
    double extent; /* in the file's unit; only of a file with no header */

    struct csv_row row;
    struct text cells[CELL_COUNT]; /* of the current line */
    char cell_bytes[CELL_COUNT][NUMBER_CELL_LIMIT];

    struct map row_of_thread;
    int64_t *last_begins; /* by row */
    uint64_t taken, foreign;
};

/* Gives 1, 0 if the line has other cells than a window's, or -1. */
static int split_window_line(struct window_reader *reader, struct text line, struct error *error)
{
    const struct csv_row *row = &reader->row;
    if (csv_row_split(&reader->row, line, "\t;, ", error))
        return -1;
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++) {
        /* Tabs may be repeated to align the columns. */
        if (row->cells[i].length == 0 && row->separator[0] == '\t')
            continue;
        if (count == CELL_COUNT)
            return 0;
        reader->cells[count] = with_decimal_point(row->cells[i], reader->cell_bytes[count]);
        if (reader->cells[count++].length == 0)
            return 0;
    }
    return count == CELL_COUNT;
}

/* The path in a header may hold colons, so the fields after it are taken from the end. */
static struct text take_last_field(struct text *rest)
{
    size_t begin = rest->length;
    while (begin > 0 && rest->bytes[begin - 1] != ':')
        begin--;
    struct text field = {rest->bytes + begin, rest->length - begin};
    rest->length = begin > 0 ? begin - 1 : 0;
    return text_trim(field);
}

int find_window_unit(struct text name)
{
    if (name.length == 0 || text_equals_any_case(name, text_of("Unknown")))
        return MICROSECONDS;
    for (int unit = 0; unit < (int)COUNT_OF(unit_names); unit++) {
        if (text_equals_any_case(name, text_of(unit_names[unit])))
            return unit;
    }
    return NO_UNIT;
}

static bool is_header(struct text line)
{
    return line.bytes[0] == '#' && text_find(line, text_of(":CSV:")) >= 0;
}

static int load_legend(struct window_reader *reader, struct error *error)
{
    struct analysis *analysis = reader->analysis;
    char *path = path_with_suffix(reader->path, ".legend.csv");
    if (!path)
        return fail_memory(error);

    int status = 0;
    reader->has_legend = access(path, F_OK) == 0;
    if (reader->has_legend)
        status = window_legend_load(&reader->legend, path, &analysis->window_labels, analysis->run, error);
    else
        report_note(analysis->run->report,
                    "there is no legend %s, so the window's values stand for their labels", path);
    free(path);
    return status;
}

static int read_window_header(struct window_reader *reader, struct text line, struct error *error)
{
    for (int i = 0; i < FIELDS_BEFORE_PATH; i++)
        text_take_until(&line, ':');
    for (int i = 0; i < FIELDS_AFTER_MODE; i++)
        take_last_field(&line);
    struct text mode = take_last_field(&line);
    struct text unit = take_last_field(&line);
    if (!text_starts_with(mode, text_of("window_in_")))
        return fail(error, "expected #DATE:CSV:RUNAPP:TRACE:UNIT:MODE:MINIMUM:MAXIMUM");
    reader->unit = find_window_unit(unit);
    if (reader->unit == NO_UNIT)
        return fail(error, "the unit is '%.*s', not Nanoseconds, Microseconds, Milliseconds or Seconds",
                    TEXT_ARGUMENTS(unit));

    struct analysis *analysis = reader->analysis;
    analysis->window_mode = text_is(mode, "window_in_code_mode") ? WINDOW_CODES : WINDOW_GRADIENT;
    if (line.length >= 2 && line.bytes[0] == '"')
        line = (struct text){line.bytes + 1, line.length - 2};
    analysis->window_trace = arena_copy(&analysis->arena, line);
    return analysis->window_trace ? 0 : fail_memory(error);
}

/* The first pass finds the unit and the mode. With a header it has nothing more to do. */
static int survey_line(void *context, struct text line, struct error *error)
{
    struct window_reader *reader = context;
    if (reader->unit != NO_UNIT)
        return STOP_VISITING;
    if (line.bytes[0] == '#')
        return is_header(line) ? read_window_header(reader, line, error) : 0;

    int status = split_window_line(reader, line, error);
    if (status <= 0)
        return status < 0 ? -1 : STOP_VISITING;
    double begin;
    double duration;
    if (parse_real(reader->cells[CELL_BEGIN], &begin) &&
        parse_real(reader->cells[CELL_DURATION], &duration) && begin + duration > reader->extent)
        reader->extent = begin + duration;
    return 0;
}

/* paramedir writes no header. The unit is then the largest in which the window fits the trace. */
static void assume_unit(struct window_reader *reader)
{
    double room = (double)reader->analysis->end * 2;
    reader->unit = 0;
    while (reader->unit + 1 < (int)COUNT_OF(unit_names) &&
           reader->extent * (double)powers_of_ten[3 * (size_t)(reader->unit + 1)] <= room)
        reader->unit++;
    reader->analysis->window_mode = WINDOW_CODES;
    report_note(reader->analysis->run->report, "%s has no header: its times are assumed to be in %s",
                reader->path, unit_names[reader->unit]);
}

static bool parse_thread(struct text text, uint64_t parts[3])
{
    if (text_starts_with(text, text_of("THREAD ")))
        text_take_until(&text, ' ');
    for (int i = 0; i < 3; i++) {
        if (!parse_unsigned(text_take_until(&text, '.'), &parts[i]) || parts[i] > UINT32_MAX)
            return false;
    }
    return text.length == 0;
}

/* Half of what the last digit of a time is worth. */
static int64_t slack_of(struct text time, int scale)
{
    ptrdiff_t point = text_find(time, text_of("."));
    ptrdiff_t power = scale - (point < 0 ? 0 : (ptrdiff_t)time.length - point - 1);
    return power > 0 ? (int64_t)powers_of_ten[power] / 2 : 0;
}

static int parse_time(struct text text, int scale, int64_t *time, struct error *error)
{
    if (parse_scaled(text, scale, time) && *time >= 0 && *time < INT64_MAX / 2)
        return 0;
    return fail(error, "'%.*s' is not a time", TEXT_ARGUMENTS(text));
}

static int add_span(struct window_reader *reader, uint32_t row, const struct span *span, struct error *error)
{
    if (span->begin < reader->last_begins[row])
        return fail(error,
                    "it starts before the thread's previous line; each thread must be in order of time");
    reader->last_begins[row] = span->begin;
    reader->taken++;

    char *room = buckets_room(reader->spans, row, sizeof *span, error);
    if (!room)
        return -1;
    memcpy(room, span, sizeof *span);
    buckets_commit(reader->spans, row, room + sizeof *span);
    return 0;
}

static int read_span_line(void *context, struct text line, struct error *error)
{
    struct window_reader *reader = context;
    if (line.bytes[0] == '#')
        return 0;
    struct span span = {0};
    int status = split_window_line(reader, line, error);
    if (status <= 0)
        return status < 0 ? -1 : fail(error, "expected a thread, a start, a duration and a value");

    int scale = 3 * reader->unit;
    struct text begin = reader->cells[CELL_BEGIN];
    struct text value = reader->cells[CELL_VALUE];
    int64_t duration;
    if (parse_time(begin, scale, &span.begin, error) ||
        parse_time(reader->cells[CELL_DURATION], scale, &duration, error))
        return -1;
    if (!parse_real(value, &span.value))
        return fail(error, "'%.*s' is not a number", TEXT_ARGUMENTS(value));
    span.end = span.begin + duration;
    span.slack = slack_of(begin, scale);

    uint64_t parts[3];
    struct text thread = reader->cells[CELL_THREAD];
    if (!parse_thread(thread, parts))
        return fail(error, "'%.*s' is not a thread such as 1.2.1; export a window of thread level",
                    TEXT_ARGUMENTS(thread));
    const uint64_t *row = map_find(&reader->row_of_thread, parts[0] << 32 | parts[1], parts[2]);
    if (!row) {
        reader->foreign++;
        return 0;
    }

    if (reader->has_legend) {
        span.label = window_legend_find(&reader->legend, span.value);
    } else if (reader->analysis->window_mode == WINDOW_CODES && span.value != 0) {
        span.label = labels_add_number(&reader->analysis->window_labels, span.value);
        if (!span.label)
            return fail_memory(error);
    }

    return add_span(reader, (uint32_t)*row, &span, error);
}

static int read_both_passes(struct window_reader *reader, struct input *input, struct error *error)
{
    struct run *run = reader->analysis->run;
    uint64_t size;

    const struct analysis *analysis = reader->analysis;
    reader->last_begins = calloc((size_t)analysis->row_count + 1, sizeof *reader->last_begins);
    if (!reader->last_begins)
        return fail_memory(error);
    for (uint32_t i = 0; i < analysis->row_count; i++) {
        const struct analysis_row *row = &analysis->rows[i];
        uint64_t *index =
            map_insert(&reader->row_of_thread, (uint64_t)row->application << 32 | row->task, row->thread);
        if (!index)
            return fail_memory(error);
        *index = i;
    }
    if (input_make_seekable(input, &size, error) ||
        visit_lines(input, survey_line, reader, NULL, NULL, error))
        return -1;

    if (reader->unit == NO_UNIT)
        assume_unit(reader);
    if (reader->analysis->window_mode == WINDOW_CODES && load_legend(reader, error))
        return -1;
    if (input_seek(input, 0, error) || visit_lines(input, read_span_line, reader, NULL, NULL, error))
        return -1;

    if (reader->taken == 0)
        return fail(error, "%s: the window has no line for any thread of the trace", reader->path);
    report_count(run->report, FINDING_LEFT_OUT, "lines of the window name a thread that the trace lacks",
                 reader->foreign, NULL);
    return 0;
}

int read_window(const char *path, struct analysis *analysis, struct buckets *spans, struct error *error)
{
    struct window_reader reader = {.path = path, .analysis = analysis, .spans = spans, .unit = NO_UNIT};
    struct input *input = input_open(path, analysis->run, error);
    int status = input ? read_both_passes(&reader, input, error) : -1;
    input_close(input);
    window_legend_release(&reader.legend);
    csv_row_release(&reader.row);
    map_release(&reader.row_of_thread);
    free(reader.last_begins);
    return status;
}
