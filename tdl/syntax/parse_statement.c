#include "tdl/syntax/parser.h"

static void *parse_statement(struct parser *parser, void *unused);

struct statement *statement_new(struct parser *parser, enum statement_kind kind, struct place place)
{
    struct statement *statement = PARSER_NEW(parser, struct statement);
    statement->kind = kind;
    statement->place = place;
    return statement;
}

struct statement *parse_block_rest(struct parser *parser)
{
    struct statement *first = NULL, **end = &first;
    bool saw_pattern = parser->saw_pattern;
    while (parser_in_block(parser)) {
        if (parser_accept(parser, ";"))
            continue;
        *end = parser_attempt(parser, parse_statement, NULL);
        if (*end)
            end = &(*end)->next;
    }
    parser->saw_pattern = saw_pattern;
    return first;
}

struct statement *parse_block(struct parser *parser)
{
    parser_expect(parser, "{");
    return parse_block_rest(parser);
}

static void parse_end(struct parser *parser, struct statement *statement)
{
    (void)statement;
    parser_expect(parser, ";");
}

struct expression *parse_initial_value(struct parser *parser, bool optional)
{
    if (optional && parser_accept(parser, ";"))
        return expression_literal(parser, cell_missing(), parser->previous.place);
    parser_expect(parser, "=");
    struct expression *value = parse_expression(parser);
    parser_expect(parser, ";");
    return value;
}

static void parse_binding(struct parser *parser, struct statement *statement)
{
    statement->place = parser->token.place;
    statement->name = parser_word(parser, "a name");
    statement->value = parse_initial_value(parser, statement->kind == STATEMENT_VAR);
}

static void parse_delete(struct parser *parser, struct statement *statement)
{
    statement->target = parse_postfix(parser);
    statement->value = expression_literal(parser, cell_missing(), statement->place);
    parser_expect(parser, ";");
}

static void parse_value_and_block(struct parser *parser, struct statement *statement)
{
    statement->value = parse_expression(parser);
    statement->body = parse_block(parser);
}

static void parse_if(struct parser *parser, struct statement *statement)
{
    parse_value_and_block(parser, statement);
    if (!parser_accept(parser, "else"))
        return;
    bool saw_pattern = parser->saw_pattern;
    statement->otherwise =
        parser_at(parser, "if") ? parser_attempt(parser, parse_statement, NULL) : parse_block(parser);
    parser->saw_pattern = saw_pattern;
}

static void parse_switch(struct parser *parser, struct statement *statement)
{
    static const char *const words[] = {"case", "default", NULL};
    statement->value = parse_expression(parser);
    parser_expect(parser, "{");
    for (struct statement **end = &statement->body; parser_in_block(parser); end = &(*end)->next) {
        *end = statement_new(parser, STATEMENT_CASE, parser->token.place);
        if (parser_choose(parser, words, "`case` or `default`") == 0)
            (*end)->value = parse_literals(parser);
        (*end)->body = parse_block(parser);
    }
}

static void parse_for(struct parser *parser, struct statement *statement)
{
    statement->name = parser_word(parser, "a name for each item");
    parser_expect(parser, "in");
    statement->value = parse_expression(parser);
    if (parser_accept(parser, ".."))
        statement->limit = parse_expression(parser);
    statement->body = parse_block(parser);
}

static void parse_value(struct parser *parser, struct statement *statement)
{
    statement->value = parse_expression(parser);
    parser_expect(parser, ";");
}

static void parse_finding(struct parser *parser, struct statement *statement)
{
    statement->value = parse_expression(parser);
    if (parser_accept(parser, "count"))
        statement->value->next = parse_expression(parser);
    parser_expect(parser, ";");
}

static void parse_return(struct parser *parser, struct statement *statement)
{
    if (!parser_accept(parser, ";"))
        parse_value(parser, statement);
}

static void parse_declare(struct parser *parser, struct statement *statement)
{
    static const char *const words[] = {"record", "field", "end", NULL};
    static const char *const commands[] = {"declare record", "declare field", "declare end"};
    size_t choice = parser_choose(parser, words, "`record`, `field` or `end`");
    statement->name = commands[choice];
    if (choice < 2) {
        statement->value = parse_expression(parser);
        parser_expect(parser, "as");
        statement->value->next = parse_expression(parser);
    }
    parser_expect(parser, ";");
}

static void parse_order(struct parser *parser, struct statement *statement)
{
    static const char *const words[] = {"little", "big", NULL};
    size_t big = parser_choose(parser, words, "`little` or `big`");
    statement->value = expression_literal(parser, cell_integer((int64_t)big), statement->place);
    parser_expect(parser, ";");
}

static void parse_attach(struct parser *parser, struct statement *statement)
{
    statement->event = PARSER_NEW(parser, struct event_syntax);
    statement->event->fields = parse_event_fields(parser);
    if (parser_accept(parser, "for")) {
        statement->name = parser_word(parser, "a name for each row");
        parser_expect(parser, "in");
        statement->value = parse_expression(parser);
        if (parser_accept(parser, "else")) {
            statement->otherwise = parse_block(parser);
            return;
        }
    }
    parser_expect(parser, ";");
}

static void parse_read(struct parser *parser, struct statement *statement)
{
    statement->place = parser->token.place;
    statement->name = parser_word(parser, "the name of a record");
    parser_expect(parser, ";");
}

static void parse_repeat(struct parser *parser, struct statement *statement)
{
    if (!parser_at(parser, "{") && !parser_next_is(parser, ";")) {
        statement->value = parse_expression(parser);
        parser_expect(parser, "times");
    }
    if (parser_at(parser, "{")) {
        statement->body = parse_block(parser);
        return;
    }
    statement->body = statement_new(parser, STATEMENT_READ, parser->token.place);
    parse_read(parser, statement->body);
}

static const struct keyword {
    const char *word;
    enum statement_kind kind;
    void (*parse)(struct parser *parser, struct statement *statement);
} keywords[] = {
    {"let", STATEMENT_LET, parse_binding},
    {"var", STATEMENT_VAR, parse_binding},
    {"delete", STATEMENT_ASSIGN, parse_delete},
    {"if", STATEMENT_IF, parse_if},
    {"switch", STATEMENT_SWITCH, parse_switch},
    {"for", STATEMENT_FOR, parse_for},
    {"while", STATEMENT_WHILE, parse_value_and_block},
    {"break", STATEMENT_BREAK, parse_end},
    {"continue", STATEMENT_CONTINUE, parse_end},
    {"return", STATEMENT_RETURN, parse_return},
    {"stop", STATEMENT_STOP, parse_end},
    {"defer", STATEMENT_COMMAND, parse_end},
    {"fail", STATEMENT_COMMAND, parse_value},
    {"warn", STATEMENT_COMMAND, parse_finding},
    {"ignore", STATEMENT_COMMAND, parse_finding},
    {"note", STATEMENT_COMMAND, parse_value},
    {"declare", STATEMENT_COMMAND, parse_declare},
    {"attach", STATEMENT_ATTACH, parse_attach},
    {"order", STATEMENT_READER_COMMAND, parse_order},
    {"filler", STATEMENT_READER_COMMAND, parse_value},
    {"align", STATEMENT_READER_COMMAND, parse_value},
    {"seek", STATEMENT_READER_COMMAND, parse_value},
    {"read", STATEMENT_READ, parse_read},
    {"repeat", STATEMENT_REPEAT, parse_repeat},
    {"within", STATEMENT_WITHIN, parse_value_and_block},
    {"at", STATEMENT_AT, parse_value_and_block},
};

/* `routine` is a word of the language only before one of these statements. */
static bool parse_routine(struct parser *parser, struct statement *statement)
{
    static const char *const names[] = {"routine warn", "routine ignore", "routine note"};
    for (size_t i = 0; i < COUNT_OF(names) && parser_at(parser, "routine"); i++) {
        const char *word = strchr(names[i], ' ') + 1;
        if (parser_next_is(parser, word)) {
            parser_expect(parser, "routine");
            parser_expect(parser, word);
            statement->kind = STATEMENT_COMMAND;
            statement->name = names[i];
            (strcmp(word, "note") == 0 ? parse_value : parse_finding)(parser, statement);
            return true;
        }
    }
    return false;
}

static bool parse_by_keyword(struct parser *parser, struct statement *statement)
{
    if (parse_routine(parser, statement))
        return true;
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (parser_accept(parser, keywords[i].word)) {
            statement->kind = keywords[i].kind;
            statement->name = keywords[i].word;
            keywords[i].parse(parser, statement);
            return true;
        }
    }
    for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        /* Descriptions may have procedures named `collective` and `request`. */
        bool is_call = kind >= EVENT_COLLECTIVE && parser_next_is(parser, "(");
        if (!is_call && parser_accept(parser, event_kind_names[kind])) {
            parse_event(parser, statement, kind);
            return true;
        }
    }
    return false;
}

static void parse_assignment_or_call(struct parser *parser, struct statement *statement)
{
    struct expression *start = parse_postfix(parser);
    if (start->kind == EXPRESSION_CALL || start->kind == EXPRESSION_NEW) {
        statement->kind = STATEMENT_EVALUATE;
        statement->value = start;
        parser_expect(parser, ";");
        return;
    }
    statement->target = start;
    statement->update = parser_at(parser, "-=") ? OPERATION_SUBTRACT : OPERATION_ADD;
    statement->updates = parser_accept(parser, "+=") || parser_accept(parser, "-=");
    if (!statement->updates)
        parser_expect(parser, "=");
    if (!parser_at(parser, "{")) {
        parse_value(parser, statement);
        return;
    }
    statement->value = expression_new(parser, EXPRESSION_ROW, parser->token.place);
    statement->value->properties = parse_properties(parser);
    parser_expect(parser, ";");
}

/* A keyword followed by one of these is the name of a variable or a table. */
static bool at_target(const struct parser *parser)
{
    static const char *const followers[] = {"=", "+=", "-=", "[", "."};
    struct token next = lexer_next(&parser->token, parser->diagnostics);
    for (size_t i = 0; i < COUNT_OF(followers) && next.kind == TOKEN_SYMBOL; i++)
        if (text_is(next.text, followers[i]))
            return !parser_at(parser, "return");
    return false;
}

static void *parse_statement(struct parser *parser, void *unused)
{
    (void)unused;
    struct statement *statement = statement_new(parser, STATEMENT_ASSIGN, parser->token.place);
    parser->saw_pattern = false;
    if (parser->token.kind == TOKEN_WORD && parser_next_is(parser, ":")) {
        statement->kind = STATEMENT_FIELD;
        statement->field = parse_field(parser);
    } else if (at_target(parser)) {
        parse_assignment_or_call(parser, statement);
    } else if (!parse_by_keyword(parser, statement)) {
        if (!parser_at(parser, "new") && !parser_next_is(parser, "(")) {
            struct suggestion suggestion = {.word =
                                                diagnostics_copy(parser->diagnostics, parser->token.text)};
            for (size_t i = 0; i < COUNT_OF(keywords); i++)
                suggestion_offer(&suggestion, keywords[i].word);
            for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++)
                suggestion_offer(&suggestion, event_kind_names[kind]);
            parser_unexpected(parser, "a statement", suggestion_hint(&suggestion));
        }
        parse_assignment_or_call(parser, statement);
    }
    statement->has_pattern = parser->saw_pattern;
    return statement;
}
