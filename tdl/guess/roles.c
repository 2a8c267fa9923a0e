#include "tdl/guess/roles.h"

#include <ctype.h>

#include "base/split.h"

/* In order of preference. */
static const char *const part_words[PART_COUNT] = {
    [PART_START] = "start starting started begin beginning t0 from timestamp ts time t when date",
    [PART_END] = "end ending ended finish finished stop stopped t1 until to",
    [PART_DURATION] = "duration dur elapsed runtime length took latency",
    [PART_EDGE] = "",
    [PART_PLACE] = "thread tid worker resource rank cpu core pe lane process proc pid node host machine "
                   "device stream who",
    [PART_LABEL] = "name task function func kernel region label phase state event operation op activity job "
                   "call type what",
};

/* Words end at anything but a letter or a digit, and where a capital follows a small letter. */
static bool has_word(struct text header, struct text word)
{
    for (size_t begin = 0, end = 0; end < header.length; begin = end) {
        const unsigned char *bytes = (const unsigned char *)header.bytes;
        bool is_word = isalnum(bytes[end++]);
        while (is_word && end < header.length && isalnum(bytes[end]) &&
               !(islower(bytes[end - 1]) && isupper(bytes[end])))
            end++;
        if (text_equals_any_case((struct text){header.bytes + begin, end - begin}, word))
            return true;
    }
    return false;
}

static bool is_cast(const struct casting *casting, const struct sampled_column *column)
{
    for (unsigned part = 0; part < PART_COUNT; part++)
        if (casting->parts[part] == column)
            return true;
    return false;
}

static bool can_play(const struct casting *casting, const struct sampled_column *column, enum part part)
{
    if (is_cast(casting, column))
        return false;
    if (part <= PART_DURATION)
        return column->kind != KIND_TEXT && (part != PART_DURATION || column->kind != KIND_DATE);
    return column->kind == KIND_TEXT || column->kind == KIND_INTEGER;
}

/* A header that is just the word goes before one that has it among others. */
static void cast_by_header(const struct sample *sample, struct casting *casting, enum part part, bool whole)
{
    for (struct text words = text_of(part_words[part]); words.length && !casting->parts[part];) {
        struct text word = text_take_word(&words);
        for (const struct sampled_column *column = sample->columns;
             column < sample->columns + sample->column_count; column++) {
            bool fits = whole ? text_equals_any_case(column->header, word) : has_word(column->header, word);
            if (fits && !casting->parts[part] && can_play(casting, column, part) &&
                (whole || part != PART_LABEL || column->kind == KIND_TEXT))
                casting->parts[part] = column;
        }
    }
}

static bool never_precedes(const struct sample *sample, const struct sampled_column *later,
                           const struct sampled_column *earlier)
{
    for (size_t row = 0; row < sample->row_count; row++)
        if (later->cells[row].length && decimal_compare(later->numbers[row], earlier->numbers[row]) < 0 &&
            later->numbers[row].mantissa)
            return false;
    return true;
}

/* The column with the most different values; decimals and dates are likelier times than integers. */
static void cast_times_by_content(const struct sample *sample, struct casting *casting)
{
    const struct sampled_column *end = sample->columns + sample->column_count;
    size_t best = 0;
    for (const struct sampled_column *column = sample->columns; column < end; column++) {
        size_t score = column->distinct + (column->kind == KIND_INTEGER ? 0 : sample->row_count);
        if (column->kind != KIND_TEXT && !is_cast(casting, column) && score * 4 > best * 5) {
            casting->parts[PART_START] = column;
            best = score;
        }
    }
    const struct sampled_column *start = casting->parts[PART_START],
                                *next = start && start + 1 < end ? start + 1 : NULL;
    if (next && !casting->parts[PART_EDGE] && 2 * next->distinct > start->distinct &&
        !casting->parts[PART_END] && !casting->parts[PART_DURATION] && can_play(casting, next, PART_END) &&
        never_precedes(sample, next, start))
        casting->parts[PART_END] = next;
}

static bool is_among(struct text cell, const char *words)
{
    return cell.length && !memchr(cell.bytes, ' ', cell.length) && has_word(text_of(words), cell);
}

static void cast_edges(const struct sample *sample, struct casting *casting)
{
    for (const struct sampled_column *column = sample->columns;
         column < sample->columns + sample->column_count; column++) {
        struct text entering = {NULL, 0};
        bool leaves = false;
        for (size_t row = 0; row < sample->row_count && column->distinct == 2; row++) {
            if (is_among(column->cells[row], "enter entry begin start b push in open call > +"))
                entering = column->cells[row];
            leaves |= is_among(column->cells[row], "exit leave end stop finish e pop out close return < -");
        }
        if (entering.length && leaves && !casting->parts[PART_EDGE]) {
            casting->parts[PART_EDGE] = column;
            casting->entering = entering;
        }
    }
}

/* With no header to go by, the text with the most values is the label, and what has the fewest is the place.
 */
static void cast_names_by_content(const struct sample *sample, struct casting *casting)
{
    const struct sampled_column *label = NULL, *place = NULL, *end = sample->columns + sample->column_count;
    for (const struct sampled_column *column = sample->columns; column < end; column++)
        if (column->kind == KIND_TEXT && !is_cast(casting, column) &&
            (!label || column->distinct >= label->distinct))
            label = column;
    casting->parts[PART_LABEL] = casting->parts[PART_LABEL] ? casting->parts[PART_LABEL] : label;
    for (const struct sampled_column *column = sample->columns; column < end && !sample->has_header; column++)
        if (can_play(casting, column, PART_PLACE) && !column->has_gaps &&
            2 * column->distinct <= sample->row_count + 1 && (!place || column->distinct < place->distinct))
            place = column;
    casting->parts[PART_PLACE] = casting->parts[PART_PLACE] ? casting->parts[PART_PLACE] : place;
}

void casting_find(const struct sample *sample, struct casting *casting)
{
    /* The start comes after the end, or its word "time" would take "end_time". */
    static const enum part order[] = {PART_END, PART_DURATION, PART_START, PART_PLACE, PART_LABEL};
    *casting = (struct casting){0};
    cast_edges(sample, casting);
    for (size_t i = 0; i < 2 * COUNT_OF(order); i++)
        cast_by_header(sample, casting, order[i / 2], i % 2 == 0);
    if (!casting->parts[PART_START])
        cast_times_by_content(sample, casting);
    const struct sampled_column *start = casting->parts[PART_START], *end = casting->parts[PART_END];
    if (start && end && !never_precedes(sample, end, start))
        casting->parts[PART_END] = NULL;
    if (casting->parts[PART_END])
        casting->parts[PART_DURATION] = NULL;
    if (casting->parts[PART_END] || casting->parts[PART_DURATION])
        casting->parts[PART_EDGE] = NULL;
    cast_names_by_content(sample, casting);
}

const char *casting_unit(const struct sampled_column *column)
{
    static const char *const units[][2] = {{"ns nsec nanos nanoseconds", "nanoseconds"},
                                           {"us usec micros microseconds", "microseconds"},
                                           {"ms msec millis milliseconds", "milliseconds"},
                                           {"s sec secs seconds", "seconds"}};
    if (text_find(column->header, text_of("\xb5s")) >= 0 ||
        text_find(column->header, text_of("\xce\xbcs")) >= 0)
        return "microseconds";
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        for (struct text words = text_of(units[i][0]); words.length;) {
            if (has_word(column->header, text_take_word(&words)))
                return units[i][1];
        }
    }
    return NULL;
}
