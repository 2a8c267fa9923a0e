#include "carm/bursts/window_legend.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "base/split.h"
#include "carm/lines.h"

struct legend_range {
    double low, high;
    uint32_t label;
    size_t position;
};

static struct text text_between(const char *begin, const char *end)
{
    return text_trim((struct text){begin, (size_t)(end - begin)});
}

/* A dash that follows a digit separates the bounds; any other is a sign. */
static bool parse_bounds(struct text text, struct legend_range *range)
{
    const char *end = text.bytes + text.length;
    for (const char *dash = text.bytes + 1; dash < end; dash++) {
        if (*dash == '-' && (is_digit(dash[-1]) || dash[-1] == ' '))
            return parse_real(text_between(text.bytes, dash), &range->low) &&
                   parse_real(text_between(dash + 1, end), &range->high);
    }
    return parse_real(text, &range->low) && parse_real(text, &range->high);
}

/* Some versions of the CARM tool put a comma after the label. */
static bool parse_colour(struct text text, int32_t *colour)
{
    if (text_starts_with(text, text_of(",")))
        text_take_until(&text, ',');
    *colour = 0;
    for (int part = 0; part < 3; part++) {
        uint64_t level;
        if (!parse_unsigned(text_trim(text_take_until(&text, ',')), &level) || level > 255)
            return false;
        *colour = *colour << 8 | (int32_t)level;
    }
    return text.length == 0;
}

static int read_legend_line(void *context, struct text line, struct error *error)
{
    struct window_legend *legend = context;
    const char *end = line.bytes + line.length;
    const char *open = memchr(line.bytes, '"', line.length);
    const char *close = end - 1;
    while (open && *close != '"')
        close--;

    struct legend_range range = {.position = legend->count};
    int32_t colour;
    if (!open || close == open || !parse_bounds(text_between(line.bytes, open), &range) ||
        !parse_colour(text_between(close + 1, end), &colour))
        return fail(error, "expected VALUE \"LABEL\" R,G,B or LOW-HIGH \"LABEL\" R,G,B");

    range.label = labels_add(legend->labels, text_between(open + 1, close), colour);
    if (!range.label || ARRAY_RESERVE(legend->ranges, legend->capacity, legend->count + 1))
        return fail_memory(error);
    legend->ranges[legend->count++] = range;
    return 0;
}

static int compare_ranges(const void *left, const void *right)
{
    const struct legend_range *a = left;
    const struct legend_range *b = right;
    if (a->low != b->low)
        return a->low < b->low ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

int window_legend_load(struct window_legend *legend, const char *path, struct labels *labels, struct run *run,
                       struct error *error)
{
    *legend = (struct window_legend){.labels = labels};
    struct input *input = input_open(path, run, error);
    int status = input ? visit_lines(input, read_legend_line, legend, NULL, NULL, error) : -1;
    input_close(input);
    if (status)
        return -1;
    if (legend->count > 0)
        qsort(legend->ranges, legend->count, sizeof *legend->ranges, compare_ranges);
    return 0;
}

void window_legend_release(struct window_legend *legend)
{
    free(legend->ranges);
}

uint32_t window_legend_find(const struct window_legend *legend, double value)
{
    size_t low = 0;
    size_t high = legend->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (legend->ranges[middle].low <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && value <= legend->ranges[low - 1].high ? legend->ranges[low - 1].label : 0;
}
