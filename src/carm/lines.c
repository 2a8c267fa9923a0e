#include "carm/lines.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "base/split.h"

enum { USUAL_LINE = 256, LINE_LIMIT = 64 << 10 };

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

int visit_lines_of(struct input *input, line_visitor *visit, void *context, struct error *error)
{
    int status;
    uint64_t number = 1;
    for (struct text line; (status = next_line(input, &line, error)) > 0; number++) {
        struct text content = text_trim(number == 1 ? text_without_mark(line) : line);
        status = content.length > 0 ? visit(context, content, error) : 0;
        if (status)
            break;
        input_skip(input, line.length);
    }
    return status < 0 ? fail_at(error, "%s:%" PRIu64, input_name(input), number) : 0;
}

int visit_lines(const char *path, struct run *run, line_visitor *visit, void *context, struct error *error)
{
    struct input *input = input_open(path, run, error);
    int status = input ? visit_lines_of(input, visit, context, error) : -1;
    input_close(input);
    return status;
}

bool parse_real(struct text text, double *value)
{
    struct decimal decimal;
    if (!parse_decimal(text, &decimal))
        return false;
    *value = decimal_to_double(decimal);
    return isfinite(*value);
}
