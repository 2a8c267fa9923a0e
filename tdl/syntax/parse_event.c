#include "tdl/syntax/parser.h"

enum {
    INTERVAL = 1 << EVENT_INTERVAL,
    SEND = 1 << EVENT_SEND,
    RECEIVE = 1 << EVENT_RECEIVE,
    MESSAGE = 1 << EVENT_MESSAGE,
    COLLECTIVE = 1 << EVENT_COLLECTIVE,
    REQUEST = 1 << EVENT_REQUEST,
    HALVES = SEND | RECEIVE,
    LINKS = HALVES | MESSAGE,
    LIFE = 1 << EVENT_CREATE | 1 << EVENT_DESTROY,
    EVERY = (1 << EVENT_KIND_COUNT) - 1,
    NEED_VALUE = 1 << EVENT_PUSH | 1 << EVENT_SET | INTERVAL,
};

/* The first word for a clause is the one that messages suggest. */
static const struct {
    const char *word;
    enum clause clause;
    unsigned kinds;
} clause_words[] = {
    {"from", CLAUSE_CONTAINER, SEND | MESSAGE},
    {"in", CLAUSE_CONTAINER, EVERY},
    {"from", CLAUSE_TIME, INTERVAL},
    {"at", CLAUSE_TIME, EVERY},
    {"on", CLAUSE_CPU, EVERY},
    {"to", CLAUSE_END, INTERVAL | COLLECTIVE},
    {"for", CLAUSE_DURATION, INTERVAL},
    {"to", CLAUSE_PEER, SEND | MESSAGE | REQUEST},
    {"from", CLAUSE_PEER, RECEIVE},
    {"physical", CLAUSE_PHYSICAL, LINKS | COLLECTIVE},
    {"size", CLAUSE_SIZE, LINKS | REQUEST},
    {"tag", CLAUSE_TAG, LINKS | REQUEST},
    {"communicator", CLAUSE_COMMUNICATOR, LINKS | COLLECTIVE | REQUEST},
    {"owner", CLAUSE_OWNER, LINKS},
    {"posting", CLAUSE_POSTING, HALVES},
    {"key", CLAUSE_KEY, HALVES},
    {"arrival", CLAUSE_ARRIVAL, MESSAGE},
    {"physical_arrival", CLAUSE_PHYSICAL_ARRIVAL, MESSAGE},
    {"peer_cpu", CLAUSE_PEER_CPU, LINKS},
    {"number", CLAUSE_NUMBER, 1 << EVENT_POINT},
    {"flags", CLAUSE_FLAGS, EVERY},
    {"request", CLAUSE_REQUEST, LINKS | COLLECTIVE},
    {"peer_request", CLAUSE_PEER_REQUEST, LINKS},
    {"step", CLAUSE_WORD, REQUEST},
    {"root", CLAUSE_ROOT, COLLECTIVE},
    {"sent", CLAUSE_SENT, COLLECTIVE},
    {"received", CLAUSE_RECEIVED, COLLECTIVE},
    {"instance", CLAUSE_INSTANCE, COLLECTIVE},
    {"completer", CLAUSE_PEER, COLLECTIVE},
};

static const struct {
    const char *word;
    enum event_flag flag;
    unsigned kinds;
} flag_words[] = {
    {"continuing", EVENT_CONTINUES, 1 << EVENT_PUSH | 1 << EVENT_POP},
    {"top", EVENT_ENDS_TOP, 1 << EVENT_POP},
    {"paired", EVENT_PAIRED, RECEIVE},
};

struct pair *parse_event_fields(struct parser *parser)
{
    struct pair *first = NULL, **end = &first;
    do {
        struct pair *field = PARSER_NEW(parser, struct pair);
        field->key = parse_postfix(parser);
        bool subtracts = parser_accept(parser, "-=");
        field->adds = subtracts || parser_accept(parser, "+=");
        if (!field->adds)
            parser_expect(parser, "=");
        field->value = parse_expression(parser);
        if (subtracts)
            field->value = expression_negated(parser, field->value, field->value->place);
        *end = field;
        end = &field->next;
    } while (parser_accept(parser, ","));
    return first;
}

static bool accept_clause(struct parser *parser, struct event_syntax *event)
{
    for (size_t i = 0; i < COUNT_OF(clause_words); i++) {
        enum clause clause = clause_words[i].clause;
        if (!(clause_words[i].kinds >> event->kind & 1) || !parser_accept(parser, clause_words[i].word))
            continue;
        if (event->clauses[clause])
            diagnose(parser->diagnostics, parser->previous.place, "the event already says this");
        event->clauses[clause] = clause == CLAUSE_KEY ? parse_expressions(parser) : parse_expression(parser);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(flag_words); i++) {
        if (flag_words[i].kinds >> event->kind & 1 && parser_accept(parser, flag_words[i].word)) {
            event->flags |= flag_words[i].flag;
            return true;
        }
    }
    if (!parser_accept(parser, "with") && !parser_accept(parser, "counting"))
        return false;
    struct pair **end = &event->fields;
    while (*end)
        end = &(*end)->next;
    *end = parse_event_fields(parser);
    return true;
}

static void require(struct parser *parser, const struct statement *statement, enum clause clause,
                    const char *what)
{
    enum event_kind kind = statement->event->kind;
    for (size_t i = 0; i < COUNT_OF(clause_words) && !statement->event->clauses[clause]; i++)
        if (clause_words[i].clause == clause && clause_words[i].kinds >> kind & 1)
            diagnose(parser->diagnostics, statement->place, "this %s needs `%s %s`", event_kind_names[kind],
                     clause_words[i].word, what);
}

static void parse_subject(struct parser *parser, struct event_syntax *event)
{
    bool at_clause = parser_at(parser, "in") || parser_at(parser, "at") || parser_at(parser, "from");
    if ((LIFE | COLLECTIVE | REQUEST) >> event->kind & 1) {
        enum clause clause = event->kind == EVENT_COLLECTIVE ? CLAUSE_WORD : CLAUSE_REQUEST;
        event->clauses[LIFE >> event->kind & 1 ? CLAUSE_CONTAINER : clause] = parse_expression(parser);
        return;
    }
    if (event->kind == EVENT_SAMPLE || (event->kind == EVENT_POINT && at_clause))
        return;
    if (at_clause)
        parser_unexpected(parser, "a channel",
                          "; declare one, as in `state task \"Task\";` or `link messages;`");
    event->clauses[CLAUSE_CHANNEL] = parse_postfix(parser);
    if (event->kind != EVENT_RESET && parser_accept(parser, "="))
        event->clauses[CLAUSE_VALUE] = parse_expression(parser);
}

/* A step that is only known from the trace is checked as it runs. */
static void check_request(struct parser *parser, const struct event_syntax *event)
{
    static const enum clause of_sends[] = {CLAUSE_PEER, CLAUSE_SIZE, CLAUSE_TAG, CLAUSE_COMMUNICATOR};
    const struct expression *step = event->clauses[CLAUSE_WORD];
    if (!step || step->literal.kind != CELL_TEXT || step->kind != EXPRESSION_LITERAL ||
        text_is(text_of_cell(&step->literal), request_step_names[REQUEST_SEND_POSTED]))
        return;
    for (size_t i = 0; i < COUNT_OF(of_sends); i++)
        if (event->clauses[of_sends[i]])
            diagnose(parser->diagnostics, event->clauses[of_sends[i]]->place, ONLY_POSTED_SENDS);
}

void parse_event(struct parser *parser, struct statement *statement, enum event_kind kind)
{
    statement->kind = STATEMENT_EVENT;
    struct event_syntax *event = statement->event = PARSER_NEW(parser, struct event_syntax);
    event->kind = kind;
    parse_subject(parser, event);
    while (accept_clause(parser, event))
        continue;
    if (parser->token.kind == TOKEN_WORD && parser->token.place.line == parser->previous.place.line) {
        struct suggestion suggestion = {.word = diagnostics_copy(parser->diagnostics, parser->token.text)};
        suggestion_offer(&suggestion, "with");
        suggestion_offer(&suggestion, "counting");
        for (size_t i = 0; i < COUNT_OF(clause_words); i++)
            if (clause_words[i].kinds >> kind & 1)
                suggestion_offer(&suggestion, clause_words[i].word);
        parser_unexpected(parser, "a clause of this event or `;`", suggestion_hint(&suggestion));
    }
    parser_expect(parser, ";");
    require(parser, statement, CLAUSE_CONTAINER, "CONTAINER");
    require(parser, statement, CLAUSE_TIME, "TIME");
    require(parser, statement, CLAUSE_ARRIVAL, "TIME");
    require(parser, statement, CLAUSE_WORD, "WORD");
    if (event->kind == EVENT_INTERVAL && !event->clauses[CLAUSE_DURATION])
        require(parser, statement, CLAUSE_END, "TIME` or `for DURATION");
    if (kind_is_link(event->kind) && !event->clauses[CLAUSE_KEY])
        require(parser, statement, CLAUSE_PEER,
                event->kind == EVENT_MESSAGE ? "CONTAINER" : "CONTAINER` or a `key");
    if (event->kind == EVENT_REQUEST)
        check_request(parser, event);
    if (NEED_VALUE >> event->kind & 1 && !event->clauses[CLAUSE_VALUE])
        diagnose(parser->diagnostics, statement->place, "this needs a value: `%s CHANNEL = VALUE ...`",
                 event_kind_names[event->kind]);
}
