#include "tdl/syntax/lexer.h"

#include "base/digits.h"
#include "tdl/values/pattern.h"

static bool is_word_part(char c)
{
    return is_digit(c) || c == '_' || (unsigned)((c | 0x20) - 'a') < 26;
}

/* What is left of the script from the token's start. */
static struct text rest_of(const struct token *token)
{
    struct text text = token->place.script->text;
    return (struct text){text.bytes + token->place.offset, text.length - token->place.offset};
}

static char byte_at(struct text text, size_t offset)
{
    return (char)(offset < text.length ? text.bytes[offset] : '\0');
}

static struct token make_token(struct token token, enum token_kind kind, size_t length)
{
    token.kind = kind;
    token.text = (struct text){rest_of(&token).bytes, length};
    token.place.length = (uint32_t)length;
    return token;
}

static struct token bad_token(struct token token, size_t length, const char *fault)
{
    token.fault = fault;
    return make_token(token, TOKEN_BAD, length);
}

static size_t word_end(struct text text, size_t offset)
{
    while (offset < text.length && is_word_part(text.bytes[offset]))
        offset++;
    return offset;
}

static struct token read_number(struct token token)
{
    struct text rest = rest_of(&token);
    bool hex = rest.bytes[0] == '0' && (byte_at(rest, 1) | 0x20) == 'x';
    size_t length = word_end(rest, 0);
    if (!hex && byte_at(rest, length) == '.' && is_digit(byte_at(rest, length + 1)))
        length = word_end(rest, length + 1);
    char sign = byte_at(rest, length);
    if (!hex && (rest.bytes[length - 1] | 0x20) == 'e' && (sign == '-' || sign == '+'))
        length = word_end(rest, length + 1);

    struct text text = {rest.bytes, length};
    int64_t nanoseconds = 0;
    token.literal = hex ? cell_parse_hex(text) : cell_parse_number(text);
    if (token.literal.kind == CELL_MISSING && parse_duration(text, &nanoseconds))
        token.literal = cell_make(CELL_TIME, nanoseconds);
    if (token.literal.kind == CELL_MISSING)
        return bad_token(token, length, "this is no number; times end in ns, us, ms, s, min or h");
    return make_token(token, TOKEN_LITERAL, length);
}

bool lexer_unescape(struct text text, char *out, size_t *length)
{
    static const char letters[] = "\\\"tnr0", meanings[] = "\\\"\t\n\r";
    bool sound = true;
    *length = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        if (byte == '\\') {
            const char *letter = memchr(letters, byte_at(text, i + 1), sizeof letters - 1);
            struct cell code = cell_missing();
            if (byte_at(text, i + 1) == 'x' && i + 3 < text.length)
                code = cell_parse_hex((struct text){text.bytes + i + 2, 2});
            if (letter) {
                byte = meanings[letter - letters];
                i++;
            } else if (code.kind == CELL_INTEGER) {
                byte = (char)code.integer;
                i += 3;
            } else {
                sound = false;
            }
        }
        out[(*length)++] = byte;
    }
    return sound;
}

static struct token read_string(struct token token, struct diagnostics *diagnostics)
{
    struct text rest = rest_of(&token);
    char quote = rest.bytes[0];
    size_t end = 1;
    while (end < rest.length && rest.bytes[end] != quote && rest.bytes[end] != '\n')
        end += quote == '"' && rest.bytes[end] == '\\' && end + 1 < rest.length ? 2 : 1;
    if (byte_at(rest, end) != quote)
        return bad_token(token, end, "this text is not closed on its line");
    struct text inside = {rest.bytes + 1, end - 1};
    char *bytes = diagnostics_copy(diagnostics, inside);
    size_t length = inside.length;
    if (quote == '"' && !lexer_unescape(inside, bytes, &length))
        return bad_token(token, end + 1,
                         "unknown escape; write \\\\ for a backslash, or use 'single quotes'");
    bytes[length] = '\0';
    token.literal = cell_text((struct text){bytes, length});
    return make_token(token, TOKEN_LITERAL, end + 1);
}

static size_t common_indent(struct text text)
{
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < text.length; i++) {
        size_t indent = 0;
        while (text.bytes[i] == '\n' && byte_at(text, i + 1 + indent) == ' ')
            indent++;
        if (text.bytes[i] == '\n' && !strchr("\r\n", byte_at(text, i + 1 + indent)) && indent < least)
            least = indent;
    }
    return least;
}

static struct token read_long_string(struct token token, struct diagnostics *diagnostics)
{
    struct text rest = rest_of(&token), inside = {rest.bytes + 3, rest.length - 3};
    ptrdiff_t end = text_find(inside, text_of("\"\"\""));
    if (end < 0)
        return bad_token(token, rest.length, "this text is never closed");
    inside.length = (size_t)end;
    char *bytes = diagnostics_allocate(diagnostics, inside.length + 1);
    size_t indent = common_indent(inside), length = 0, to_drop = 0;
    bool first_break = true;
    for (size_t i = 0; i < inside.length; i++) {
        char byte = inside.bytes[i];
        if (byte == ' ' && to_drop) {
            to_drop--;
        } else if (byte != '\r') {
            to_drop = byte == '\n' ? indent : 0;
            if (byte != '\n' || !first_break)
                bytes[length++] = byte;
            first_break = false;
        }
    }
    token.literal = cell_text((struct text){bytes, length});
    return make_token(token, TOKEN_LITERAL, inside.length + 6);
}

static struct token read_symbol(struct token token)
{
    static const char *const pairs[] = {"==", "!=", "<=", ">=", "<<", ">>",
                                        "&&", "||", "??", "+=", "-=", ".."};
    struct text rest = rest_of(&token);
    if (rest.bytes[0] == '/' && (byte_at(rest, 1) == '/' || byte_at(rest, 1) == '*'))
        return bad_token(token, strcspn(rest.bytes, "\n"), "a comment starts with `#`");
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (rest.bytes[0] == pairs[i][0] && byte_at(rest, 1) == pairs[i][1])
            return make_token(token, TOKEN_SYMBOL, 2);
    if (rest.bytes[0] && strchr("{}()[];:,.=<>+-*/%&|^~!", rest.bytes[0]))
        return make_token(token, TOKEN_SYMBOL, 1);
    if (rest.bytes[0] == '?')
        return bad_token(token, 1, "a choice is written `if a then b else c`");
    size_t length = 1;
    while ((byte_at(rest, length) & 0xc0) == 0x80)
        length++;
    return bad_token(token, length, "this character has no meaning here");
}

/* Skips the previous token, blanks and comments, counting lines. */
static struct place next_place(const struct token *previous)
{
    struct place place = previous->place;
    const char *bytes = place.script->text.bytes, *end = bytes + place.script->text.length;
    const char *at = bytes + place.offset + place.length;
    if (previous->kind != TOKEN_WORD && previous->kind != TOKEN_SYMBOL)
        for (const char *inside = bytes + place.offset; inside < at && inside < end; inside++)
            place.line += *inside == '\n';
    while (at < end) {
        if (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n') {
            place.line += *at++ == '\n';
        } else if (*at == '#') {
            const char *line_end = memchr(at, '\n', (size_t)(end - at));
            at = line_end ? line_end : end;
        } else {
            break;
        }
    }
    place.offset = (uint32_t)((at < end ? at : end) - bytes);
    return place;
}

struct token lexer_next(const struct token *previous, struct diagnostics *diagnostics)
{
    struct token token = {.place = next_place(previous)};
    struct text rest = rest_of(&token);
    if (rest.length == 0)
        return make_token(token, TOKEN_END, 0);
    if (is_digit(rest.bytes[0]))
        return read_number(token);
    if (is_word_part(rest.bytes[0]))
        return make_token(token, TOKEN_WORD, word_end(rest, 0));
    if (rest.bytes[0] == '"' && byte_at(rest, 1) == '"' && byte_at(rest, 2) == '"')
        return read_long_string(token, diagnostics);
    if (rest.bytes[0] == '"' || rest.bytes[0] == '\'')
        return read_string(token, diagnostics);
    return read_symbol(token);
}

struct token lexer_pattern(const struct token *token, struct diagnostics *diagnostics)
{
    static const char letters[] = "ixs";
    static const unsigned flags[] = {PATTERN_ANY_CASE, PATTERN_SPACED, PATTERN_DOT_TAKES_NEWLINE};
    struct token pattern = {.place = token->place};
    struct text rest = rest_of(token);
    size_t end = 1;
    while (end < rest.length && rest.bytes[end] != '/')
        end += rest.bytes[end] == '\\' ? 2 : 1;
    if (end >= rest.length)
        return bad_token(pattern, 1, "this pattern is never closed by `/`");
    struct text inside = {rest.bytes + 1, end - 1};
    size_t length = word_end(rest, end + 1);
    for (size_t i = end + 1; i < length; i++) {
        const char *letter = strchr(letters, rest.bytes[i]);
        if (!letter)
            return bad_token(pattern, length,
                             "a pattern's flags are i, x and s; write \\/ for a slash inside it");
        pattern.pattern_flags |= flags[letter - letters];
    }
    if (!(pattern.pattern_flags & PATTERN_SPACED) && memchr(inside.bytes, '\n', inside.length))
        return bad_token(pattern, 1,
                         "this pattern is not closed on its line; one of several lines needs the flag x");
    pattern.literal = cell_text((struct text){diagnostics_copy(diagnostics, inside), inside.length});
    return make_token(pattern, TOKEN_PATTERN, length);
}

struct token lexer_dashed_word(const struct token *token)
{
    struct text rest = rest_of(token);
    size_t length = word_end(rest, 0);
    while (length && byte_at(rest, length) == '-' && is_word_part(byte_at(rest, length + 1)))
        length = word_end(rest, length + 1);
    return length ? make_token(*token, TOKEN_WORD, length) : *token;
}
