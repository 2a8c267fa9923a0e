#include "tdl/guess/sample.h"

#include "tdl/sources/text/convert.h"

enum { COLUMN_LIMIT = 900, CELL_LIMIT = 200 };

const char *const sample_missing_words[] = {"NA", "N/A", "NaN", "nan", "null", "NULL", "None", "-", NULL};

struct row {
    struct column *cells;
    size_t count, line;
};

/* The sample's lines under one separator. */
struct reading {
    struct source_syntax syntax;
    struct notation notation;
    struct row rows[SAMPLE_ROW_LIMIT];
    size_t row_count, width, agreeing;
    const char *date_format; /* of the dates whose cells were joined */
};

/* Dates that hold a blank or a comma. Longer ones come first. */
static const char *const long_dates[] = {"%F %T,%f",     "%FT%T,%f",       "%F %T %z",    "%F %T",
                                         "[%F %T]",      "%d.%m.%Y %T,%f", "%d.%m.%Y %T", "%d %b %Y %T",
                                         "%b %d, %Y %T", "%b %d, %Y, %T",  "%b %d, %Y",   "%a %b %d %T %Y",
                                         "%b %d %T",     "%T,%f"};

static bool is_blank_row(struct row row)
{
    for (size_t i = 0; i < row.count; i++)
        if (row.cells[i].name.length)
            return false;
    return true;
}

/* Of a time that ends in a comma and digits; 0 for any other text. */
static size_t digits_after_comma(struct text text)
{
    size_t count = 0;
    while (count < text.length && is_digit(text.bytes[text.length - 1 - count]))
        count++;
    bool follows_seconds = text.length > count + 4 && text.bytes[text.length - count - 1] == ',' &&
                           text.bytes[text.length - count - 4] == ':';
    return follows_seconds ? count : 0;
}

/* How many cells from `first` on make one date, or 0. A number after a time is a fraction only with 3, 6 or 9
 * digits. */
static size_t measure_date(const struct reading *reading, struct row row, size_t first, const char *format)
{
    const char *start = row.cells[first].name.bytes, *end = start + row.cells[first].name.length;
    int64_t time = 0;
    if (date_parse(row.cells[first].name, format, 0, &time))
        return 0;
    for (size_t count = 2; count <= DATE_CELL_LIMIT && first + count <= row.count; count++) {
        struct text next = row.cells[first + count - 1].name;
        /* A quoted cell may be a copy. */
        if ((uintptr_t)next.bytes - (uintptr_t)end > 3)
            return 0;
        end = next.bytes + next.length;
        struct text date = {start, (size_t)(end - start)};
        if (date_parse(date, format, 0, &time))
            return reading->notation.separator.length && digits_after_comma(date) % 3 ? 0 : count;
    }
    return 0;
}

static void join_dates(struct reading *reading, struct row *row)
{
    for (size_t first = 0; first < row->count; first++) {
        size_t count = reading->date_format ? measure_date(reading, *row, first, reading->date_format) : 0;
        for (size_t i = 0; i < COUNT_OF(long_dates) && !reading->date_format; i++) {
            count = measure_date(reading, *row, first, long_dates[i]);
            reading->date_format = count ? long_dates[i] : NULL;
        }
        if (count == 0)
            continue;
        struct column *cells = row->cells + first;
        cells[0].name.length =
            (size_t)(cells[count - 1].name.bytes + cells[count - 1].name.length - cells[0].name.bytes);
        memmove(cells + 1, cells + count, (row->count - first - count) * sizeof *cells);
        row->count -= count - 1;
    }
}

/* Whether the row's first comma stands inside a date that other text follows, as in a log. */
static bool splits_date(struct row row)
{
    if (row.count < 2 || (uintptr_t)row.cells[1].name.bytes - (uintptr_t)row.cells[0].name.bytes >
                             row.cells[0].name.length + 2)
        return false;
    struct text before = row.cells[0].name, after = row.cells[1].name;
    size_t digits = 0;
    while (digits < after.length && is_digit(after.bytes[digits]))
        digits++;
    if (digits < 3 || digits == after.length || !strchr(" ]", after.bytes[digits]))
        return false;
    int64_t time = 0;
    struct text through = {before.bytes, (size_t)(after.bytes + digits - before.bytes)};
    return digits_after_comma(through) || date_parse(through, "%b %d, %Y", 0, &time);
}

static int read_rows(struct sample *sample, struct text text, const char *separator, bool joins_dates,
                     struct reading *reading)
{
    *reading = (struct reading){.syntax = {.quote = "\"", .finds_separator = separator != NULL}};
    notation_init(&reading->notation, &reading->syntax, separator, NULL);
    const char *at = text.bytes, *limit = at + text.length;
    for (size_t line = 0; at < limit && reading->row_count < SAMPLE_ROW_LIMIT; line++) {
        struct row row = {.line = line};
        bool is_comment = *at == '#';
        row.cells = header_split(&reading->notation, &at, limit, &sample->scratch, &row.count);
        if (!row.cells)
            return -1;
        sample->has_comments |= is_comment;
        if (is_comment || is_blank_row(row))
            continue;
        if (joins_dates)
            join_dates(reading, &row);
        reading->rows[reading->row_count++] = row;
    }

    for (size_t i = 0; i < reading->row_count; i++) {
        size_t agreeing = 0, width = reading->rows[i].count;
        for (size_t other = 0; other < reading->row_count; other++)
            agreeing += reading->rows[other].count == width;
        if (width > 1 && !(text_is(reading->notation.separator, ",") && splits_date(reading->rows[i])) &&
            (agreeing > reading->agreeing || (agreeing == reading->agreeing && width > reading->width))) {
            reading->agreeing = agreeing;
            reading->width = width;
        }
    }

    return 0;
}

/* Commas also stand inside numbers and blanks inside names, so any other separator wins a tie. */
static struct reading *choose_reading(struct sample *sample, struct text text)
{
    static const char *const separators[] = {"\t", ";", "|", ",", NULL, ":"};
    struct reading *best = NULL;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        struct reading *reading = scratch_take(&sample->scratch, sizeof *reading);
        struct reading *joined = scratch_take(&sample->scratch, sizeof *joined);
        if (!reading || !joined || read_rows(sample, text, separators[i], false, reading) ||
            read_rows(sample, text, separators[i], true, joined))
            return NULL;
        /* A header that names each part of a date keeps them apart. */
        if (joined->date_format && joined->agreeing >= reading->agreeing)
            reading = joined;
        if (!best || (reading->agreeing > best->agreeing && best->agreeing * 10 < best->row_count * 7)) {
            best = reading;
            sample->separator = separators[i];
        }
    }
    return best;
}

static bool is_missing(struct sample *sample, struct text cell)
{
    for (const char *const *word = sample_missing_words; *word; word++)
        if (text_is(cell, *word))
            return sample->has_missing_words = true;
    return cell.length == 0;
}

static bool reads_as(const struct notation *notation, enum field_kind kind, const char *date_format,
                     struct text text, struct decimal *number)
{
    struct field_syntax syntax = {.date_format = date_format};
    struct field_plan field = {.syntax = &syntax, .kind = kind};
    struct cell cell;
    clock_of_unit("seconds", &field.clock);
    if ((kind == KIND_INTEGER &&
         (memchr(text.bytes, '.', text.length) || memchr(text.bytes, ',', text.length))) ||
        convert_cell(notation, &field, text, &cell))
        return false;
    *number = decimal_of_cell(&cell);
    return true;
}

static bool column_reads_as(struct sample *sample, const struct notation *notation,
                            struct sampled_column *column)
{
    size_t present = 0;
    column->has_gaps = false;
    for (size_t row = 0; row < sample->row_count; row++) {
        column->numbers[row] = (struct decimal){0, 0};
        if (is_missing(sample, column->cells[row]))
            column->has_gaps = true;
        else if (column->kind == KIND_TEXT || reads_as(notation, column->kind, column->date_format,
                                                       column->cells[row], &column->numbers[row]))
            present++;
        else
            return false;
    }
    return present || column->kind == KIND_TEXT;
}

static void classify_column(struct sample *sample, const struct notation *notation, const char *date_format,
                            struct sampled_column *column)
{
    static const enum field_kind kinds[] = {KIND_INTEGER, KIND_DECIMAL, KIND_DATE, KIND_DURATION, KIND_TEXT};
    column->kind = KIND_DATE;
    column->date_format = date_format;
    bool is_known = column->date_format && column_reads_as(sample, notation, column);
    for (size_t i = 0; i < COUNT_OF(kinds) && !is_known; i++) {
        column->kind = kinds[i];
        column->date_format = NULL;
        is_known = column_reads_as(sample, notation, column);
    }
    for (size_t row = 0; row < sample->row_count; row++) {
        size_t first = 0;
        while (!text_equals(column->cells[first], column->cells[row]))
            first++;
        column->distinct += first == row;
    }
}

static bool is_header(const struct reading *reading, struct row row)
{
    const struct notation *notation = &reading->notation;
    struct decimal number;
    size_t named = 0;
    for (size_t i = 0; i < row.count; i++) {
        struct text cell = row.cells[i].name;
        if (reads_as(notation, KIND_DECIMAL, NULL, cell, &number) ||
            reads_as(notation, KIND_TIME, NULL, cell, &number) ||
            reads_as(notation, KIND_DATE, reading->date_format, cell, &number))
            return false;
        named += cell.length > 0;
    }
    return 2 * named > row.count;
}

/* Keeps the rows of the usual width, from the header on. A title may be padded to that width. */
static struct row *find_table(struct sample *sample, struct reading *reading)
{
    size_t kept = 0;
    for (size_t i = 0; i < reading->row_count; i++) {
        struct row row = reading->rows[i];
        bool is_title = kept == 0 && is_blank_row((struct row){row.cells + 1, row.count - 1, 0});
        if (row.count == reading->width && !is_title)
            reading->rows[kept++] = row;
        for (size_t cell = 0; cell < row.count; cell++)
            reading->notation.decimal_comma |= convert_find_mark(row.cells[cell].name) == MARK_COMMA ||
                                               (text_is(reading->notation.separator, ";") &&
                                                convert_find_mark(row.cells[cell].name) == MARK_MAYBE_COMMA);
    }
    sample->has_header = kept && is_header(reading, reading->rows[0]);
    sample->title_lines = kept ? reading->rows[0].line : 0;
    sample->row_count = kept - sample->has_header;
    return reading->rows + sample->has_header;
}

static int begin_column(struct sample *sample, struct sampled_column *column, struct text header)
{
    *column = (struct sampled_column){
        .header = header,
        .numbers = scratch_take(&sample->scratch, SAMPLE_ROW_LIMIT * sizeof *column->numbers),
        .cells = scratch_take(&sample->scratch, SAMPLE_ROW_LIMIT * sizeof *column->cells)};
    for (size_t row = 0; column->cells && row < SAMPLE_ROW_LIMIT; row++)
        column->cells[row] = text_of("");
    return header.bytes && column->numbers && column->cells ? 0 : -1;
}

int sample_take(struct sample *sample, struct text text, struct error *error)
{
    struct reading *reading = choose_reading(sample, text);
    if (!reading)
        return fail_memory(error);
    const struct row *rows = find_table(sample, reading);
    if (sample->row_count == 0 || reading->width > COLUMN_LIMIT || memchr(text.bytes, 0, text.length))
        return fail(error,
                    "this is no table of two or more columns; travert-tdl(5) tells how to describe it");
    sample->column_count = reading->width;
    sample->has_long_dates = reading->date_format != NULL;
    sample->columns = scratch_take(&sample->scratch, sample->column_count * sizeof *sample->columns);
    for (size_t i = 0; sample->columns && i < sample->column_count; i++) {
        struct sampled_column *column = &sample->columns[i];
        if (begin_column(sample, column, sample->has_header ? reading->rows[0].cells[i].name : text_of("")))
            return fail_memory(error);
        for (size_t row = 0; row < sample->row_count; row++)
            column->cells[row] = rows[row].cells[i].name;
        classify_column(sample, &reading->notation, reading->date_format, column);
    }
    return sample->columns ? 0 : fail_memory(error);
}

struct text sample_keep(struct sample *sample, struct text text)
{
    char *copy = scratch_take(&sample->scratch, text.length);
    return (struct text){copy ? memcpy(copy, text.bytes, text.length) : NULL, text.length};
}

int sample_add(struct sample *sample, struct text header, struct text cell)
{
    size_t i = 0;
    while (i < sample->column_count && !text_equals(sample->columns[i].header, header))
        i++;
    if (i == COLUMN_LIMIT)
        return 0;
    if (!sample->columns)
        sample->columns = scratch_take(&sample->scratch, COLUMN_LIMIT * sizeof *sample->columns);
    if (!sample->columns ||
        (i == sample->column_count && begin_column(sample, &sample->columns[i], sample_keep(sample, header))))
        return -1;
    sample->column_count += i == sample->column_count;
    cell.length = cell.length < CELL_LIMIT ? cell.length : CELL_LIMIT;
    sample->columns[i].cells[sample->row_count] = sample_keep(sample, cell);
    return sample->columns[i].cells[sample->row_count].bytes ? 0 : -1;
}

void sample_classify(struct sample *sample)
{
    struct source_syntax syntax = {0};
    struct notation notation;
    notation_init(&notation, &syntax, NULL, NULL);
    sample->has_header = true;
    for (size_t i = 0; i < sample->column_count; i++)
        classify_column(sample, &notation, NULL, &sample->columns[i]);
}

void sample_release(struct sample *sample)
{
    scratch_release(&sample->scratch);
}
