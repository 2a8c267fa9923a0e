#include "tdl/sources/text/decode.h"

#include <stdlib.h>

#include "base/digits.h"
#include "tdl/sources/text/keys.h"
#include "tdl/sources/text/plain.h"

enum { SCRATCH_TARGET = 2 << 20 };

static void add_to_tally(struct tally *tally, int64_t line)
{
    if (tally->count++ == 0)
        tally->first_line = line;
}

/* After a cell that ends at `at`: moves on if a plain separator or the line's end is there. */
static ALWAYS_INLINE bool skip_separator(struct cell_cursor *cursor, const char *at, char separator)
{
    if (*at != separator && at != cursor->end)
        return false;
    cursor->at = at + 1;
    return true;
}

static ALWAYS_INLINE bool take_text(const struct notation *notation, struct cell_cursor *cursor,
                                    char separator, struct text *text)
{
    const char *first = cursor->at, *at = first;
    if (byte_class(notation, at) & BYTE_SPECIAL)
        return false;
    do
        at++;
    while (!(byte_class(notation, at) & BYTE_STOPS));
    *text = (struct text){first, (size_t)(at - first)};
    return !(byte_class(notation, at - 1) & BYTE_BLANK) && skip_separator(cursor, at, separator);
}

static ALWAYS_INLINE bool take_literal(const struct notation *notation, struct cell_cursor *cursor,
                                       char separator, struct text literal)
{
    struct cell_cursor moved = *cursor;
    struct text text;
    if (!take_text(notation, &moved, separator, &text) || text.length != literal.length ||
        (text.length == 1 ? text.bytes[0] != literal.bytes[0] : !text_equals(text, literal)))
        return false;
    cursor->at = moved.at;
    return true;
}

/* The padding lets eight bytes be read from anywhere in a line. Longer numbers are cut short, and refused. */
static ALWAYS_INLINE const char *scan_digits(const char *at, uint64_t *value)
{
    if (is_digit(at[0]) && !is_digit(at[1])) {
        *value = *value * 10 + (uint64_t)(at[0] - '0');
        return at + 1;
    }
    return digits_scan(at, at + 24, value);
}

static ALWAYS_INLINE bool take_integer(struct cell_cursor *cursor, char separator, struct cell *cell)
{
    uint64_t value = 0;
    const char *end = scan_digits(cursor->at, &value);
    *cell = cell_integer((int64_t)value);
    return (size_t)(end - cursor->at) - 1 < SAFE_DIGITS - 1 && skip_separator(cursor, end, separator);
}

static ALWAYS_INLINE bool take_time(struct cell_cursor *cursor, char separator, int scale, struct cell *cell)
{
    uint64_t value = 0;
    const char *point = scan_digits(cursor->at, &value), *end = point;
    ptrdiff_t whole_digits = point - cursor->at, decimals = 0;
    if (*point == '.' && separator != '.') {
        end = scan_digits(point + 1, &value);
        decimals = end - point - 1;
    }
    if (whole_digits == 0 || whole_digits + scale > SAFE_DIGITS || decimals > scale)
        return false;
    value *= powers_of_ten[scale - decimals];
    *cell = cell_make(CELL_TIME, (int64_t)value);
    return value <= INT64_MAX && skip_separator(cursor, end, separator);
}

/* False leaves the cursor alone, and the cell to take_slowly. */
static ALWAYS_INLINE bool take_quickly(const struct notation *notation, const struct step *step,
                                       struct cell_cursor *cursor, char separator, struct cell *cells)
{
    struct text text;
    if (cursor->at > cursor->end)
        return false;
    if (step->kind == STEP_INTEGER)
        return take_integer(cursor, separator, &cells[step->cell]);
    if (step->kind == STEP_TIME)
        return take_time(cursor, separator, step->scale, &cells[step->cell]);
    if (step->kind == STEP_LITERAL)
        return take_literal(notation, cursor, separator, step->literal);
    if (step->kind != STEP_TEXT || !take_text(notation, cursor, separator, &text))
        return false;
    cells[step->cell] = cell_text(text);
    return true;
}

static enum fault run_out_of_memory(struct line_decoder *decoder)
{
    fail_memory(&decoder->error);
    return FAULT_FATAL;
}

static enum fault next_cell(struct line_decoder *decoder, const struct step *step, struct cell_cursor *cursor,
                            struct text *text)
{
    const struct notation *notation = &decoder->layouts->notation;
    const char *prefix = step->field ? step->field->syntax->prefix : NULL;
    struct cell_cursor before = *cursor;
    /* A prefix may stand apart from its cell, as in "% Time date". */
    if (prefix && lines_next_cell(notation, cursor, &decoder->scratch, text) == CELL_FOUND &&
        text_is(*text, prefix) && notation->separator.length == 0) {
        struct text more;
        if (lines_next_cell(notation, cursor, &decoder->scratch, &more) == CELL_FOUND)
            text->length = (size_t)(more.bytes + more.length - text->bytes);
        return FAULT_NONE;
    }
    *cursor = before;
    switch (step->takes_rest ? lines_rest(notation, cursor, text)
                             : lines_next_cell(notation, cursor, &decoder->scratch, text)) {
    case CELL_FOUND:
        return FAULT_NONE;
    case CELL_NONE:
        return FAULT_ABSENT;
    case CELL_BADLY_QUOTED:
        return FAULT_QUOTE;
    default:
        return run_out_of_memory(decoder);
    }
}

/* By position, an optional field leaves a cell without its prefix to the next. */
static bool leaves_cell(const struct step *step, struct text cell)
{
    const struct field_syntax *syntax = step->field ? step->field->syntax : NULL;
    return syntax && syntax->optional && syntax->prefix && !step->column.length && cell.length &&
           !text_starts_with(cell, text_of(syntax->prefix));
}

/* A date's format may span several cells, as "%F %T" does between blanks. */
static NEVER_INLINE enum fault take_date(struct line_decoder *decoder, const struct field_plan *field,
                                         const char *start, struct cell_cursor *cursor, struct text first,
                                         struct cell *cell)
{
    const struct notation *notation = &decoder->layouts->notation;
    enum fault fault = convert_cell(notation, field, first, cell);
    struct cell_cursor moved = *cursor;
    struct text more;
    for (unsigned count = 1; fault == FAULT_TYPE && count < DATE_CELL_LIMIT; count++) {
        if (lines_next_cell(notation, &moved, &decoder->scratch, &more) != CELL_FOUND)
            break;
        /* With a separator, the cursor stands after it. */
        const char *end = moved.at > moved.end ? moved.end : moved.at - notation->separator.length;
        if (!convert_cell(notation, field, text_trim((struct text){start, (size_t)(end - start)}), cell)) {
            *cursor = moved;
            return FAULT_NONE;
        }
    }
    return fault;
}

static enum fault take_slowly(struct line_decoder *decoder, const struct step *step,
                              struct cell_cursor *cursor, struct cell *cells, struct mismatch *mismatch)
{
    struct cell_cursor before = *cursor;
    struct cell unused, *cell = step->cell == NO_CELL ? &unused : &cells[step->cell];
    mismatch->field = step->field;
    mismatch->column = step->column;
    enum fault fault = next_cell(decoder, step, cursor, &mismatch->cell);
    if (step->shares_cell)
        *cursor = before;
    if (!fault && leaves_cell(step, mismatch->cell)) {
        *cursor = before;
        fault = FAULT_ABSENT;
    }
    if (fault == FAULT_ABSENT && (!step->field || step->field->syntax->optional || step->takes_rest)) {
        bool empty_rest = step->field && step->takes_rest && !step->field->syntax->optional;
        *cell = empty_rest ? cell_text(text_of("")) : cell_missing();
        return empty_rest && step->field->kind != KIND_TEXT ? fault : FAULT_NONE;
    }
    if (fault || step->kind == STEP_SKIP)
        return fault;
    if (step->kind == STEP_FIELD && step->field->syntax->date_format && !step->shares_cell)
        return take_date(decoder, step->field, before.at, cursor, mismatch->cell, cell);
    if (step->kind != STEP_OTHER)
        return convert_cell(&decoder->layouts->notation, step->field, mismatch->cell, cell);
    struct cell *list = &cells[mismatch->layout->others_cell];
    struct cell *row = (struct cell *)list->items + 3 * (size_t)list->length++;
    row[0] = cell_text(step->column);
    row[1] = cell_text(step->type);
    row[2] = cell_text(mismatch->cell);
    return FAULT_NONE;
}

static ALWAYS_INLINE enum fault take_row(struct line_decoder *decoder, const struct step *step,
                                         struct cell_cursor *cursor, char separator, struct cell *row,
                                         struct mismatch *mismatch)
{
    for (const struct step *part = step->parts, *end = part + step->part_count; part < end; part++) {
        if (LIKELY(take_quickly(&decoder->layouts->notation, part, cursor, separator, row)))
            continue;
        struct cell_cursor moved = *cursor;
        enum fault fault = take_slowly(decoder, part, &moved, row, mismatch);
        if (fault)
            return fault;
        cursor->at = moved.at;
    }
    return FAULT_NONE;
}

static enum fault take_repeated(struct line_decoder *decoder, const struct step *step,
                                struct cell_cursor *shared, struct cell *cells, struct mismatch *mismatch)
{
    const struct notation *notation = &decoder->layouts->notation;
    char separator = notation->plain_separator;
    struct cell_cursor cursor = *shared;
    size_t width = step->field->width, rows = 0, room = 0;
    struct cell *items = NULL;
    while (cursor.at < cursor.end &&
           !(byte_class(notation, cursor.at) & BYTE_SPECIAL && lines_at_end(notation, cursor))) {
        if (rows == room) {
            room = room ? 4 * room : 8;
            struct cell *larger = scratch_take(&decoder->scratch, room * width * sizeof *items);
            if (!larger)
                return run_out_of_memory(decoder);
            items = rows ? memcpy(larger, items, rows * width * sizeof *items) : larger;
        }
        const char *start = cursor.at;
        enum fault fault = take_row(decoder, step, &cursor, separator, items + rows++ * width, mismatch);
        if (fault || cursor.at == start)
            return fault ? fault : FAULT_CONSTANT;
    }
    *shared = cursor;
    if (step->cell != NO_CELL)
        cells[step->cell] = cell_list(items, rows);
    return FAULT_NONE;
}

static NEVER_INLINE enum fault take_step(struct line_decoder *decoder, const struct step *step,
                                         struct cell_cursor *cursor, struct cell *cells,
                                         struct mismatch *mismatch)
{
    mismatch->progress = (size_t)(step - mismatch->layout->steps);
    if (step->kind == STEP_KEYS)
        return keys_take(decoder, step, cursor, cells, mismatch);
    return step->kind == STEP_REPEATED ? take_repeated(decoder, step, cursor, cells, mismatch)
                                       : take_slowly(decoder, step, cursor, cells, mismatch);
}

static NEVER_INLINE enum fault take_surplus(struct line_decoder *decoder, struct cell_cursor cursor,
                                            struct mismatch *mismatch)
{
    const struct notation *notation = &decoder->layouts->notation;
    const struct layout *layout = mismatch->layout;
    if (layout->takes_surplus || lines_at_end(notation, cursor))
        return FAULT_NONE;
    if (layout->plan->declaration->is_declared) {
        add_to_tally(&decoder->surplus, decoder->line + 1);
        return FAULT_NONE;
    }
    mismatch->field = NULL;
    mismatch->progress = layout->step_count;
    lines_rest(notation, &cursor, &mismatch->cell);
    return FAULT_SURPLUS;
}

static ALWAYS_INLINE enum fault take_cells(struct line_decoder *decoder, const struct layout *layout,
                                           struct cell_cursor cursor, struct cell *cells,
                                           struct mismatch *mismatch)
{
    const struct notation *notation = &decoder->layouts->notation;
    char separator = notation->plain_separator;
    for (uint32_t i = 0; layout->has_gaps && i < layout->plan->cell_count; i++)
        cells[i] = cell_missing();
    if (layout->others_cell != NO_CELL) {
        struct cell *rows = layout->other_count
                                ? scratch_take(&decoder->scratch, 3 * layout->other_count * sizeof *rows)
                                : cells;
        if (!rows)
            return run_out_of_memory(decoder);
        cells[layout->others_cell] = cell_list(rows, 0);
    }
    for (const struct step *step = layout->steps, *end = step + layout->step_count; step < end; step++) {
        if (LIKELY(take_quickly(notation, step, &cursor, separator, cells)))
            continue;
        /* The slow path gets a copy, so that the cursor itself can stay in registers. */
        struct cell_cursor moved = cursor;
        enum fault fault = take_step(decoder, step, &moved, cells, mismatch);
        if (fault)
            return fault;
        cursor.at = moved.at;
    }
    return cursor.at >= cursor.end ? FAULT_NONE : take_surplus(decoder, cursor, mismatch);
}

static enum fault take_groups(struct line_decoder *decoder, const struct record_plan *plan, struct text line,
                              struct cell *cells, struct mismatch *mismatch)
{
    /* Trailing blanks count only for a pattern that cannot do without them. */
    struct text bare = line;
    while (bare.length && (bare.bytes[bare.length - 1] == ' ' || bare.bytes[bare.length - 1] == '\t'))
        bare.length--;
    int found = pattern_match(plan->pattern, decoder->matcher, bare, 0, &decoder->error);
    if (found == 0 && bare.length < line.length)
        found = pattern_match(plan->pattern, decoder->matcher, line, 0, &decoder->error);
    mismatch->progress = 0;
    if (found <= 0)
        return found < 0 ? FAULT_FATAL : FAULT_PATTERN;
    for (const struct field_plan *field = plan->fields; field < plan->fields + plan->field_count; field++) {
        struct cell *cell = &cells[field->cell];
        *cell = pattern_group(plan->pattern, decoder->matcher, field->group);
        mismatch->field = field;
        mismatch->column = text_of("");
        mismatch->cell = text_of_cell(cell);
        mismatch->progress = SIZE_MAX;
        enum fault fault = field->syntax->optional ? FAULT_NONE : FAULT_ABSENT;
        if (cell->kind != CELL_MISSING)
            fault = convert_cell(&decoder->layouts->notation, field, mismatch->cell, cell);
        if (fault)
            return fault;
    }
    return FAULT_NONE;
}

static void note_mismatch(struct line_decoder *decoder, const struct mismatch *mismatch)
{
    const struct mismatch *best = &decoder->mismatch;
    bool near = mismatch->fault > FAULT_PATTERN, best_near = best->fault > FAULT_PATTERN;
    if (!best->fault || mismatch->fault == FAULT_FATAL || near > best_near ||
        (near == best_near && mismatch->progress > best->progress))
        decoder->mismatch = *mismatch;
}

static ALWAYS_INLINE bool try_layout(struct line_decoder *decoder, const struct layout *layout,
                                     struct cell_cursor cursor)
{
    struct mismatch mismatch;
    const struct record_plan *plan = layout->plan;
    struct cell *head = decoder->cells + decoder->cell_count;
    CLAIM_AHEAD(head);
    CLAIM_AHEAD((uintptr_t)head + CACHE_LINE_SIZE);
    mismatch.layout = layout;
    if (UNLIKELY(plan->pattern))
        mismatch.fault = take_groups(
            decoder, plan, (struct text){cursor.at, (size_t)(cursor.end - cursor.at)}, head + 1, &mismatch);
    else
        mismatch.fault = take_cells(decoder, layout, cursor, head + 1, &mismatch);
    if (UNLIKELY(mismatch.fault)) {
        note_mismatch(decoder, &mismatch);
        return false;
    }
    *head = (struct cell){.integer = decoder->line + 1, .length = layout->record};
    decoder->cell_count += 1 + plan->cell_count;
    return true;
}

/* Takes the line's first cell as an id. */
static ALWAYS_INLINE const struct layout *find_declared(struct line_decoder *decoder,
                                                        struct cell_cursor *cursor)
{
    struct layouts *layouts = decoder->layouts;
    struct text id = text_of("");
    size_t slot = 0;
    if (!take_text(&layouts->notation, cursor, layouts->notation.plain_separator, &id)) {
        struct cell_cursor moved = *cursor;
        lines_next_cell(&layouts->notation, &moved, &decoder->scratch, &id);
        cursor->at = moved.at;
    }
    const struct layout *layout = layouts_find_declared(layouts, id, &slot);
    if (LIKELY(layout && layout->plan && !layout->undeclared))
        return layout;
    struct mismatch mismatch = {FAULT_CONSTANT, layout, layout ? layout->undeclared : NULL,
                                text_of(""),    id,     layout ? SIZE_MAX : 0};
    if (layout)
        mismatch.fault = layout->plan ? FAULT_UNDECLARED : FAULT_UNKNOWN;
    note_mismatch(decoder, &mismatch);
    return NULL;
}

static NEVER_INLINE bool is_ignored_line(const struct layouts *layouts, struct cell_cursor line)
{
    const struct notation *notation = &layouts->notation;
    struct text text = text_trim((struct text){line.at, (size_t)(line.end - line.at)});
    /* Some editors end a file with Control-Z. */
    return lines_at_end(notation, line) || text_is(text, "\x1a") ||
           (notation->comment.length && text_starts_with(text, notation->comment)) ||
           (layouts->header.length && text_equals(text, layouts->header));
}

static ALWAYS_INLINE bool decode_line(struct line_decoder *decoder, struct cell_cursor line)
{
    const struct layouts *layouts = decoder->layouts;
    unsigned char first = (unsigned char)*line.at;
    if (UNLIKELY(layouts->may_be_ignored[first]) && is_ignored_line(layouts, line))
        return true;
    decoder->mismatch.fault = FAULT_NONE;
    /* The declared layout is the last candidate. */
    for (const struct layout *const *candidate = layouts->candidates[first];; candidate++) {
        struct cell_cursor cursor = line;
        const struct layout *layout = *candidate;
        if (!layout && layouts->has_declared)
            layout = find_declared(decoder, &cursor);
        if (layout && try_layout(decoder, layout, cursor))
            return true;
        if (!*candidate || decoder->mismatch.fault == FAULT_FATAL)
            return false;
    }
}

/* A record of several lines is copied without its carriage returns. */
static NEVER_INLINE bool measure_record(struct line_decoder *decoder, struct cell_cursor *line,
                                        struct record_extent *extent)
{
    decoder->mismatch.fault = FAULT_FATAL;
    if (lines_measure(&decoder->layouts->notation, decoder->matcher, decoder->at, decoder->limit, extent,
                      &decoder->error))
        return false;
    size_t size = (size_t)(extent->end - decoder->at), length = 0;
    line->end = extent->end;
    if (extent->lines == 1 || !memchr(decoder->at, '\r', size))
        return true;
    char *copy = scratch_take(&decoder->scratch, size + LINE_PADDING);
    if (!copy)
        return run_out_of_memory(decoder) == FAULT_NONE;
    for (size_t i = 0; i < size; i++)
        if (decoder->at[i] != '\r' || decoder->at[i + 1] != '\n')
            copy[length++] = decoder->at[i];
    memset(copy + length, '\n', LINE_PADDING);
    *line = (struct cell_cursor){copy, copy + length};
    return true;
}

static bool reset_decoder(struct line_decoder *decoder)
{
    decoder->cell_count = 0;
    decoder->surplus = decoder->unmatched = (struct tally){0};
    scratch_rewind(&decoder->scratch, 0);
    if (!decoder->matcher)
        decoder->matcher = matcher_create();
    if (!decoder->cells) {
        const struct source_plan *source = decoder->layouts->source;
        size_t widest = 0;
        for (size_t i = 0; i < source->record_count; i++)
            widest = source->records[i].cell_count > widest ? source->records[i].cell_count : widest;
        decoder->cells = malloc((CELL_LIMIT + 1 + widest) * sizeof *decoder->cells);
    }
    bool is_scanned = decoder->hole || !decoder->layouts->may_be_plain || plain_lines_scan(decoder);
    decoder->mismatch.fault =
        decoder->matcher && decoder->cells && is_scanned ? FAULT_NONE : run_out_of_memory(decoder);
    return decoder->mismatch.fault == FAULT_NONE;
}

static void decode_next_line(struct line_decoder *decoder)
{
    const struct notation *notation = &decoder->layouts->notation;
    bool spans_lines = notation->continuation || (notation->quote && notation->separator.length);
    struct record_extent extent = {.lines = 1};
    struct cell_cursor line = {decoder->at, NULL};
    if (!spans_lines) {
        extent.end = line.end = memchr(decoder->at, '\n', (size_t)(decoder->limit - decoder->at));
    } else if (!measure_record(decoder, &line, &extent)) {
        decoder->stopped = true;
        return;
    }
    line.end -= line.end > line.at && line.end[-1] == '\r';
    if (UNLIKELY(extent.end > decoder->hole || !decode_line(decoder, line))) {
        if (extent.end > decoder->hole)
            decoder->mismatch = (struct mismatch){.fault = FAULT_HOLE};
        decoder->stopped = !decoder->skips_unmatched || decoder->mismatch.fault >= FAULT_HOLE;
        decoder->stopped_at = (struct text){line.at, (size_t)(line.end - line.at)};
        decoder->after_stop = extent.end + 1;
        decoder->stopped_lines = extent.lines;
        if (decoder->stopped)
            return;
        add_to_tally(&decoder->unmatched, decoder->line + 1);
    }
    decoder->at = extent.end + 1;
    decoder->line += extent.lines;
}

static bool goes_on(const struct line_decoder *decoder)
{
    return !decoder->stopped && decoder->at < decoder->limit && decoder->cell_count < CELL_LIMIT &&
           decoder->scratch.before < SCRATCH_TARGET;
}

void line_decoder_run(struct line_decoder *decoder)
{
    enum { PAUSE_LIMIT = 64 };
    decoder->stopped = !reset_decoder(decoder);
    if (!decoder->hole || decoder->hole < decoder->at)
        decoder->hole = lines_find_hole(decoder->at, decoder->limit);
    /* Where lines are not plain, the short way is tried ever more rarely. */
    for (unsigned pause = 1; goes_on(decoder);) {
        int64_t line = decoder->line;
        if (decoder->layouts->may_be_plain)
            plain_lines_take(decoder);
        pause = decoder->line > line ? 1 : pause + (pause < PAUSE_LIMIT);
        for (unsigned i = 0; i < pause && goes_on(decoder); i++)
            decode_next_line(decoder);
    }
}

/* Literals and prefixes tell records apart, so they weigh more than types do. */
struct fit line_decoder_try(struct line_decoder *decoder, const struct layout *layout)
{
    struct fit fit = {0};
    struct cell_cursor cursor = {decoder->stopped_at.bytes,
                                 decoder->stopped_at.bytes + decoder->stopped_at.length};
    struct cell *cells = decoder->cells + decoder->cell_count + 1;
    for (size_t i = 0; i <= layout->step_count; i++) {
        const struct step *step = i < layout->step_count ? &layout->steps[i] : NULL;
        struct mismatch mismatch = {.layout = layout};
        mismatch.fault = step ? take_step(decoder, step, &cursor, cells, &mismatch)
                              : take_surplus(decoder, cursor, &mismatch);
        const struct field_syntax *syntax = step && step->field ? step->field->syntax : NULL;
        if (!mismatch.fault) {
            fit.score += syntax && (syntax->constants || (syntax->prefix && !syntax->optional)) ? 2 : 0;
            continue;
        }
        if (step && step->kind == STEP_KEYS && mismatch.field)
            syntax = mismatch.field->syntax;
        fit.score -= syntax && syntax->constants && mismatch.fault == FAULT_CONSTANT ? 3 : 2;
        if (fit.faults++ == 0)
            fit.first = mismatch;
        if (mismatch.fault == FAULT_ABSENT || (step && step->kind == STEP_REPEATED))
            break;
    }
    return fit;
}

void line_decoder_release(struct line_decoder *decoder)
{
    matcher_destroy(decoder->matcher);
    scratch_release(&decoder->scratch);
    buffer_release(&decoder->marks);
    free(decoder->cells);
}
