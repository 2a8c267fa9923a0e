#include "tdl/sources/structured/kinds.h"
#include "tdl/syntax/parser.h"

static const struct type_word {
    const char *word;
    enum field_kind kind;
    unsigned width;
} type_words[] = {
    {"text", KIND_TEXT, 0},      {"name", KIND_NAME, 0},        {"int", KIND_INTEGER, 0},
    {"uint", KIND_UNSIGNED, 0},  {"hex", KIND_HEX, 0},          {"decimal", KIND_DECIMAL, 0},
    {"time", KIND_TIME, 0},      {"date", KIND_DATE, 0},        {"duration", KIND_DURATION, 0},
    {"repeated", KIND_GROUP, 0}, {"others", KIND_OTHERS, 0},    {"u8", KIND_UNSIGNED, 1},
    {"u16", KIND_UNSIGNED, 2},   {"u24", KIND_UNSIGNED, 3},     {"u32", KIND_UNSIGNED, 4},
    {"u48", KIND_UNSIGNED, 6},   {"u64", KIND_UNSIGNED, 8},     {"i8", KIND_INTEGER, 1},
    {"i16", KIND_INTEGER, 2},    {"i24", KIND_INTEGER, 3},      {"i32", KIND_INTEGER, 4},
    {"i48", KIND_INTEGER, 6},    {"i64", KIND_INTEGER, 8},      {"f32", KIND_FLOAT, 4},
    {"f64", KIND_FLOAT, 8},      {"varint", KIND_VARINT, 0},    {"svarint", KIND_SIGNED_VARINT, 0},
    {"bytes", KIND_BYTES, 0},    {"cstring", KIND_C_STRING, 0}, {"bits", KIND_BITS, 0},
    {"any", KIND_ANY, 0},
};

static bool names_type(struct text word, const struct type_word *type, enum byte_order *order)
{
    size_t length = strlen(type->word);
    if (!text_starts_with(word, text_of(type->word)))
        return false;
    struct text suffix = {word.bytes + length, word.length - length};
    *order = ORDER_CURRENT;
    if (type->width && text_is(suffix, "le"))
        *order = ORDER_LITTLE;
    if (type->width && text_is(suffix, "be"))
        *order = ORDER_BIG;
    return suffix.length == 0 || *order != ORDER_CURRENT;
}

static void parse_type(struct parser *parser, struct field_syntax *field)
{
    const struct type_word *type = type_words, *end = type_words + COUNT_OF(type_words);
    while (type < end && !names_type(parser->token.text, type, &field->order))
        type++;
    if (type == end) {
        static const char *const foreign[][2] = {{"string", "text"},    {"str", "text"},
                                                 {"float", "decimal"},  {"double", "decimal"},
                                                 {"number", "decimal"}, {"integer", "int"}};
        struct suggestion suggestion = {.word = diagnostics_copy(parser->diagnostics, parser->token.text)};
        for (size_t i = 0; i < COUNT_OF(type_words); i++)
            suggestion_offer(&suggestion, type_words[i].word);
        for (size_t i = 0; i < COUNT_OF(foreign); i++)
            if (parser_at(parser, foreign[i][0]))
                suggestion.best = foreign[i][1];
        parser_unexpected(parser, "a type", suggestion_hint(&suggestion));
    }
    parser_advance(parser);
    field->kind = type->kind;
    field->width = type->width;
    field->is_time = field->kind == KIND_TIME;
    field->repeated = field->kind == KIND_GROUP;
    if (field->kind == KIND_DATE && parser_at_text(parser))
        field->date_format = parser_text(parser, "a format").bytes;
    if (field->kind == KIND_BYTES || field->kind == KIND_BITS ||
        (field->kind == KIND_TEXT && parser_at(parser, "("))) {
        parser_expect(parser, "(");
        field->size = parse_expression(parser);
        parser_expect(parser, ")");
    }
    if (parser_accept(parser, "[")) {
        field->count = parse_expression(parser);
        parser_expect(parser, "]");
    }
}

static void *attempt_field(struct parser *parser, void *unused)
{
    (void)unused;
    return parse_field(parser);
}

static struct field_syntax *parse_fields(struct parser *parser)
{
    struct field_syntax *first = NULL, **end = &first;
    parser_expect(parser, "{");
    while (parser_in_block(parser)) {
        *end = parser_attempt(parser, attempt_field, NULL);
        if (*end)
            end = &(*end)->next;
    }
    return first;
}

/* `word` has just been consumed. */
void parse_unit(struct parser *parser, struct clock *clock, const char *what)
{
    if (parser->token.kind == TOKEN_WORD &&
        clock_of_unit(diagnostics_copy(parser->diagnostics, parser->token.text), clock))
        parser_advance(parser);
    else
        parser_choose(parser, clock_unit_names, what);
}

static void parse_time_modifier(struct parser *parser, struct field_syntax *field, struct text word)
{
    field->is_time |= field->kind == KIND_DATE && text_is(word, "wraps");
    if (!field->is_time)
        diagnose(parser->diagnostics, parser->previous.place, "only a `time` field can say this");
    if (text_is(word, "in")) {
        parse_unit(parser, &field->unit, "a unit of time");
    } else if (text_is(word, "at")) {
        field->rate = parse_expression(parser);
        parser_expect(parser, "per");
        parser_expect(parser, "second");
    } else if (text_is(word, "relative")) {
        field->relative = true;
    } else if (text_is(word, "wraps")) {
        field->wraps = true;
        field->wrap_at = parser_accept(parser, "at") ? parse_expression(parser) : NULL;
    } else {
        field->per = parse_expression(parser);
    }
}

static void parse_key(struct parser *parser, struct field_syntax *field)
{
    if (parser_at_text(parser))
        field->keys = parse_literals(parser);
    else if (field->name)
        field->keys = expression_literal(parser, cell_text(text_of(field->name)), field->place);
    else
        diagnose(parser->diagnostics, parser->previous.place, "name the key, as in `key \"pid\"`");
}

/* `at "PATH"`, and not the `at` of a rate or the name of the next field. */
static bool accept_paths(struct parser *parser, struct expression **paths)
{
    struct parser ahead = *parser;
    if (!parser_accept(&ahead, "at") || !parser_at_text(&ahead))
        return false;
    parser_advance(parser);
    *paths = parse_texts(parser, "a path in quotes");
    return true;
}

static void parse_modifier(struct parser *parser, struct field_syntax *field)
{
    static const char *const words[] = {"optional", "rest",  "repeated", "prefix",   "column", "=",
                                        "time",     "in",    "at",       "relative", "wraps",  "per",
                                        "token",    "flags", "key",      NULL};
    if (accept_paths(parser, &field->paths))
        return;
    struct text word = text_of(words[parser_choose(parser, words, "`;` or more about this field")]);
    if (text_is(word, "optional"))
        field->optional = true;
    else if (text_is(word, "rest"))
        field->rest = true;
    else if (text_is(word, "repeated"))
        field->repeated = true;
    else if (text_is(word, "prefix"))
        field->prefix = parser_text(parser, "a prefix").bytes;
    else if (text_is(word, "column"))
        field->columns = parse_literals(parser);
    else if (text_is(word, "key"))
        parse_key(parser, field);
    else if (text_is(word, "="))
        field->constants = parse_literals(parser);
    else if (text_is(word, "time"))
        field->is_time = true;
    else if (text_is(word, "token") && parser_at(parser, "{"))
        field->tokens = parse_entries(parser);
    else if (text_is(word, "token"))
        field->token_table = parse_name(parser, "a table, or `{`");
    else if (text_is(word, "flags"))
        field->flags = parse_entries(parser);
    else
        parse_time_modifier(parser, field, word);
}

static bool at_field_end(const struct parser *parser)
{
    return parser_at(parser, ";") || parser_at(parser, "}") || parser_next_is(parser, ":") ||
           text_is(parser->previous.text, "}");
}

struct field_syntax *parse_field(struct parser *parser)
{
    struct field_syntax *field = PARSER_NEW(parser, struct field_syntax);
    field->place = parser->token.place;
    if (parser->token.kind == TOKEN_LITERAL || parser_at(parser, "-")) {
        field->constants = parse_literals(parser);
        field->kind = field->constants->literal.kind == CELL_TEXT ? KIND_TEXT : KIND_INTEGER;
        parser_expect(parser, ";");
        return field;
    }
    field->name = parser_word(parser, "a field, as in `start: time;`");
    if (strcmp(field->name, "_") == 0)
        field->name = NULL;
    parser_expect(parser, ":");
    parse_type(parser, field);
    accept_paths(parser, &field->paths);
    if (field->kind == KIND_GROUP || parser_at(parser, "{"))
        field->children = parse_fields(parser);
    if (field->kind == KIND_GROUP && !field->paths)
        accept_paths(parser, &field->paths);
    while (!at_field_end(parser) || (parser_at(parser, "optional") && !parser_next_is(parser, ":")))
        parse_modifier(parser, field);
    /* After a closing brace the semicolon may be left out. */
    if (text_is(parser->previous.text, "}"))
        parser_accept(parser, ";");
    else
        parser_expect(parser, ";");
    return field;
}

static void parse_structured_record(struct parser *parser, struct declaration *declaration)
{
    if (!declaration->owner->source->structure->has_queries) {
        if (parser_accept(parser, "at"))
            declaration->paths = parse_texts(parser, "a path in quotes");
    } else {
        if (parser_accept(parser, "from"))
            declaration->paths = parse_texts(parser, "a table or a query, in quotes");
        declaration->is_optional = parser_accept(parser, "optional");
    }
    if (parser_at(parser, "when"))
        parser_unexpected(parser, "`{`", "; a constant field selects a record, as in `ph: text = \"X\";`");
    declaration->fields = parse_fields(parser);
}

void parse_record(struct parser *parser, struct declaration *declaration)
{
    declaration->is_segment = text_is(parser->previous.text, "segment");
    declaration->place = parser->token.place;
    declaration->name = parser_word(parser, "a name for the record");
    declaration->owner = parser->source;
    if (!parser->source || parser->source->source->kind == SOURCE_LIBRARY) {
        diagnose(parser->diagnostics, declaration->place,
                 "a record needs a source above it, such as `source text`");
        parser_abandon(parser);
    }
    if (parser->source->source->kind == SOURCE_BINARY) {
        declaration->is_aligned = parser_accept(parser, "aligned");
        declaration->body = parse_block(parser);
        return;
    }
    if (parser->source->source->structure) {
        parse_structured_record(parser, declaration);
        return;
    }
    declaration->is_declared = parser_accept(parser, "declared");
    if (!declaration->is_declared && parser_accept(parser, "matches"))
        declaration->value = parse_pattern(parser);
    if (!declaration->value || !parser_accept(parser, ";"))
        declaration->fields = parse_fields(parser);
}
