#include "tdl/sources/text/convert.h"

#include "base/digits.h"
#include "tdl/values/date.h"

enum { NUMBER_LIMIT = 64 };

/* A number without the blanks and apostrophes between its digits. */
struct spelling {
    char bytes[NUMBER_LIMIT];
    size_t length, commas, points;
    char last_mark;
};

static bool scan_number(struct text text, struct spelling *spelling)
{
    static const char *const gaps[] = {" ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99", "\xa0"};
    *spelling = (struct spelling){0};
    for (size_t i = 0; i < text.length; i++) {
        for (size_t gap = 0; gap < COUNT_OF(gaps) && i > 0; gap++) {
            size_t next = i + strlen(gaps[gap]);
            if (next + 3 <= text.length && memcmp(text.bytes + i, gaps[gap], next - i) == 0 &&
                is_digit(text.bytes[i - 1]) && is_digit(text.bytes[next + 2]) &&
                (next + 3 == text.length || !is_digit(text.bytes[next + 3])))
                i = next;
        }
        char byte = text.bytes[i];
        if (spelling->length + 1 == NUMBER_LIMIT || !byte || !strchr("0123456789+-.,eE", byte))
            return false;
        spelling->bytes[spelling->length++] = byte;
        spelling->commas += byte == ',';
        spelling->points += byte == '.';
        if (byte == ',' || byte == '.')
            spelling->last_mark = byte;
    }
    return true;
}

/* Whether `mark` stands between thousands, as in 12,345,678. */
static bool groups_thousands(const struct spelling *spelling, char mark)
{
    const char *at = spelling->bytes + strspn(spelling->bytes, "+-");
    size_t digits = strspn(at, "0123456789");
    if (digits == 0 || digits > 3 || *at == '0' || at[digits] != mark)
        return false;
    for (at += digits; *at == mark; at += 4)
        if (strspn(at + 1, "0123456789") != 3)
            return false;
    return !strchr(at, mark) && (*at | 0x20) != 'e';
}

bool convert_is_plain(struct text text)
{
    struct spelling spelling;
    struct decimal number;
    int64_t date = 0;
    return parse_decimal(text, &number) || (text.length && scan_number(text, &spelling) &&
                                            !date_parse(text, NULL, 0, &date) && !date_orders(text));
}

enum decimal_mark convert_find_mark(struct text text)
{
    struct spelling spelling;
    if (!scan_number(text, &spelling) || (spelling.last_mark == ',' ? spelling.commas : spelling.points) != 1)
        return MARK_NONE;
    if (spelling.commas + spelling.points == 1 && groups_thousands(&spelling, spelling.last_mark))
        return spelling.last_mark == ',' ? MARK_MAYBE_COMMA : MARK_MAYBE_POINT;
    return spelling.last_mark == ',' ? MARK_COMMA : MARK_POINT;
}

/* Rewrites `text` in `spelling` with a point and nothing between thousands, if it is a number. */
static enum fault normalise_number(const struct notation *notation, bool whole, struct text *text,
                                   struct spelling *spelling)
{
    if (!scan_number(*text, spelling))
        return FAULT_NONE;
    char last = spelling->last_mark, other = last == ',' ? '.' : ',', thousands = other;
    size_t lasts = last == ',' ? spelling->commas : spelling->points,
           others = spelling->commas + spelling->points - lasts;
    bool foreign = last == (notation->decimal_comma ? '.' : ',');
    if (others == 0 && groups_thousands(spelling, last) && (lasts > 1 || foreign)) {
        if (lasts == 1 && !whole)
            return FAULT_AMBIGUOUS_NUMBER;
        thousands = last;
    } else if (lasts > 1 || (others && !groups_thousands(spelling, other))) {
        return FAULT_NONE;
    }
    size_t length = 0;
    for (size_t i = 0; i < spelling->length; i++)
        if (spelling->bytes[i] != thousands)
            spelling->bytes[length++] = (char)(spelling->bytes[i] == ',' ? '.' : spelling->bytes[i]);
    *text = (struct text){spelling->bytes, length};
    return FAULT_NONE;
}

/* Spreadsheets count from 30 December 1899, and keep milliseconds at best. */
static bool parse_day_number(struct text text, int64_t *nanoseconds)
{
    const int64_t days_to_1970 = 25569, trillion = INT64_C(1000000000000);
    int64_t picodays = 0;
    if (!parse_scaled(text, 12, &picodays) || picodays < 0 || picodays > 100000 * trillion)
        return false;
    if (picodays >= days_to_1970 * trillion)
        picodays -= days_to_1970 * trillion;
    int64_t milliseconds = picodays / trillion * 86400000 + (picodays % trillion * 864 + 5000000) / 10000000;
    *nanoseconds = milliseconds * 1000000;
    return true;
}

bool convert_has_two_parts(struct text text)
{
    const char *colon = memchr(text.bytes, ':', text.length);
    size_t digits = 0;
    for (size_t i = 0; i < text.length; i++)
        digits += is_digit(text.bytes[i]);
    return colon && colon > text.bytes && colon + 3 == text.bytes + text.length && digits == text.length - 1;
}

/* 1:30 PM, as the time since midnight. */
static bool parse_twelve_hours(struct text text, int64_t *nanoseconds)
{
    const int64_t day = INT64_C(86400000000000);
    if (!date_parse(text, "%I:%M %p", 0, nanoseconds) && !date_parse(text, "%I:%M:%S %p", 0, nanoseconds))
        return false;
    *nanoseconds %= day;
    return true;
}

static enum fault convert_time(const struct notation *notation, const struct field_plan *field,
                               struct text text, struct cell *cell)
{
    int zone = notation->syntax->zone;
    *cell = cell_make(CELL_TIME, 0);
    if (field->kind == KIND_DURATION)
        return duration_parse(text, &cell->integer) || clock_parse(&field->clock, text, &cell->integer)
                   ? FAULT_NONE
                   : FAULT_TYPE;
    if (field->kind == KIND_DATE)
        return date_parse(text, field->syntax->date_format, zone, &cell->integer) ? FAULT_NONE : FAULT_TYPE;
    struct decimal plain;
    if (notation->day_numbers && parse_decimal(text, &plain))
        return parse_day_number(text, &cell->integer) ? FAULT_NONE : FAULT_TYPE;
    if (notation->hours_first && convert_has_two_parts(text) && duration_parse(text, &cell->integer)) {
        cell->integer *= 60; /* of at most a million minutes */
        return FAULT_NONE;
    }
    if (time_parse(text, &field->clock, zone, &cell->integer) ||
        date_parse_ordered(text, notation->date_order, zone, &cell->integer) ||
        parse_twelve_hours(text, &cell->integer))
        return FAULT_NONE;
    struct decimal number;
    if (parse_decimal(text, &number))
        return FAULT_OVERFLOW;
    return date_orders(text) ? FAULT_AMBIGUOUS_DATE : FAULT_TYPE;
}

static enum fault convert_number(const struct notation *notation, const struct field_plan *field,
                                 struct text text, struct cell *cell)
{
    bool whole = field->kind == KIND_INTEGER || field->kind == KIND_UNSIGNED;
    struct spelling spelling;
    if (notation->regional_numbers && field->kind != KIND_HEX && field->kind != KIND_DATE &&
        normalise_number(notation, whole, &text, &spelling))
        return FAULT_AMBIGUOUS_NUMBER;
    if (field->kind >= KIND_TIME)
        return convert_time(notation, field, text, cell);
    *cell = field->kind == KIND_HEX ? cell_parse_hex(text) : cell_parse_number(text);
    if (whole && cell->kind == CELL_DECIMAL)
        return cell->exponent >= 0 ? FAULT_OVERFLOW : FAULT_TYPE;
    bool negative = cell->kind == CELL_INTEGER && cell->integer < 0;
    return cell->kind == CELL_MISSING || (negative && field->kind == KIND_UNSIGNED) ? FAULT_TYPE : FAULT_NONE;
}

static bool is_missing_word(const struct notation *notation, struct text text)
{
    for (const struct expression *word = notation->syntax->missing_words; word; word = word->next)
        if (text_equals(text, text_of_cell(&word->literal)))
            return true;
    return text.length == 0 && notation->separator.length;
}

static bool is_constant(const struct field_plan *field, const struct cell *cell)
{
    for (const struct expression *constant = field->syntax->constants; constant; constant = constant->next)
        if (arithmetic_relate(&constant->literal, cell, &field->clock) == RELATION_EQUAL)
            return true;
    return false;
}

enum fault convert_cell(const struct notation *notation, const struct field_plan *field, struct text text,
                        struct cell *cell)
{
    const struct field_syntax *syntax = field->syntax;
    size_t prefix = syntax->prefix ? strlen(syntax->prefix) : 0;
    if (prefix && !text_starts_with(text, text_of(syntax->prefix)))
        return FAULT_CONSTANT;
    if (prefix || (field->kind != KIND_TEXT && field->kind != KIND_NAME))
        text = text_trim((struct text){text.bytes + prefix, text.length - prefix});
    *cell = cell_missing();
    if (syntax->optional &&
        (is_missing_word(notation, text) || (text.length == 0 && field->kind != KIND_TEXT)))
        return FAULT_NONE;
    enum fault fault = FAULT_NONE;
    if (text.length == 0 && field->kind != KIND_TEXT)
        fault = FAULT_EMPTY;
    else if (field->kind == KIND_TEXT || field->kind == KIND_NAME)
        *cell = cell_text(text);
    else
        fault = convert_number(notation, field, text, cell);
    return syntax->constants && (fault || !is_constant(field, cell)) ? FAULT_CONSTANT : fault;
}
