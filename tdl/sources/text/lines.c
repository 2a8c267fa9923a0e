#include "tdl/sources/text/lines.h"

void notation_init(struct notation *notation, const struct source_syntax *syntax, const char *separator,
                   const struct pattern *continuation)
{
    *notation =
        (struct notation){.separator = text_of(separator ? separator : ""),
                          .comment = text_of(syntax->comment ? syntax->comment : ""),
                          .quote = (char)(syntax->quote ? syntax->quote[0] : '\0'),
                          .comment_anywhere = syntax->comment_anywhere,
                          .regional_numbers = syntax->finds_separator || (separator && separator[0] == ';'),
                          .syntax = syntax,
                          .continuation = continuation};
    notation->plain_separator = (char)(separator ? separator[0] : ' ');
    if (notation->separator.length > 1)
        notation->plain_separator = '\n';
    /* A spreadsheet quotes its cells whatever the description says. */
    if (syntax->finds_separator && !notation->quote)
        notation->quote = '"';
    unsigned char *classes = notation->classes;
    classes[' '] = classes['\t'] = BYTE_BLANK | BYTE_SPECIAL | (separator ? 0 : BYTE_STOPS);
    classes['\n'] = classes['\r'] = BYTE_BLANK | BYTE_SPECIAL | BYTE_STOPS;
    if (separator)
        classes[(unsigned char)separator[0]] = BYTE_STOPS | BYTE_SPECIAL;
    if (notation->quote)
        classes[(unsigned char)notation->quote] |= BYTE_SPECIAL;
    if (notation->comment_anywhere)
        classes[(unsigned char)notation->comment.bytes[0]] |= BYTE_STOPS | BYTE_SPECIAL;
}

static bool is_at(const char *at, const char *end, struct text mark)
{
    return mark.length && at < end && *at == mark.bytes[0] &&
           text_starts_with((struct text){at, (size_t)(end - at)}, mark);
}

static const char *line_end(const char *at, const char *limit)
{
    const char *end = memchr(at, '\n', (size_t)(limit - at));
    return end ? end : limit;
}

static const char *skip_blanks(const struct notation *notation, const char *at, const char *end)
{
    while (at < end && byte_class(notation, at) & BYTE_BLANK)
        at++;
    return at;
}

/* The quote that closes the one at `at`, or NULL. */
static const char *closing_quote(const struct notation *notation, const char *at, const char *limit)
{
    for (;;) {
        at = memchr(at + 1, notation->quote, (size_t)(limit - at - 1));
        if (!at || notation->separator.length == 0 || at + 1 == limit || at[1] != notation->quote)
            return at;
        at++;
    }
}

/* A quote counts only where a cell starts. One that is never closed ends with its line. */
static const char *quoted_line_end(const struct notation *notation, const char *at, const char *limit,
                                   bool *complete)
{
    const char *end = line_end(at, limit);
    *complete = end < limit;
    if (!notation->quote || !notation->separator.length || is_at(at, end, notation->comment) ||
        !memchr(at, notation->quote, (size_t)(end - at)))
        return end;
    while (at < end) {
        at = skip_blanks(notation, at, end);
        if (at < end && *at == notation->quote) {
            at = closing_quote(notation, at, limit);
            end = at && at > end ? line_end(at, limit) : end;
            *complete = at && end < limit;
            if (!at)
                break;
        }
        while (at < end && !is_at(at, end, notation->separator))
            at++;
        at += at < end ? notation->separator.length : 0;
    }
    return end;
}

static int is_continuation(const struct notation *notation, struct matcher *matcher, const char *at,
                           const char *end, struct error *error)
{
    end -= end > at && end[-1] == '\r';
    return pattern_match(notation->continuation, matcher, (struct text){at, (size_t)(end - at)}, 0, error);
}

int lines_measure(const struct notation *notation, struct matcher *matcher, const char *at, const char *limit,
                  struct record_extent *extent, struct error *error)
{
    extent->end = quoted_line_end(notation, at, limit, &extent->complete);
    while (notation->continuation && extent->end + 1 < limit) {
        const char *next_end = line_end(extent->end + 1, limit);
        int continues = is_continuation(notation, matcher, extent->end + 1, next_end, error);
        if (continues < 0)
            return -1;
        extent->complete &= next_end < limit;
        if (!continues)
            break;
        extent->end = next_end;
    }
    extent->complete &= !notation->continuation || extent->end + 1 < limit;
    extent->lines = 1;
    for (at = line_end(at, limit); at < extent->end; at = line_end(at + 1, limit))
        extent->lines++;
    return 0;
}

static size_t line_start(struct text text, size_t offset)
{
    while (offset > 0 && text.bytes[offset - 1] != '\n')
        offset--;
    return offset;
}

/* Only a reading from the start can tell which line ends are inside quotes. */
static int complete_with_quotes(const struct notation *notation, struct matcher *matcher, struct text text,
                                size_t *size, struct error *error)
{
    for (*size = 0; *size < text.length;) {
        struct record_extent extent;
        if (lines_measure(notation, matcher, text.bytes + *size, text.bytes + text.length, &extent, error))
            return -1;
        if (!extent.complete)
            break;
        *size = (size_t)(extent.end + 1 - text.bytes);
    }
    return 0;
}

int lines_complete(const struct notation *notation, struct matcher *matcher, struct text text, size_t *size,
                   struct error *error)
{
    if (notation->quote && notation->separator.length && memchr(text.bytes, notation->quote, text.length))
        return complete_with_quotes(notation, matcher, text, size, error);
    *size = line_start(text, text.length);
    for (int continues = notation->continuation != NULL; continues && *size;) {
        const char *end = text.bytes + *size - 1;
        *size = line_start(text, *size - 1);
        continues = is_continuation(notation, matcher, text.bytes + *size, end, error);
        if (continues < 0)
            return -1;
    }
    return 0;
}

const char *lines_find_hole(const char *at, const char *limit)
{
    static const char zeros[HOLE_SIZE];
    for (; (at = memchr(at, 0, (size_t)(limit - at))) && limit - at >= HOLE_SIZE; at++)
        if (memcmp(at, zeros, HOLE_SIZE) == 0)
            return at;
    return limit;
}

static bool at_comment(const struct notation *notation, const char *at, const char *end)
{
    return notation->comment_anywhere && is_at(at, end, notation->comment);
}

static const char *cell_end(const struct notation *notation, const char *at, const char *end)
{
    for (;; at++) {
        while (!(byte_class(notation, at) & BYTE_STOPS))
            at++;
        if (at >= end)
            return end;
        if (at_comment(notation, at, end) ||
            (notation->separator.length ? is_at(at, end, notation->separator)
                                        : byte_class(notation, at) & BYTE_BLANK))
            return at;
    }
}

static struct text trimmed(const struct notation *notation, const char *at, const char *end)
{
    while (end > at && byte_class(notation, end - 1) & BYTE_BLANK)
        end--;
    return (struct text){at, (size_t)(end - at)};
}

static enum cell_found next_word(const struct notation *notation, struct cell_cursor *cursor,
                                 struct text *cell)
{
    const char *at = skip_blanks(notation, cursor->at, cursor->end), *end = cursor->end;
    if (at == end || at_comment(notation, at, end))
        return CELL_NONE;
    if (!notation->quote || *at != notation->quote) {
        cursor->at = cell_end(notation, at, end);
        *cell = (struct text){at, (size_t)(cursor->at - at)};
        return CELL_FOUND;
    }
    const char *close = closing_quote(notation, at, end);
    *cell = (struct text){at + 1, (size_t)((close ? close : end) - at - 1)};
    cursor->at = close ? close + 1 : end;
    return CELL_FOUND;
}

enum cell_found lines_next_cell(const struct notation *notation, struct cell_cursor *cursor,
                                struct scratch *scratch, struct text *cell)
{
    if (cursor->at > cursor->end)
        return CELL_NONE;
    if (notation->separator.length == 0)
        return next_word(notation, cursor, cell);
    const char *end = cursor->end, *at = skip_blanks(notation, cursor->at, end);
    bool quoted = notation->quote && at < end && *at == notation->quote;
    const char *close = quoted ? closing_quote(notation, at, end) : NULL,
               *stop = cell_end(notation, close ? close + 1 : at, end);
    cursor->at = is_at(stop, end, notation->separator) ? stop + notation->separator.length : end + 1;
    *cell = trimmed(notation, at, stop);
    if (!quoted)
        return CELL_FOUND;
    if (!close || cell->bytes + cell->length != close + 1)
        return CELL_BADLY_QUOTED;
    *cell = (struct text){at + 1, (size_t)(close - at - 1)};

    if (!memchr(cell->bytes, notation->quote, cell->length))
        return CELL_FOUND;
    char *copy = scratch_take(scratch, cell->length);
    size_t length = 0;
    if (!copy)
        return CELL_NO_MEMORY;
    for (size_t i = 0; i < cell->length; i += cell->bytes[i] == notation->quote ? 2 : 1)
        copy[length++] = cell->bytes[i];
    *cell = (struct text){copy, length};
    return CELL_FOUND;
}

enum cell_found lines_rest(const struct notation *notation, struct cell_cursor *cursor, struct text *cell)
{
    if (cursor->at > cursor->end)
        return CELL_NONE;
    const char *at = skip_blanks(notation, cursor->at, cursor->end),
               *end = notation->comment_anywhere ? at : cursor->end;
    while (end < cursor->end && !at_comment(notation, end, cursor->end))
        end++;
    *cell = trimmed(notation, at, end);
    cursor->at = cursor->end + 1;
    if (notation->quote && cell->length >= 2 && *at == notation->quote &&
        closing_quote(notation, at, end) == at + cell->length - 1)
        *cell = (struct text){at + 1, cell->length - 2};
    else if (cell->length == 0 && notation->separator.length == 0)
        return CELL_NONE;
    return CELL_FOUND;
}

bool lines_at_end(const struct notation *notation, struct cell_cursor cursor)
{
    const char *at = cursor.at, *end = cursor.end;
    while (at < end) {
        if (byte_class(notation, at) & BYTE_BLANK)
            at++;
        else if (is_at(at, end, notation->separator))
            at += notation->separator.length;
        else if (notation->separator.length && notation->quote && at[0] == notation->quote &&
                 at[1] == notation->quote)
            at += 2;
        else
            return at_comment(notation, at, end);
    }
    return true;
}
