#include "tdl/syntax/catalogue.h"
#include "tdl/syntax/parser.h"

enum { LANGUAGE_VERSION = 1, INCLUSION_LIMIT = 256 };

struct inclusion {
    const struct script *script;
    struct inclusion *next;
};

/* Where the declarations of one script, or of one dialect in it, go. */
struct destination {
    struct script *script;
    struct declaration **end;
    bool in_dialect;
};

static void *parse_declaration(struct parser *parser, void *destination);

static void splice(struct parser *parser, struct script *script, uint32_t begin,
                   const struct script *included)
{
    struct splice **end = &script->splices;
    while (*end)
        end = &(*end)->next;
    *end = PARSER_NEW(parser, struct splice);
    **end =
        (struct splice){begin, parser->previous.place.offset + parser->previous.place.length, included, NULL};
}

static const char *parse_dashed_word(struct parser *parser, const char *what)
{
    parser->token = lexer_dashed_word(&parser->token);
    return parser_word(parser, what);
}

static void parse_include(struct parser *parser, struct destination *destination)
{
    uint32_t begin = parser->previous.place.offset;
    struct place place = parser->token.place;
    const char *name = parser_text(parser, "a file or a description").bytes;
    parser_expect(parser, ";");
    struct error error;
    struct script *script = PARSER_NEW(parser, struct script);
    if (++parser->inclusion_count > INCLUSION_LIMIT) {
        diagnose(parser->diagnostics, place, "a description may have at most %d includes", INCLUSION_LIMIT);
        diagnostics_give_up(parser->diagnostics);
    }
    if (catalogue_load_included(destination->script, name, parser->diagnostics->arena, script, &error)) {
        diagnose(parser->diagnostics, place, "%.250s", error.text);
        return;
    }
    bool fresh = true;
    for (const struct inclusion *other = parser->inclusions; other && fresh; other = other->next)
        fresh = !text_equals(other->script->text, script->text);
    splice(parser, destination->script, begin, fresh ? script : NULL);
    if (!fresh)
        return;
    struct token token = parser->token, previous = parser->previous;
    bool borrowed = parser->borrowed;
    destination->end = parse_script(parser, script, destination->end);
    parser->token = token;
    parser->previous = previous;
    parser->borrowed = borrowed;
}

static void parse_dialect(struct parser *parser, struct declaration *dialect, const struct destination *outer)
{
    if (outer->in_dialect)
        diagnose(parser->diagnostics, dialect->place, "a dialect cannot stand inside another");
    dialect->name = parse_dashed_word(parser, "a name for the dialect");
    if (parser_accept(parser, "when"))
        dialect->clues = parse_clues(parser);
    /* Only one dialect is active, so each may include what another has. */
    struct inclusion *inclusions = parser->inclusions;
    const struct declaration *source = parser->source;
    struct destination inner = {outer->script, &dialect->members, true};
    parser_expect(parser, "{");
    while (parser_in_block(parser))
        parser_attempt(parser, parse_declaration, &inner);
    parser->inclusions = inclusions;
    parser->source = source;
}

static void parse_clock(struct parser *parser, struct declaration *declaration)
{
    if (parser->token.kind == TOKEN_LITERAL) {
        const struct expression *rate = parse_literal(parser);
        if (!clock_of_rate(&rate->literal, &declaration->clock))
            diagnose(parser->diagnostics, rate->place, "a clock's rate is a positive number");
        parser_expect(parser, "per");
        parser_expect(parser, "second");
    } else {
        parse_unit(parser, &declaration->clock, "a unit such as `microseconds`, or `N per second`");
    }
    declaration->assumed = parser_accept(parser, "assumed");
    parser_expect(parser, ";");
}

static void parse_own_name(struct parser *parser, struct declaration *declaration)
{
    declaration->place = parser->token.place;
    declaration->name = parser_word(parser, "a name");
}

static void parse_optional_end(struct parser *parser)
{
    if (!text_is(parser->previous.text, "}"))
        parser_expect(parser, ";");
}

static struct pair *prepend_property(struct parser *parser, const char *name, struct cell value,
                                     struct pair *rest)
{
    struct pair *pair = PARSER_NEW(parser, struct pair);
    pair->key = expression_new(parser, EXPRESSION_NAME, parser->previous.place);
    pair->key->name = name;
    pair->value = expression_literal(parser, value, parser->previous.place);
    pair->next = rest;
    return pair;
}

/* Short for `new channel { kind: ..., name: ..., ... }`. */
static void parse_channel(struct parser *parser, struct declaration *declaration)
{
    struct text kind = parser->previous.text;
    parse_own_name(parser, declaration);
    struct text name = parser_at_text(parser) ? parser_text(parser, "a label") : text_of(declaration->name);
    struct pair *properties = parser_at(parser, "{") ? parse_properties(parser) : NULL;
    parse_optional_end(parser);
    if (text_is(kind, "state"))
        properties = prepend_property(parser, "priority", cell_integer(1), properties);
    properties = prepend_property(parser, "name", cell_text(name), properties);
    declaration->value = expression_new(parser, EXPRESSION_NEW, declaration->place);
    declaration->value->name = "channel";
    declaration->value->properties = prepend_property(parser, "kind", cell_text(kind), properties);
}

static bool accept_per_process(struct parser *parser)
{
    if (!parser_accept(parser, "per"))
        return false;
    parser_expect(parser, "process");
    return true;
}

static void parse_variable(struct parser *parser, struct declaration *declaration)
{
    parse_own_name(parser, declaration);
    declaration->is_per_process = declaration->kind == DECLARATION_VAR && accept_per_process(parser);
    declaration->value = parse_initial_value(parser, declaration->kind == DECLARATION_VAR);
}

static struct expression *parse_names(struct parser *parser, const char *what)
{
    struct expression *first = parse_name(parser, what);
    for (struct expression *last = first; parser_accept(parser, ","); last = last->next)
        last->next = parse_name(parser, what);
    return first;
}

static void parse_table(struct parser *parser, struct declaration *declaration)
{
    parse_own_name(parser, declaration);
    if (parser_accept(parser, "(")) {
        declaration->parameters = parse_names(parser, "the name of a field");
        parser_expect(parser, ")");
    } else if (parser_at(parser, "{")) {
        declaration->entries = parse_entries(parser);
    }
    declaration->is_per_process = !declaration->entries && accept_per_process(parser);
    parse_optional_end(parser);
}

static void parse_procedure(struct parser *parser, struct declaration *declaration)
{
    parse_own_name(parser, declaration);
    parser_expect(parser, "(");
    if (!parser_at(parser, ")"))
        declaration->parameters = parse_names(parser, "a parameter");
    parser_expect(parser, ")");
    declaration->body = parse_block(parser);
}

static void parse_rule(struct parser *parser, struct declaration *declaration)
{
    declaration->parameters = parse_names(parser, "the name of a record");
    if (!parser_accept(parser, "when")) {
        declaration->body = parse_block(parser);
        return;
    }
    struct statement *guard = statement_new(parser, STATEMENT_IF, parser->previous.place);
    guard->is_guard = true;
    parser->saw_pattern = false;
    guard->value = parse_expression(parser);
    guard->has_pattern = parser->saw_pattern;
    guard->body = parse_block(parser);
    declaration->body = guard;
}

static const struct {
    const char *word;
    enum declaration_kind kind;
    void (*parse)(struct parser *parser, struct declaration *declaration);
} keywords[] = {
    {"clock", DECLARATION_CLOCK, parse_clock},
    {"state", DECLARATION_CHANNEL, parse_channel},
    {"event", DECLARATION_CHANNEL, parse_channel},
    {"counter", DECLARATION_CHANNEL, parse_channel},
    {"gauge", DECLARATION_CHANNEL, parse_channel},
    {"link", DECLARATION_CHANNEL, parse_channel},
    {"let", DECLARATION_LET, parse_variable},
    {"var", DECLARATION_VAR, parse_variable},
    {"table", DECLARATION_TABLE, parse_table},
    {"define", DECLARATION_PROCEDURE, parse_procedure},
    {"on", DECLARATION_RULE, parse_rule},
    {"source", DECLARATION_SOURCE, parse_source},
    {"record", DECLARATION_RECORD, parse_record},
    {"segment", DECLARATION_RECORD, parse_record},
    {"example", DECLARATION_EXAMPLE, parse_example},
};

static void parse_by_keyword(struct parser *parser, struct declaration *declaration)
{
    static const char *const others[] = {"format", "include", "detect", "dialect", "override"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (parser_accept(parser, keywords[i].word)) {
            declaration->kind = keywords[i].kind;
            keywords[i].parse(parser, declaration);
            return;
        }
    }
    struct suggestion suggestion = {.word = diagnostics_copy(parser->diagnostics, parser->token.text)};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        suggestion_offer(&suggestion, keywords[i].word);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        suggestion_offer(&suggestion, others[i]);
    parser_unexpected(parser, "a declaration", suggestion_hint(&suggestion));
}

static void parse_listed(struct parser *parser, struct destination *destination)
{
    struct declaration *declaration = PARSER_NEW(parser, struct declaration);
    declaration->place = parser->token.place;
    declaration->overrides = parser_accept(parser, "override");
    if (parser_accept(parser, "dialect")) {
        declaration->kind = DECLARATION_DIALECT;
        parse_dialect(parser, declaration, destination);
    } else {
        parse_by_keyword(parser, declaration);
    }
    if (declaration->kind == DECLARATION_EXAMPLE && parser->borrowed)
        return;
    *destination->end = declaration;
    destination->end = &declaration->next;
}

static void *parse_declaration(struct parser *parser, void *destination)
{
    if (parser_accept(parser, "format")) {
        const char *name = parse_dashed_word(parser, "a name for the format");
        const char *title = parser_at_text(parser) ? parser_text(parser, "a title").bytes : "";
        parser_expect(parser, ";");
        parser->borrowed = parser->description->name != NULL;
        if (!parser->borrowed) {
            parser->description->name = name;
            parser->description->title = title;
        }
    } else if (parser_accept(parser, "detect")) {
        struct clue *clues = parse_clues(parser), **end = &parser->description->clues;
        parser_expect(parser, ";");
        while (*end)
            end = &(*end)->next;
        if (!parser->borrowed)
            *end = clues;
    } else if (parser_accept(parser, "include")) {
        parse_include(parser, destination);
    } else if (!parser_accept(parser, ";")) {
        parse_listed(parser, destination);
    }
    return NULL;
}

struct declaration **parse_script(struct parser *parser, struct script *script, struct declaration **end)
{
    struct destination destination = {script, end, false};
    struct inclusion *inclusion = PARSER_NEW(parser, struct inclusion);
    *inclusion = (struct inclusion){script, parser->inclusions};
    parser->inclusions = inclusion;
    parser_start(parser, script);
    struct place start = parser->token.place;
    if (!parser_accept(parser, "tdl")) {
        diagnose(parser->diagnostics, start, "a description starts with `tdl %d;`", LANGUAGE_VERSION);
        diagnostics_give_up(parser->diagnostics);
    }
    if (parser->token.literal.kind != CELL_INTEGER || parser->token.literal.integer != LANGUAGE_VERSION) {
        diagnose(parser->diagnostics, parser->token.place, "this travert knows only version %d of TDL",
                 LANGUAGE_VERSION);
        diagnostics_give_up(parser->diagnostics);
    }
    parser_advance(parser);
    if (!parser_accept(parser, ";"))
        diagnose(parser->diagnostics, parser->previous.place, "expected `;` after the version");
    if (script != parser->description->script)
        splice(parser, script, start.offset, NULL);
    while (parser->token.kind != TOKEN_END)
        parser_attempt(parser, parse_declaration, &destination);
    return destination.end;
}
