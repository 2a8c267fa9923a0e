#include "base/escape.h"

#include <inttypes.h>

#include "base/number.h"

/* The length of the valid sequence of several bytes that starts `text`, or 0. */
static size_t decode_sequence(const unsigned char *bytes, size_t available, uint32_t *character)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > available)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    *character = code;
    return length;
}

uint32_t text_next_character(struct text text, size_t *at)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes + *at;
    uint32_t character = bytes[0];
    size_t length = character < 0x80 ? 0 : decode_sequence(bytes, text.length - *at, &character);
    *at += length ? length : 1;
    return character;
}

void append_utf8(struct buffer *out, uint32_t character)
{
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    size_t more = (size_t)(character >= 0x80) + (size_t)(character >= 0x800) + (size_t)(character >= 0x10000);
    char *room = buffer_room(out, sizeof leads);
    if (!room)
        return;
    for (size_t i = more; i > 0; i--, character >>= 6)
        room[i] = (char)(0x80 | (character & 0x3f));
    room[0] = (char)(leads[more] | character);
    out->length += more + 1;
}

static bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0);
}

/* Line and paragraph separators, and the embeddings, overrides and isolates of direction. */
static bool changes_layout(uint32_t character)
{
    return (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

bool character_is_invisible(uint32_t character)
{
    return is_control(character) || changes_layout(character);
}

static void append_visibly(struct buffer *out, uint32_t character)
{
    if (character == '\n')
        buffer_append_string(out, "\\n");
    else if (character == '\r')
        buffer_append_string(out, "\\r");
    else if (character == '\t')
        buffer_append_string(out, "\\t");
    else if (is_control(character))
        buffer_printf(out, "\\x%02" PRIx32, character);
    else if (changes_layout(character))
        buffer_printf(out, "\\u%04" PRIx32, character);
    else
        append_utf8(out, character);
}

void escape_terminal(struct buffer *out, struct text text)
{
    for (size_t at = 0; at < text.length;)
        append_visibly(out, text_next_character(text, &at));
}

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static bool looks_like_formula(struct text text)
{
    struct decimal number;
    struct text trimmed = text_trim(text);
    return trimmed.length && is_one_of(trimmed.bytes[0], "=+-@") && !parse_decimal(text, &number);
}

static bool needs_quotes(struct text text, const char *marks)
{
    for (size_t i = 0; i < text.length; i++) {
        if (is_one_of(text.bytes[i], marks))
            return true;
    }
    return text_trim(text).length != text.length;
}

/* The characters in `kept` are not spelled out. */
static void append_cell(struct buffer *out, struct text text, bool is_quoted, bool is_guarded,
                        const char *kept)
{
    buffer_append_string(out, is_quoted ? "\"" : "");
    buffer_append_string(out, is_guarded ? "'" : "");
    for (size_t at = 0; at < text.length;) {
        uint32_t character = text_next_character(text, &at);
        if (character == '"')
            append_utf8(out, '"');
        if (character < ' ' && is_one_of((char)character, kept))
            append_utf8(out, character);
        else
            append_visibly(out, character);
    }
    buffer_append_string(out, is_quoted ? "\"" : "");
}

void escape_csv(struct buffer *out, struct text text)
{
    append_cell(out, text, needs_quotes(text, "\",;"), looks_like_formula(text), "");
}

/* A spreadsheet that expects semicolons or tabs splits there, unless they are in quotes. */
void escape_csv_data(struct buffer *out, struct text text)
{
    bool is_guarded = looks_like_formula(text) || (text.length && is_one_of(text.bytes[0], "'\t\n"));
    append_cell(out, text, needs_quotes(text, "\",;\t\n"), is_guarded, "\t\n");
}

/* Whether the character at `*at` can be shown as it is. */
static bool take_printable(struct text text, size_t *at)
{
    size_t first = *at;
    uint32_t character = text_next_character(text, at);
    return !character_is_invisible(character) && (character < 0x80 || *at - first > 1);
}

void escape_shell(struct buffer *out, struct text text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,=";
    bool is_plain = text.length > 0 && text.bytes[0] != '=', is_printable = true;
    for (size_t at = 0; at < text.length;) {
        is_plain &= is_one_of(text.bytes[at], plain);
        is_printable &= take_printable(text, &at);
    }
    if (is_plain) {
        buffer_append(out, text.bytes, text.length);
        return;
    }
    buffer_append_string(out, is_printable ? "'" : "\"$(printf '");
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.bytes[at];
        if (is_printable && byte == '\'')
            buffer_append_string(out, "'\\''");
        else if (is_printable || (byte != '-' && is_one_of(byte, plain)) || is_one_of(byte, " #"))
            buffer_append(out, &byte, 1);
        else
            buffer_printf(out, "\\%03o", (unsigned)(unsigned char)byte);
    }
    buffer_append_string(out, is_printable ? "'" : "')\"");
}

void escape_json(struct buffer *out, struct text text)
{
    append_utf8(out, '"');
    for (size_t at = 0; at < text.length;) {
        uint32_t character = text_next_character(text, &at);
        if (character == '"' || character == '\\')
            append_utf8(out, '\\');
        if (is_control(character) || changes_layout(character) || character == '<')
            buffer_printf(out, "\\u%04" PRIx32, character);
        else
            append_utf8(out, character);
    }
    append_utf8(out, '"');
}

void escape_label(struct buffer *out, struct text text)
{
    for (size_t at = 0; at < text.length;) {
        size_t first = at;
        if (is_control(text_next_character(text, &at)))
            append_utf8(out, ' ');
        else
            buffer_append(out, text.bytes + first, at - first);
    }
}
