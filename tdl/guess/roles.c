#include "tdl/guess/roles.h"

#include <ctype.h>

#include "base/split.h"

/* In order of preference. */
static const char *const role_words[COLUMN_ROLE_COUNT] = {
    [COLUMN_START] = "start starting started begin beginning t0 from timestamp ts time t when date",
    [COLUMN_END] = "end ending ended finish finished stop stopped t1 until to",
    [COLUMN_DURATION] = "duration dur elapsed runtime length took latency",
    [COLUMN_EDGE] = "",
    [COLUMN_PLACE] = "thread tid worker resource rank cpu core pe lane process proc pid node host machine "
                     "device stream who",
    [COLUMN_LABEL] =
        "name task function func kernel region label phase state event operation op activity job "
        "call type what",
    [COLUMN_PARENT] = "rank pe process proc pid node host machine",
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

bool has_role(const struct roles *roles, const struct sampled_column *column)
{
    for (unsigned role = 0; role < COLUMN_ROLE_COUNT; role++)
        if (roles->columns[role] == column)
            return true;
    return false;
}

static bool suits_role(const struct roles *roles, const struct sampled_column *column, enum column_role role)
{
    if (has_role(roles, column))
        return false;
    if (role <= COLUMN_DURATION)
        return column->kind != KIND_TEXT && (role != COLUMN_DURATION || column->kind != KIND_DATE);
    return column->kind == KIND_TEXT || column->kind == KIND_INTEGER;
}

/* What a log calls a column: the word before it in every line, as in "rank 3", or its start, as in "rank=3".
 */
static struct text caption_of(const struct sample *sample, const struct sampled_column *column)
{
    struct text stem = {column->cells[0].bytes, 0};
    while (stem.length < column->cells[0].length && !isdigit((unsigned char)stem.bytes[stem.length]))
        stem.length++;
    bool is_shared = stem.length && stem.length < column->cells[0].length;
    for (size_t row = 1; row < sample->row_count; row++)
        is_shared &= text_starts_with(column->cells[row], stem);
    if (is_shared)
        return stem;
    bool follows_word = column > sample->columns && column[-1].kind == KIND_TEXT &&
                        column[-1].distinct == 1 && !column[-1].has_gaps &&
                        !isdigit((unsigned char)column[-1].cells[0].bytes[column[-1].cells[0].length - 1]);
    return follows_word ? column[-1].cells[0] : text_of("");
}

/* A header that is just the word goes before one that has it among others. */
static void assign_by_header(const struct sample *sample, struct roles *roles, enum column_role role,
                             bool whole)
{
    for (struct text words = text_of(role_words[role]); words.length && !roles->columns[role];) {
        struct text word = text_take_word(&words);
        for (const struct sampled_column *column = sample->columns;
             column < sample->columns + sample->column_count; column++) {
            bool names_place = role == COLUMN_PLACE || role == COLUMN_PARENT;
            struct text name =
                !sample->has_header && names_place ? caption_of(sample, column) : column->header;
            bool fits = whole ? text_equals_any_case(name, word) : has_word(name, word);
            if (fits && !roles->columns[role] && suits_role(roles, column, role) &&
                (whole || role != COLUMN_LABEL || column->kind == KIND_TEXT))
                roles->columns[role] = column;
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
static void assign_times_by_content(const struct sample *sample, struct roles *roles)
{
    const struct sampled_column *end = sample->columns + sample->column_count;
    size_t best = 0;
    for (const struct sampled_column *column = sample->columns; column < end; column++) {
        size_t score = column->distinct + (column->kind == KIND_INTEGER ? 0 : sample->row_count);
        if (column->kind != KIND_TEXT && !has_role(roles, column) && score * 4 > best * 5) {
            roles->columns[COLUMN_START] = column;
            best = score;
        }
    }
    const struct sampled_column *start = roles->columns[COLUMN_START],
                                *next = start && start + 1 < end ? start + 1 : NULL;
    if (next && !roles->columns[COLUMN_EDGE] && 2 * next->distinct > start->distinct &&
        !roles->columns[COLUMN_END] && !roles->columns[COLUMN_DURATION] &&
        suits_role(roles, next, COLUMN_END) && never_precedes(sample, next, start))
        roles->columns[COLUMN_END] = next;
}

static bool is_among(struct text cell, const char *words)
{
    return cell.length && !memchr(cell.bytes, ' ', cell.length) && has_word(text_of(words), cell);
}

static void assign_edges(const struct sample *sample, struct roles *roles)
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
        if (entering.length && leaves && !roles->columns[COLUMN_EDGE]) {
            roles->columns[COLUMN_EDGE] = column;
            roles->entering = entering;
        }
    }
}

static bool is_log_level(const struct sample *sample, const struct sampled_column *column)
{
    static const char levels[] = "trace debug info notice warn warning error critical fatal";
    for (size_t row = 0; row < sample->row_count; row++) {
        struct text cell = column->cells[row];
        while (cell.length && !isalpha((unsigned char)cell.bytes[0]))
            cell = (struct text){cell.bytes + 1, cell.length - 1};
        while (cell.length && !isalpha((unsigned char)cell.bytes[cell.length - 1]))
            cell.length--;
        if (!is_among(cell, levels))
            return false;
    }
    return true;
}

/* Fewer values make a likelier place. One value tells no rows apart, though a number may change past the
 * sample. */
static size_t cost_as_place(const struct sample *sample, const struct sampled_column *column)
{
    return column->distinct > 1 ? column->distinct : sample->row_count + 1 + (column->kind == KIND_TEXT);
}

/* Where no header says, the text with the most values is the label, and the one with the fewest is the place.
 */
static void assign_names_by_content(const struct sample *sample, struct roles *roles)
{
    const struct sampled_column *label = NULL, *place = NULL, *end = sample->columns + sample->column_count;
    for (const struct sampled_column *column = sample->columns; column < end; column++)
        if (column->kind == KIND_TEXT && !has_role(roles, column) &&
            (!label || (column->distinct >= label->distinct && !is_log_level(sample, column)) ||
             is_log_level(sample, label)))
            label = column;
    roles->columns[COLUMN_LABEL] = roles->columns[COLUMN_LABEL] ? roles->columns[COLUMN_LABEL] : label;
    /* Lanes keep intervals apart, whereas the entries and exits of several threads would be mixed up. */
    bool needs_place = !sample->has_header || roles->columns[COLUMN_EDGE];
    for (const struct sampled_column *column = sample->columns; column < end && needs_place; column++)
        if (suits_role(roles, column, COLUMN_PLACE) && !column->has_gaps && !is_log_level(sample, column) &&
            2 * column->distinct <= sample->row_count + 1 &&
            (!place || cost_as_place(sample, column) < cost_as_place(sample, place)))
            place = column;
    roles->columns[COLUMN_PLACE] = roles->columns[COLUMN_PLACE] ? roles->columns[COLUMN_PLACE] : place;
}

void roles_find(const struct sample *sample, struct roles *roles)
{
    /* The start comes after the end, or its word "time" would take "end_time". */
    static const enum column_role order[] = {COLUMN_END,   COLUMN_DURATION, COLUMN_START,
                                             COLUMN_PLACE, COLUMN_LABEL,    COLUMN_PARENT};
    *roles = (struct roles){0};
    assign_edges(sample, roles);
    for (size_t i = 0; i < 2 * COUNT_OF(order); i++)
        assign_by_header(sample, roles, order[i / 2], i % 2 == 0);
    roles->is_start_named = roles->columns[COLUMN_START] != NULL;
    if (!roles->is_start_named)
        assign_times_by_content(sample, roles);
    const struct sampled_column *start = roles->columns[COLUMN_START], *end = roles->columns[COLUMN_END];
    if (start && end && !never_precedes(sample, end, start))
        roles->columns[COLUMN_END] = NULL;
    if (roles->columns[COLUMN_END])
        roles->columns[COLUMN_DURATION] = NULL;
    if (roles->columns[COLUMN_END] || roles->columns[COLUMN_DURATION])
        roles->columns[COLUMN_EDGE] = NULL;
    assign_names_by_content(sample, roles);
}

const char *column_unit(const struct sampled_column *column)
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
