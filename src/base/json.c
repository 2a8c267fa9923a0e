#include "base/json.h"

#include "base/bits.h"
#include "base/digits.h"
#include "base/escape.h"

static const char escape_letters[] = "\"\\/bfnrt", escaped_bytes[] = "\"\\/\b\f\n\r\t";

static void advance(struct json_reader *reader, size_t size)
{
    reader->unread = (struct text){reader->unread.bytes + size, reader->unread.length - size};
}

static enum json_token refuse(struct json_reader *reader, const char *fault)
{
    reader->fault = fault;
    return JSON_FAILED;
}

static enum json_token run_out(struct json_reader *reader)
{
    return reader->has_more ? JSON_NEEDS_MORE : refuse(reader, "the JSON is cut short");
}

/* The four digits after \u, or -1. */
static int32_t read_code_unit(const char *digits)
{
    int32_t unit = 0;
    for (size_t i = 0; i < 4; i++) {
        int letter = (digits[i] | 0x20) - 'a';
        if (!is_digit(digits[i]) && (letter < 0 || letter > 5))
            return -1;
        unit = unit << 4 | (is_digit(digits[i]) ? digits[i] - '0' : 10 + letter);
    }
    return unit;
}

/* The offset of the first quote, backslash or control character from `at` on, or the length. */
static ALWAYS_INLINE size_t find_special(struct text text, size_t at)
{
    for (; at + 8 <= text.length; at += 8) {
        uint64_t word = load_little(text.bytes + at, 8);
        /* Flipping this bit puts the quote just above the controls. */
        uint64_t low = word ^ IN_EVERY_BYTE(2), slash = word ^ IN_EVERY_BYTE('\\');
        uint64_t found =
            ((low - IN_EVERY_BYTE(0x21)) | (slash - IN_EVERY_BYTE(1))) & ~word & IN_EVERY_BYTE(0x80);
        if (found)
            return at + trailing_zeros(found) / 8;
    }
    while (at < text.length && (unsigned char)text.bytes[at] >= ' ' && text.bytes[at] != '"' &&
           text.bytes[at] != '\\')
        at++;
    return at;
}

/* Moves `end` from a special byte to the closing quote. Gives JSON_STRING, or why not. */
static NEVER_INLINE enum json_token scan_string(struct json_reader *reader, size_t *end)
{
    struct text unread = reader->unread;
    uint64_t lines = 0;
    for (size_t at = *end; (reader->scanned = at) < unread.length; at = find_special(unread, at + 1)) {
        char byte = unread.bytes[at];
        if (byte == '"') {
            reader->lines += lines;
            *end = at;
            return JSON_STRING;
        }
        /* Where each value is a line, a line end in a string is where one was cut. */
        bool ends_line = byte == '\n' && reader->lines == reader->lines_before_value;
        if (byte != '\\' && (!reader->is_lenient || byte == '\0' || ends_line))
            return refuse(reader, "a string has a control character, or lacks its closing quote");
        lines += byte == '\n';
        if (byte != '\\')
            continue;
        reader->has_escapes = true;
        if (++at == unread.length || (unread.bytes[at] == 'u' && unread.length - at <= 4))
            break;
        if (unread.bytes[at] == 'u' ? read_code_unit(unread.bytes + at + 1) < 0
                                    : !memchr(escape_letters, unread.bytes[at], sizeof escape_letters - 1))
            return refuse(reader, "a string has an invalid escape");
    }
    return run_out(reader);
}

static ALWAYS_INLINE enum json_token read_string(struct json_reader *reader, enum json_token token,
                                                 struct text *text)
{
    const char *bytes = reader->unread.bytes;
    size_t end = find_special(reader->unread, 1);
    reader->has_escapes = false;
    if (UNLIKELY(end == reader->unread.length || bytes[end] != '"')) {
        enum json_token scanned = scan_string(reader, &end);
        if (scanned != JSON_STRING)
            return scanned;
    }
    *text = (struct text){bytes + 1, end - 1};
    advance(reader, end + 1);
    reader->state = token == JSON_KEY ? AT_COLON : AFTER_VALUE;
    return token;
}

static bool skip_any(struct text text, size_t *at, char one, char other)
{
    bool found = *at < text.length && (text.bytes[*at] == one || text.bytes[*at] == other);
    *at += found;
    return found;
}

static ALWAYS_INLINE bool skip_digits(struct text text, size_t *at)
{
    size_t first = *at;
    for (; *at + 8 <= text.length; *at += 8) {
        uint64_t others = digits_mark_others(load_little(text.bytes + *at, 8) ^ IN_EVERY_BYTE('0'));
        if (others) {
            *at += trailing_zeros(others) / 8;
            return *at > first;
        }
    }
    while (*at < text.length && is_digit(text.bytes[*at]))
        ++*at;
    return *at > first;
}

static NEVER_INLINE enum json_token read_word(struct json_reader *reader)
{
    /* Those after the third are how Python and C print what JSON has no number for. */
    static const char *const words[] = {"true",      "false", "null", "NaN", "Infinity",
                                        "-Infinity", "nan",   "-nan", "inf", "-inf"};
    for (unsigned i = 0; i < (reader->is_lenient ? COUNT_OF(words) : 3); i++) {
        if (text_starts_with(reader->unread, text_of(words[i]))) {
            advance(reader, strlen(words[i]));
            reader->state = AFTER_VALUE;
            return i < 2 ? JSON_TRUE + i : JSON_NULL;
        }
        if (text_starts_with(text_of(words[i]), reader->unread))
            return run_out(reader);
    }
    return refuse(reader, "expected a JSON value");
}

static NEVER_INLINE enum json_token read_number(struct json_reader *reader, struct text *text)
{
    struct text unread = reader->unread;
    size_t end = 0;
    skip_any(unread, &end, '-', '-');
    bool is_valid = skip_any(unread, &end, '0', '0') || skip_digits(unread, &end);
    if (is_valid && skip_any(unread, &end, '.', '.'))
        is_valid = skip_digits(unread, &end);
    if (is_valid && skip_any(unread, &end, 'e', 'E')) {
        skip_any(unread, &end, '+', '-');
        is_valid = skip_digits(unread, &end);
    }
    if (end == unread.length && (reader->has_more || !is_valid))
        return run_out(reader);
    if (!is_valid)
        return read_word(reader);
    *text = (struct text){unread.bytes, end};
    advance(reader, end);
    reader->state = AFTER_VALUE;
    return JSON_NUMBER;
}

static ALWAYS_INLINE enum json_token read_value(struct json_reader *reader, struct text *text)
{
    char first = reader->unread.bytes[0];
    if (first == '"')
        return read_string(reader, JSON_STRING, text);
    if (first == '{' || first == '[') {
        if (reader->depth == JSON_DEPTH_LIMIT)
            return refuse(reader, "the JSON is nested more than 2048 deep");
        reader->in_object[++reader->depth] = first == '{';
        reader->state = AT_FIRST_ITEM;
        advance(reader, 1);
        return first == '{' ? JSON_OBJECT : JSON_ARRAY;
    }
    return read_number(reader, text);
}

/* Up to eight, which is most of an indentation. */
static ALWAYS_INLINE size_t count_spaces(const char *at, const char *end)
{
    uint64_t others = end - at >= 8 ? load_little(at, 8) ^ IN_EVERY_BYTE(' ') : 1;
    return others ? trailing_zeros(others) / 8 : 8;
}

/* Also takes a colon or a comma where one is due. */
static ALWAYS_INLINE void skip_between_tokens(struct json_reader *reader)
{
    const char *at = reader->unread.bytes, *end = at + reader->unread.length;
    for (; at < end; at++) {
        if ((unsigned char)*at > ':' || *at == '"')
            break;
        if (*at == ' ')
            continue;
        if (*at == ':' && reader->state == AT_COLON) {
            reader->state = AT_VALUE;
        } else if (*at == ',' && reader->state == AFTER_VALUE && (reader->is_lenient || reader->depth)) {
            reader->state = reader->is_lenient                 ? AT_FIRST_ITEM
                            : reader->in_object[reader->depth] ? AT_KEY
                                                               : AT_VALUE;
        } else if (*at == '\n') {
            reader->lines++;
            at += count_spaces(at + 1, end);
        } else if (*at != '\t' && *at != '\r') {
            break;
        }
    }
    reader->unread = (struct text){at, (size_t)(end - at)};
}

static bool is_in_top_array(const struct json_reader *reader)
{
    return reader->depth == 1 && !reader->in_object[1];
}

static enum json_token end_text(struct json_reader *reader)
{
    bool may_end = reader->is_lenient ? reader->depth == 0 || is_in_top_array(reader)
                                      : reader->depth == 0 && reader->state == AFTER_VALUE;
    return may_end && !reader->has_more ? JSON_ENDED : run_out(reader);
}

/* The short way from a key to a string or a number. */
static ALWAYS_INLINE bool take_colon(struct json_reader *reader)
{
    const char *at = reader->unread.bytes;
    if (reader->state != AT_COLON || reader->unread.length < 3 || at[0] != ':')
        return false;
    size_t size = 1 + (at[1] == ' ');
    if (at[size] != '"' && !is_digit(at[size]))
        return false;
    advance(reader, size);
    reader->state = AT_VALUE;
    return true;
}

enum json_token json_next(struct json_reader *reader, struct text *text)
{
    if (take_colon(reader)) {
        *text = (struct text){reader->unread.bytes, 0};
        return text->bytes[0] == '"' ? read_string(reader, JSON_STRING, text) : read_number(reader, text);
    }
    skip_between_tokens(reader);
    *text = (struct text){reader->unread.bytes, 0};
    if (reader->unread.length == 0)
        return end_text(reader);
    char first = reader->unread.bytes[0];
    bool in_object = reader->in_object[reader->depth];
    if (UNLIKELY(reader->depth == 0)) {
        reader->lines_before_value = reader->lines;
        return reader->state == AFTER_VALUE && !reader->is_lenient
                   ? refuse(reader, "more follows the JSON value")
                   : read_value(reader, text);
    }
    if (first == (in_object ? '}' : ']') &&
        (reader->state == AFTER_VALUE || reader->state == AT_FIRST_ITEM)) {
        reader->depth--;
        reader->state = AFTER_VALUE;
        advance(reader, 1);
        return JSON_CLOSE;
    }
    if (reader->state == AFTER_VALUE && !(reader->is_lenient && first == '{' && is_in_top_array(reader)))
        return refuse(reader, in_object ? "expected `,` or `}`" : "expected `,` or `]`");
    if (reader->state == AT_COLON)
        return refuse(reader, "expected `:`");
    if (!in_object || reader->state == AT_VALUE)
        return read_value(reader, text);
    return first == '"' ? read_string(reader, JSON_KEY, text) : refuse(reader, "expected a key in quotes");
}

/* `at` is at the backslash of a \u escape, and moves past the character. */
static uint32_t take_character(const char **at, const char *end)
{
    enum { HIGH = 0xd800, LOW = 0xdc00, REPLACEMENT = 0xfffd };
    int32_t first = read_code_unit(*at + 2);
    *at += 6;
    if ((first & ~0x7ff) != HIGH)
        return (uint32_t)first;
    int32_t second = end - *at >= 6 && (*at)[0] == '\\' && (*at)[1] == 'u' ? read_code_unit(*at + 2) : 0;
    if (first >= LOW || (second & ~0x3ff) != LOW)
        return REPLACEMENT;
    *at += 6;
    return (uint32_t)(0x10000 + ((first - HIGH) << 10) + (second - LOW));
}

void json_unescape(struct text text, struct buffer *out)
{
    const char *at = text.bytes, *end = at + text.length;
    for (const char *escape; (escape = memchr(at, '\\', (size_t)(end - at)));) {
        buffer_append(out, at, (size_t)(escape - at));
        at = escape;
        if (at[1] == 'u') {
            append_utf8(out, take_character(&at, end));
        } else {
            buffer_append(out, &escaped_bytes[strchr(escape_letters, at[1]) - escape_letters], 1);
            at += 2;
        }
    }
    buffer_append(out, at, (size_t)(end - at));
}
