#include "carm/lines.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/split.h"
#include "tdl/sources/text/lines.h"

enum { USUAL_LINE = 256, LINE_LIMIT = 64 << 10 };

struct csv_splitter {
    struct notation notation;
    struct scratch scratch;
};

/* Gives 1, 0 at the end or -1. */
static int next_line(struct input *input, struct text *line, struct error *error)
{
    for (size_t size = USUAL_LINE; size <= LINE_LIMIT; size *= 2) {
        if (input_peek(input, size, line, error))
            return -1;
        const char *newline = memchr(line->bytes, '\n', line->length);
        if (newline)
            line->length = (size_t)(newline - line->bytes) + 1;
        if (newline || line->length < size)
            return line->length > 0;
    }
    return fail(error, "the line is longer than %d bytes", LINE_LIMIT);
}

int visit_lines(struct input *input, line_visitor *visit, void *context, struct report *report,
                const char *malformed, struct error *error)
{
    int status;
    uint64_t number = 1;
    for (struct text line; (status = next_line(input, &line, error)) > 0; number++) {
        struct text content = text_trim(number == 1 ? text_without_mark(line) : line);
        status = content.length > 0 ? visit(context, content, error) : 0;
        if (status < 0 && malformed)
            report_count(report, FINDING_LEFT_OUT, malformed, 1, "%s:%" PRIu64 ": %s", input_name(input),
                         number, error->text);
        else if (status)
            break;
        input_skip(input, line.length);
    }
    return status < 0 ? fail_at(error, "%s:%" PRIu64, input_name(input), number) : 0;
}

int csv_row_split(struct csv_row *row, struct text line, const char *separators, struct error *error)
{
    static const struct source_syntax quoted_cells = {.quote = "\""};
    if (!row->splitter)
        row->splitter = calloc(1, sizeof *row->splitter);
    struct csv_splitter *splitter = row->splitter;
    if (!splitter)
        return fail_memory(error);
    while (separators[1] && !memchr(line.bytes, *separators, line.length))
        separators++;
    if (row->separator[0] != *separators) {
        row->separator[0] = *separators;
        notation_init(&splitter->notation, &quoted_cells, *separators == ' ' ? NULL : row->separator, NULL);
    }
    scratch_rewind(&splitter->scratch, 0);
    char *padded = scratch_take(&splitter->scratch, line.length + LINE_PADDING);
    if (!padded)
        return fail_memory(error);
    memcpy(padded, line.bytes, line.length);
    memset(padded + line.length, '\n', LINE_PADDING);

    struct cell_cursor cursor = {padded, padded + line.length};
    for (row->count = 0; cursor.at < cursor.end && row->count < CSV_CELL_LIMIT; row->count++) {
        enum cell_found found =
            lines_next_cell(&splitter->notation, &cursor, &splitter->scratch, &row->cells[row->count]);
        if (found == CELL_NO_MEMORY)
            return fail_memory(error);
        if (found == CELL_NONE)
            break;
    }
    return 0;
}

ptrdiff_t csv_row_find(const struct csv_row *row, const char *title)
{
    for (size_t i = 0; i < row->count; i++) {
        if (text_equals_any_case(row->cells[i], text_of(title)))
            return (ptrdiff_t)i;
    }
    return -1;
}

void csv_row_release(struct csv_row *row)
{
    if (row->splitter)
        scratch_release(&row->splitter->scratch);
    free(row->splitter);
}

bool parse_real(struct text text, double *value)
{
    struct decimal decimal;
    if (!parse_decimal(text, &decimal))
        return false;
    *value = decimal_to_double(decimal);
    return isfinite(*value);
}

struct text with_decimal_point(struct text cell, char room[NUMBER_CELL_LIMIT])
{
    size_t length = cell.length <= NUMBER_CELL_LIMIT ? cell.length : 0;
    for (size_t i = 0; i < length; i++)
        room[i] = (char)(cell.bytes[i] == ',' ? '.' : cell.bytes[i]);
    return (struct text){room, length};
}
