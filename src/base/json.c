#include "base/json.h"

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

static enum json_token read_string(struct json_reader *reader, enum json_token token, struct text *text)
{
    const char *bytes = reader->unread.bytes;
    size_t length = reader->unread.length, end = 1;
    for (; end < length && bytes[end] != '"'; end++) {
        if ((unsigned char)bytes[end] < ' ')
            return refuse(reader, "a string has a control character, or lacks its closing quote");
        if (bytes[end] != '\\')
            continue;
        if (++end == length || (bytes[end] == 'u' && length - end <= 4))
            return run_out(reader);
        if (bytes[end] == 'u' ? read_code_unit(bytes + end + 1) < 0
                              : !memchr(escape_letters, bytes[end], sizeof escape_letters - 1))
            return refuse(reader, "a string has an invalid escape");
    }
    if (end == length)
        return run_out(reader);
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

static bool skip_digits(struct text text, size_t *at)
{
    size_t first = *at;
    while (*at < text.length && is_digit(text.bytes[*at]))
        ++*at;
    return *at > first;
}

static enum json_token read_number(struct json_reader *reader, struct text *text)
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
        return refuse(reader, "expected a JSON value");
    *text = (struct text){unread.bytes, end};
    advance(reader, end);
    reader->state = AFTER_VALUE;
    return JSON_NUMBER;
}

static enum json_token read_value(struct json_reader *reader, struct text *text)
{
    static const char *const words[] = {"true", "false", "null"};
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
    for (unsigned i = 0; i < COUNT_OF(words); i++) {
        if (first != words[i][0])
            continue;
        if (!text_starts_with(reader->unread, text_of(words[i])))
            return text_starts_with(text_of(words[i]), reader->unread)
                       ? run_out(reader)
                       : refuse(reader, "expected a JSON value");
        advance(reader, strlen(words[i]));
        reader->state = AFTER_VALUE;
        return JSON_TRUE + i;
    }
    return read_number(reader, text);
}

/* Also takes a colon or a comma where one is due. */
static void skip_between_tokens(struct json_reader *reader)
{
    for (; reader->unread.length; advance(reader, 1)) {
        char byte = reader->unread.bytes[0];
        if (byte == ':' && reader->state == AT_COLON)
            reader->state = AT_VALUE;
        else if (byte == ',' && reader->state == AFTER_VALUE && reader->depth)
            reader->state = reader->in_object[reader->depth] ? AT_KEY : AT_VALUE;
        else if (byte == '\n')
            reader->lines++;
        else if (byte != ' ' && byte != '\t' && byte != '\r')
            return;
    }
}

enum json_token json_next(struct json_reader *reader, struct text *text)
{
    skip_between_tokens(reader);
    *text = (struct text){reader->unread.bytes, 0};
    bool is_complete = reader->state == AFTER_VALUE && reader->depth == 0;
    if (reader->unread.length == 0)
        return is_complete && !reader->has_more ? JSON_ENDED : run_out(reader);
    if (is_complete)
        return refuse(reader, "more follows the JSON value");
    char first = reader->unread.bytes[0];
    bool in_object = reader->in_object[reader->depth];
    if (first == (in_object ? '}' : ']') &&
        (reader->state == AFTER_VALUE || reader->state == AT_FIRST_ITEM)) {
        reader->depth--;
        reader->state = AFTER_VALUE;
        advance(reader, 1);
        return JSON_CLOSE;
    }
    if (reader->state == AFTER_VALUE)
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
