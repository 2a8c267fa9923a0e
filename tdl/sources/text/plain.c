#include "tdl/sources/text/plain.h"

#include "base/digits.h"
#include "base/scan.h"

/* A cell ends at a stop. A line is plain if the first of its ends is its own. */
struct marks {
    const char *text, *stops, *ends;
    const unsigned char *classes;
    bool has_blanks; /* within cells; a constant */
};

/* The stops that are left of those from `base` on. */
struct splitter {
    const char *at, *base;
    uint64_t stops;
};

bool plain_lines_scan(struct line_decoder *decoder)
{
    const struct notation *notation = &decoder->layouts->notation;
    struct byte_sets sets = {0};
    byte_sets_add(&sets, notation->plain_separator, true, false);
    byte_sets_add(&sets, '\n', true, true);
    byte_sets_add(&sets, '\r', true, true);
    byte_sets_add(&sets, '\0', false, true);
    byte_sets_add(&sets, '\t', false, notation->separator.length == 0);
    byte_sets_add(&sets, notation->quote, false, true);
    byte_sets_add(&sets, notation->comment.bytes[0], false, notation->comment_anywhere);
    size_t length = (size_t)(decoder->limit - decoder->at);
    decoder->marks.length = 0;
    char *marks = buffer_room(&decoder->marks, 2 * scan_size(length));
    if (marks)
        scan_bytes(&sets, decoder->at, length, marks, marks + scan_size(length));
    decoder->scanned = decoder->at;
    return marks != NULL;
}

/* Empty for a cell that is too long. Past the line's end it gives cells of later lines, and at last empty
 * ones. */
static ALWAYS_INLINE struct text next_cell(const struct marks *marks, struct splitter *splitter)
{
    const char *start = splitter->at;
    if (UNLIKELY(!splitter->stops)) {
        splitter->base = start;
        splitter->stops = scan_marks_at(marks->stops, (size_t)(start - marks->text));
        if (!splitter->stops)
            return (struct text){start, 0};
    }
    const char *stop = splitter->base + trailing_zeros(splitter->stops);
    splitter->stops &= splitter->stops - 1;
    splitter->at = stop + 1;
    return (struct text){start, (size_t)(stop - start)};
}

/* The padding lets eight bytes be read from anywhere in a line. */
static ALWAYS_INLINE bool read_word(const char *digits, size_t length, uint64_t *value)
{
    uint64_t word = (load_little(digits, 8) ^ IN_EVERY_BYTE('0')) << (64 - 8 * length);
    *value = digits_join(word);
    return !digits_mark_others(word);
}

/* From one digit to `most`. */
static ALWAYS_INLINE bool read_digits(struct text digits, size_t most, uint64_t *value)
{
    if (digits.length == 1) {
        *value = (unsigned char)digits.bytes[0] - (uint64_t)'0';
        return *value <= 9;
    }
    if (LIKELY(digits.length - 1 < 8))
        return read_word(digits.bytes, digits.length, value);
    if (digits.length - 1 >= most)
        return false;
    if (digits.length <= 16)
        return digits_read(digits.bytes, digits.length, value);
    *value = 0;
    return digits_scan(digits.bytes, digits.bytes + digits.length, value) == digits.bytes + digits.length;
}

static NEVER_INLINE bool read_integer(struct text text, struct cell *cell)
{
    uint64_t value = 0;
    bool is_read = read_digits(text, SAFE_DIGITS - 1, &value);
    *cell = cell_integer((int64_t)value);
    return is_read;
}

/* Fills cells up to `full`, or to the line's end. Gives the next one, or NULL. Apart from its callers, this
 * loop has registers enough for its constants. */
static NEVER_INLINE struct cell *take_integers(const char *text, const char *stops, struct splitter *shared,
                                               const char *end, struct cell *cell, const struct cell *full)
{
    const struct marks marks = {.text = text, .stops = stops};
    struct splitter splitter = *shared;
    uint64_t others = 0;
    do {
        struct text digits = next_cell(&marks, &splitter);
        if (LIKELY(digits.length - 1 < 8)) {
            uint64_t word = (load_little(digits.bytes, 8) ^ IN_EVERY_BYTE('0'))
                            << (0 - 8 * digits.length) % 64;
            others |= (word + IN_EVERY_BYTE(0x80 - 10)) | word;
            *cell = cell_integer((int64_t)digits_join(word));
        } else if (!read_integer(digits, cell)) {
            return NULL;
        }
    } while (++cell < full && splitter.at <= end);
    *shared = splitter;
    return others & IN_EVERY_BYTE(0x80) ? NULL : cell;
}

/* `scale` is at most 9, so that a short number cannot overflow. */
static ALWAYS_INLINE bool read_time(struct text text, size_t scale, struct cell *cell)
{
    uint64_t others = digits_mark_others(load_little(text.bytes, 8) ^ IN_EVERY_BYTE('0'));
    size_t point = others ? trailing_zeros(others) / 8 : 8;
    while (UNLIKELY(point >= 8) && point < text.length && is_digit(text.bytes[point]))
        point++;
    uint64_t whole = 0, fraction = 0;
    if (point > text.length || !read_digits((struct text){text.bytes, point}, SAFE_DIGITS - scale, &whole))
        return false;
    whole *= powers_of_ten[scale];
    if (point < text.length) {
        struct text decimals = {text.bytes + point + 1, text.length - point - 1};
        if (text.bytes[point] != '.' || decimals.length > scale || !read_digits(decimals, scale, &fraction))
            return false;
        whole += fraction * powers_of_ten[scale - decimals.length];
    }
    *cell = cell_make(CELL_TIME, (int64_t)whole);
    return whole <= INT64_MAX;
}

/* Between blanks, whatever is special has made the line's first end. */
static ALWAYS_INLINE bool is_word(const struct marks *marks, struct text text)
{
    return text.length && (!marks->has_blanks ||
                           !((marks->classes[(unsigned char)text.bytes[0]] & BYTE_SPECIAL) |
                             (marks->classes[(unsigned char)text.bytes[text.length - 1]] & BYTE_BLANK)));
}

static ALWAYS_INLINE bool take_cell(const struct marks *marks, const struct step *step, struct text text,
                                    struct cell *cells)
{
    if (step->kind == STEP_TEXT) {
        cells[step->cell] = cell_text(text);
        return is_word(marks, text);
    }
    if (step->kind == STEP_TIME)
        return read_time(text, (size_t)step->scale, &cells[step->cell]);
    if (step->kind == STEP_INTEGER)
        return read_integer(text, &cells[step->cell]);
    if (step->kind == STEP_SKIP)
        return is_word(marks, text);
    return text.length == step->literal.length && is_word(marks, text) &&
           (text.length == 1 ? text.bytes[0] == step->literal.bytes[0] : text_equals(text, step->literal));
}

/* The rest of the line. Each cell takes two bytes or more, which bounds their number. */
static ALWAYS_INLINE bool take_rows(struct line_decoder *decoder, const struct step *step,
                                    const struct marks *marks, struct splitter *splitter, const char *end,
                                    struct cell *list)
{
    enum { LONGEST_ROWS = 4096 };
    size_t width = step->field->width, rows = 0, left = (size_t)(end + 1 - splitter->at);
    struct cell *items =
        left < LONGEST_ROWS ? scratch_room(&decoder->scratch, (left / 2 + width) * sizeof *items) : NULL;
    if (!items)
        return false;
    const struct step *parts = step->parts, *parts_end = parts + step->part_count;
    if (left && parts->integers == width) {
        struct splitter moved = *splitter;
        const struct cell *next =
            take_integers(marks->text, marks->stops, &moved, end, items, items + left / 2 + 1);
        *splitter = moved;
        rows = next ? (uint32_t)(next - items) / (uint32_t)width : 0;
        if (next != items + rows * width)
            return false;
    }
    for (struct cell *row = items + rows * width; splitter->at <= end; row += width, rows++)
        for (const struct step *part = parts; part < parts_end; part++)
            if (!take_cell(marks, part, next_cell(marks, splitter), row))
                return false;
    scratch_keep(&decoder->scratch, rows * width * sizeof *items);
    *list = cell_list(items, rows);
    return true;
}

/* Gives the cell after the record, or NULL. */
static ALWAYS_INLINE struct cell *take_line(struct line_decoder *decoder, const struct marks *marks,
                                            const char *at, const char *end, struct cell *head)
{
    struct layouts *layouts = decoder->layouts;
    struct splitter splitter = {at, at, scan_marks_at(marks->stops, (size_t)(at - marks->text))};
    const struct layout *layout = layouts->candidates[(unsigned char)*at][0];
    if (!layout) {
        size_t slot = 0;
        struct text id = next_cell(marks, &splitter);
        layout = is_word(marks, id) ? layouts_find_declared(layouts, id, &slot) : NULL;
    }
    if (!layout || !layout->plain_end)
        return NULL;
    struct cell *cells = head + 1;
    if (layout->has_gaps)
        memset(cells, 0, layout->plan->cell_count * sizeof *cells);
    if (layout->others_cell != NO_CELL)
        cells[layout->others_cell] = cell_list(cells, 0);
    const struct step *step = layout->steps;
    for (const struct step *last = layout->plain_end; step < last; step++) {
        if (step->integers > 1) {
            struct splitter moved = splitter;
            struct cell *first = &cells[step->cell], *full = first + step->integers;
            if (take_integers(marks->text, marks->stops, &moved, end, first, full) != full)
                return NULL;
            splitter = moved;
            step += step->integers - 1;
        } else if (UNLIKELY(!take_cell(marks, step, next_cell(marks, &splitter), cells))) {
            return NULL;
        }
    }
    if (layout->repeats && !take_rows(decoder, step, marks, &splitter, end, &cells[step->cell]))
        return NULL;
    head->length = layout->record;
    head->kind = CELL_MISSING;
    return splitter.at == end + 1 ? cells + layout->plan->cell_count : NULL;
}

static ALWAYS_INLINE void take_lines(struct line_decoder *decoder, bool has_blanks)
{
    const char *at = decoder->at, *limit = decoder->limit, *text = decoder->scanned;
    const struct marks marks = {text, decoder->marks.bytes,
                                decoder->marks.bytes + scan_size((size_t)(limit - text)),
                                decoder->layouts->notation.classes, has_blanks};
    const struct layouts *layouts = decoder->layouts;
    struct cell *head = decoder->cells + decoder->cell_count;
    const struct cell *full = decoder->cells + CELL_LIMIT;
    int64_t line = decoder->line;
    while (at < limit && head < full) {
        const char *end = text + scan_next(marks.ends, (size_t)(at - text));
        const char *feed = end + (*end == '\r');
        if (UNLIKELY(*feed != '\n' ||
                     (layouts->may_be_ignored[(unsigned char)*at] && layouts_may_ignore(layouts, at, end))))
            break;
        struct cell *next = take_line(decoder, &marks, at, end, head);
        if (UNLIKELY(!next))
            break;
        head->integer = ++line;
        head = next;
        at = feed + 1;
    }
    decoder->at = at;
    decoder->line = line;
    decoder->cell_count = (size_t)(head - decoder->cells);
}

void plain_lines_take(struct line_decoder *decoder)
{
    if (decoder->layouts->notation.separator.length)
        take_lines(decoder, true);
    else
        take_lines(decoder, false);
}
