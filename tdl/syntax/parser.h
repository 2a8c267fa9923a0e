/* What the parts of the parser share. */
#ifndef TDL_SYNTAX_PARSER_H
#define TDL_SYNTAX_PARSER_H

#include "tdl/syntax/lexer.h"
#include "tdl/syntax/tree.h"

struct parser {
    struct diagnostics *diagnostics;
    struct description *description;
    struct token token, previous;
    jmp_buf *recovery; /* the statement or declaration being parsed */
    unsigned depth;
    bool saw_pattern;
    bool borrowed; /* in an included format, whose detection and examples are its own */
    const struct declaration *source;
    struct inclusion *inclusions;
    unsigned inclusion_count;
};

#define PARSER_NEW(parser, type) ((type *)diagnostics_allocate((parser)->diagnostics, sizeof(type)))

void parser_start(struct parser *parser, const struct script *script);
void parser_advance(struct parser *parser);

/* `spelling` is a word or a symbol. Most tries end at its first byte. */
static inline bool token_is(const struct token *token, const char *spelling)
{
    return (token->kind == TOKEN_WORD || token->kind == TOKEN_SYMBOL) &&
           token->text.bytes[0] == spelling[0] && text_is(token->text, spelling);
}

static inline bool parser_at(const struct parser *parser, const char *spelling)
{
    return token_is(&parser->token, spelling);
}

static inline bool parser_accept(struct parser *parser, const char *spelling)
{
    if (!parser_at(parser, spelling))
        return false;
    parser_advance(parser);
    return true;
}

bool parser_next_is(const struct parser *parser, const char *spelling);
bool parser_at_text(const struct parser *parser);
void parser_expect(struct parser *parser, const char *spelling);
const char *parser_word(struct parser *parser, const char *what);
/* Adjacent texts join. */
struct text parser_text(struct parser *parser, const char *what);
/* The index of the current word in a list that ends in NULL, after which it is consumed. */
size_t parser_choose(struct parser *parser, const char *const *words, const char *what);
/* True until the `}` of a block, which it consumes. */
bool parser_in_block(struct parser *parser);

/* These give up the current statement or declaration. */
_Noreturn void parser_abandon(struct parser *parser);
_Noreturn void parser_unexpected(struct parser *parser, const char *expected, const char *hint);
/* Runs `parse`; after an error, skips to the end of what it was parsing and gives NULL. */
void *parser_attempt(struct parser *parser, void *(*parse)(struct parser *, void *), void *context);
/* Bounds the recursion; the caller takes `depth` down again. */
void parser_descend(struct parser *parser);

struct expression *expression_new(struct parser *parser, enum expression_kind kind, struct place place);
struct expression *expression_literal(struct parser *parser, struct cell literal, struct place place);
struct expression *parse_expression(struct parser *parser);
/* Separated by commas. */
struct expression *parse_expressions(struct parser *parser);
struct expression *expression_negated(struct parser *parser, struct expression *operand, struct place place);
struct expression *parse_postfix(struct parser *parser);
struct expression *parse_name(struct parser *parser, const char *what);
struct expression *parse_literal(struct parser *parser);
/* Separated by `or` or by commas. */
struct expression *parse_literals(struct parser *parser);
/* The same, but only texts. */
struct expression *parse_texts(struct parser *parser, const char *what);
struct expression *parse_pattern(struct parser *parser);
/* { name: value, ... } */
struct pair *parse_properties(struct parser *parser);
/* { literal or literal: value, ... } */
struct pair *parse_entries(struct parser *parser);

struct statement *statement_new(struct parser *parser, enum statement_kind kind, struct place place);
struct statement *parse_block(struct parser *parser);
/* The same, after its `{`. */
struct statement *parse_block_rest(struct parser *parser);
/* `= value;`, or where that is optional just `;` */
struct expression *parse_initial_value(struct parser *parser, bool optional);
void parse_event(struct parser *parser, struct statement *statement, enum event_kind kind);
struct pair *parse_event_fields(struct parser *parser);

/* By its name or its symbol. */
void parse_unit(struct parser *parser, struct clock *clock, const char *what);
struct field_syntax *parse_field(struct parser *parser);
void parse_record(struct parser *parser, struct declaration *declaration);
void parse_source(struct parser *parser, struct declaration *declaration);
void parse_example(struct parser *parser, struct declaration *declaration);
struct clue *parse_clues(struct parser *parser);
/* Parses a whole script onto the end of a list, and returns the list's new end. */
struct declaration **parse_script(struct parser *parser, struct script *script, struct declaration **end);

#endif
