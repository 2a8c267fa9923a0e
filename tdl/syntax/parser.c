#include "tdl/syntax/parser.h"

#include <stdio.h>

#include "base/split.h"

enum { DEPTH_LIMIT = 200 };

void parser_start(struct parser *parser, const struct script *script)
{
    size_t mark = script->text.length - text_without_mark(script->text).length;
    parser->token = (struct token){.place = {script, (uint32_t)mark, 0, 1}};
    parser_advance(parser);
}

void parser_advance(struct parser *parser)
{
    parser->previous = parser->token;
    parser->token = lexer_next(&parser->previous, parser->diagnostics);
}

bool parser_next_is(const struct parser *parser, const char *spelling)
{
    struct token next = lexer_next(&parser->token, parser->diagnostics);
    return token_is(&next, spelling);
}

bool parser_at_text(const struct parser *parser)
{
    return parser->token.kind == TOKEN_LITERAL && parser->token.literal.kind == CELL_TEXT;
}

void parser_abandon(struct parser *parser)
{
    if (!parser->recovery)
        diagnostics_give_up(parser->diagnostics);
    longjmp(*parser->recovery, 1);
}

void parser_unexpected(struct parser *parser, const char *expected, const char *hint)
{
    const struct token *token = &parser->token;
    int shown = token->text.length < 40 ? (int)token->text.length : 40;
    if (token->kind == TOKEN_BAD)
        diagnose(parser->diagnostics, token->place, "%s", token->fault);
    else if (token->kind == TOKEN_END)
        diagnose(parser->diagnostics, token->place, "expected %s before the end%s", expected, hint);
    else
        diagnose(parser->diagnostics, token->place, "expected %s, not `%.*s`%s", expected, shown,
                 token->text.bytes, hint);
    parser_abandon(parser);
}

void parser_expect(struct parser *parser, const char *spelling)
{
    if (parser_accept(parser, spelling))
        return;
    /* A forgotten semicolon is reported where it belongs, and parsing continues. */
    struct place before = parser->previous.place;
    if (spelling[0] == ';' && (parser->token.place.line > before.line || parser_at(parser, "}"))) {
        before.offset += before.length;
        before.length = 1;
        diagnose(parser->diagnostics, before, "expected `;` here");
        return;
    }
    char quoted[40];
    (void)snprintf(quoted, sizeof quoted, "`%s`", spelling);
    parser_unexpected(parser, quoted, parser_at(parser, "=") ? "; `==` compares" : "");
}

const char *parser_word(struct parser *parser, const char *what)
{
    if (parser->token.kind != TOKEN_WORD)
        parser_unexpected(parser, what, "");
    parser_advance(parser);
    return diagnostics_copy(parser->diagnostics, parser->previous.text);
}

struct text parser_text(struct parser *parser, const char *what)
{
    if (!parser_at_text(parser))
        parser_unexpected(parser, what, "; text is written in quotes");
    struct text text = text_of_cell(&parser->token.literal);
    for (parser_advance(parser); parser_at_text(parser); parser_advance(parser)) {
        struct text more = text_of_cell(&parser->token.literal);
        char *joined = diagnostics_allocate(parser->diagnostics, text.length + more.length + 1);
        memcpy(joined, text.bytes, text.length);
        memcpy(joined + text.length, more.bytes, more.length);
        text = (struct text){joined, text.length + more.length};
    }
    return text;
}

size_t parser_choose(struct parser *parser, const char *const *words, const char *what)
{
    for (size_t i = 0; words[i]; i++)
        if (parser_accept(parser, words[i]))
            return i;
    struct suggestion suggestion = {.word = diagnostics_copy(parser->diagnostics, parser->token.text)};
    for (size_t i = 0; words[i]; i++)
        suggestion_offer(&suggestion, words[i]);
    parser_unexpected(parser, what, suggestion_hint(&suggestion));
}

bool parser_in_block(struct parser *parser)
{
    if (parser->token.kind == TOKEN_END)
        parser_unexpected(parser, "`}`", "");
    return !parser_accept(parser, "}");
}

/* From the start of a statement or declaration to its end, past the place of its error. */
static void skip_construct(struct parser *parser, uint32_t fault)
{
    unsigned braces = 0;
    for (bool first = true; parser->token.kind != TOKEN_END; first = false) {
        bool closing = parser_at(parser, "}"), past_fault = parser->token.place.offset >= fault;
        if (closing && braces == 0 && !first)
            return;
        if (parser_at(parser, "/") &&
            (token_is(&parser->previous, "matches") || token_is(&parser->previous, ",")))
            parser->token = lexer_pattern(&parser->token, parser->diagnostics);
        braces += parser_at(parser, "{");
        braces -= closing && braces > 0;
        bool last = braces == 0 && past_fault && (closing || parser_at(parser, ";"));
        parser_advance(parser);
        if (last && !parser_at(parser, "else") && !parser_at(parser, ";"))
            return;
    }
}

void *parser_attempt(struct parser *parser, void *(*parse)(struct parser *, void *), void *context)
{
    jmp_buf recovery;
    jmp_buf *const outer = parser->recovery;
    const struct token start = parser->token;
    const unsigned depth = parser->depth;
    parser->recovery = &recovery;
    if (setjmp(recovery) == 0) {
        parser_descend(parser);
        void *result = parse(parser, context);
        parser->recovery = outer;
        parser->depth = depth;
        return result;
    }
    parser->recovery = outer;
    parser->depth = depth;
    uint32_t fault = parser->token.place.offset;
    parser->token = start;
    skip_construct(parser, fault);
    return NULL;
}

void parser_descend(struct parser *parser)
{
    if (++parser->depth <= DEPTH_LIMIT)
        return;
    diagnose(parser->diagnostics, parser->token.place, "this is nested more than %d deep", DEPTH_LIMIT);
    diagnostics_give_up(parser->diagnostics);
}
