#include "tdl/syntax/parser.h"

enum precedence {
    PRECEDENCE_OR = 1,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_FALLBACK,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
};

enum { EQUALITY = RELATION_EQUAL | RELATION_SAME };

static const struct infix {
    const char *spelling;
    enum precedence precedence;
    enum expression_kind kind;
    unsigned detail;
} infixes[] = {
    {"or", PRECEDENCE_OR, EXPRESSION_OR, 0},
    {"||", PRECEDENCE_OR, EXPRESSION_OR, 0},
    {"and", PRECEDENCE_AND, EXPRESSION_AND, 0},
    {"&&", PRECEDENCE_AND, EXPRESSION_AND, 0},
    {"==", PRECEDENCE_COMPARISON, EXPRESSION_COMPARISON, EQUALITY},
    {"!=", PRECEDENCE_COMPARISON, EXPRESSION_COMPARISON, RELATION_ANY ^ EQUALITY},
    {"<", PRECEDENCE_COMPARISON, EXPRESSION_COMPARISON, RELATION_LESS},
    {"<=", PRECEDENCE_COMPARISON, EXPRESSION_COMPARISON, RELATION_LESS | RELATION_EQUAL},
    {">", PRECEDENCE_COMPARISON, EXPRESSION_COMPARISON, RELATION_GREATER},
    {">=", PRECEDENCE_COMPARISON, EXPRESSION_COMPARISON, RELATION_GREATER | RELATION_EQUAL},
    {"is", PRECEDENCE_COMPARISON, EXPRESSION_IS_MISSING, 0},
    {"matches", PRECEDENCE_COMPARISON, EXPRESSION_MATCHES, 0},
    {"??", PRECEDENCE_FALLBACK, EXPRESSION_FALLBACK, 0},
    {"|", PRECEDENCE_BIT_OR, EXPRESSION_ARITHMETIC, OPERATION_OR},
    {"^", PRECEDENCE_BIT_XOR, EXPRESSION_ARITHMETIC, OPERATION_XOR},
    {"&", PRECEDENCE_BIT_AND, EXPRESSION_ARITHMETIC, OPERATION_AND},
    {"<<", PRECEDENCE_SHIFT, EXPRESSION_ARITHMETIC, OPERATION_SHIFT_LEFT},
    {">>", PRECEDENCE_SHIFT, EXPRESSION_ARITHMETIC, OPERATION_SHIFT_RIGHT},
    {"+", PRECEDENCE_SUM, EXPRESSION_ARITHMETIC, OPERATION_ADD},
    {"-", PRECEDENCE_SUM, EXPRESSION_ARITHMETIC, OPERATION_SUBTRACT},
    {"*", PRECEDENCE_PRODUCT, EXPRESSION_ARITHMETIC, OPERATION_MULTIPLY},
    {"/", PRECEDENCE_PRODUCT, EXPRESSION_ARITHMETIC, OPERATION_DIVIDE},
    {"div", PRECEDENCE_PRODUCT, EXPRESSION_ARITHMETIC, OPERATION_QUOTIENT},
    {"%", PRECEDENCE_PRODUCT, EXPRESSION_ARITHMETIC, OPERATION_REMAINDER},
};

static struct expression *parse_operators(struct parser *parser, enum precedence lowest);

struct expression *expression_new(struct parser *parser, enum expression_kind kind, struct place place)
{
    struct expression *expression = PARSER_NEW(parser, struct expression);
    expression->kind = kind;
    expression->place = place;
    return expression;
}

struct expression *expression_literal(struct parser *parser, struct cell literal, struct place place)
{
    struct expression *expression = expression_new(parser, EXPRESSION_LITERAL, place);
    expression->literal = literal;
    return expression;
}

static struct expression *expression_on(struct parser *parser, enum expression_kind kind, struct place place,
                                        struct expression *left)
{
    struct expression *expression = expression_new(parser, kind, place);
    expression->left = left;
    return expression;
}

struct expression *parse_name(struct parser *parser, const char *what)
{
    struct expression *expression = expression_new(parser, EXPRESSION_NAME, parser->token.place);
    expression->name = parser_word(parser, what);
    return expression;
}

struct expression *parse_pattern(struct parser *parser)
{
    if (parser_at(parser, "/"))
        parser->token = lexer_pattern(&parser->token, parser->diagnostics);
    if (parser->token.kind != TOKEN_PATTERN)
        parser_unexpected(parser, "a pattern between slashes", "");
    struct expression *pattern = expression_new(parser, EXPRESSION_PATTERN, parser->token.place);
    pattern->literal = parser->token.literal;
    pattern->detail = parser->token.pattern_flags;
    parser->saw_pattern = true;
    parser_advance(parser);
    return pattern;
}

struct expression *parse_literal(struct parser *parser)
{
    struct place place = parser->token.place;
    if (parser_at_text(parser))
        return expression_literal(parser, cell_text(parser_text(parser, "text")), place);
    if (parser_accept(parser, "true") || parser_accept(parser, "false"))
        return expression_literal(parser, cell_integer(parser->previous.text.bytes[0] == 't'), place);
    if (parser_accept(parser, "missing"))
        return expression_literal(parser, cell_missing(), place);
    bool negative = parser_accept(parser, "-");
    if (parser->token.kind != TOKEN_LITERAL)
        parser_unexpected(parser, "a number, or text in quotes", "");
    struct cell literal = parser->token.literal, minus_one = cell_integer(-1);
    struct error error;
    if (negative && arithmetic_apply(OPERATION_MULTIPLY, &literal, &minus_one, NULL, &literal, &error))
        diagnose(parser->diagnostics, place, "this cannot be negative");
    parser_advance(parser);
    return expression_literal(parser, literal, place);
}

struct expression *parse_literals(struct parser *parser)
{
    struct expression *first = parse_literal(parser);
    for (struct expression *last = first; parser_accept(parser, "or") || parser_accept(parser, ",");
         last = last->next)
        last->next = parse_literal(parser);
    return first;
}

struct expression *parse_expressions(struct parser *parser)
{
    struct expression *first = parse_expression(parser);
    for (struct expression *last = first; parser_accept(parser, ","); last = last->next)
        last->next = parse_expression(parser);
    return first;
}

static struct pair *parse_pairs(struct parser *parser, bool keys_are_names)
{
    struct pair *first = NULL, **end = &first;
    parser_expect(parser, "{");
    while (parser_in_block(parser)) {
        struct expression *keys = keys_are_names ? parse_name(parser, "a property") : parse_literals(parser);
        parser_expect(parser, ":");
        struct expression *value = parse_expression(parser);
        for (struct expression *key = keys; key; key = key->next, end = &(*end)->next) {
            *end = PARSER_NEW(parser, struct pair);
            **end = (struct pair){.key = key, .value = value};
        }
        if (!parser_at(parser, "}") && !parser_accept(parser, ";"))
            parser_expect(parser, ",");
    }
    return first;
}

struct pair *parse_properties(struct parser *parser)
{
    return parse_pairs(parser, true);
}

struct pair *parse_entries(struct parser *parser)
{
    return parse_pairs(parser, false);
}

static struct expression *parse_list(struct parser *parser)
{
    struct expression *list = expression_new(parser, EXPRESSION_LIST, parser->previous.place);
    if (!parser_at(parser, "]"))
        list->arguments = parse_expressions(parser);
    if (list->arguments && !list->arguments->next && parser_accept(parser, "for")) {
        list->kind = EXPRESSION_MAPPING;
        list->left = list->arguments;
        list->arguments = NULL;
        list->name = parser_word(parser, "a name for each item");
        parser_expect(parser, "in");
        list->right = parse_expression(parser);
    }
    parser_expect(parser, "]");
    return list;
}

static struct expression *parse_primary(struct parser *parser)
{
    if (parser->token.kind == TOKEN_LITERAL || parser_at(parser, "true") || parser_at(parser, "false") ||
        parser_at(parser, "missing"))
        return parse_literal(parser);
    if (parser_at(parser, "/"))
        return parse_pattern(parser);
    if (parser_accept(parser, "["))
        return parse_list(parser);
    if (parser_accept(parser, "if")) {
        struct expression *choice = expression_new(parser, EXPRESSION_CHOICE, parser->previous.place);
        choice->condition = parse_expression(parser);
        parser_expect(parser, "then");
        choice->left = parse_expression(parser);
        parser_expect(parser, "else");
        choice->right = parse_expression(parser);
        return choice;
    }
    if (parser_accept(parser, "(")) {
        struct expression *inner = parse_expression(parser);
        parser_expect(parser, ")");
        return inner;
    }
    bool makes = parser_at(parser, "new") &&
                 (parser_next_is(parser, "container") || parser_next_is(parser, "channel") ||
                  parser_next_is(parser, "value") || parser_next_is(parser, "communicator"));
    if (makes)
        parser_advance(parser);
    struct expression *expression = parse_name(parser, "a value");
    if (makes) {
        expression->kind = EXPRESSION_NEW;
        expression->properties = parse_properties(parser);
    } else if (parser_accept(parser, "(")) {
        expression->kind = EXPRESSION_CALL;
        expression->arguments = parser_at(parser, ")") ? NULL : parse_expressions(parser);
        parser_expect(parser, ")");
    }
    return expression;
}

static struct expression *parse_member(struct parser *parser, struct expression *owner)
{
    struct expression *member = expression_on(parser, EXPRESSION_MEMBER, parser->token.place, owner);
    member->name = parser_word(parser, "a name after the dot");
    if (owner->kind != EXPRESSION_NAME)
        return member;
    const char *dotted = diagnostics_dotted(parser->diagnostics, owner->name, member->name);
    if (!names_add(&parser->description->mentions, 0, text_of(dotted)))
        diagnose(parser->diagnostics, member->place, "out of memory");
    return member;
}

struct expression *parse_postfix(struct parser *parser)
{
    struct expression *expression = parse_primary(parser);
    for (;;) {
        if (parser_accept(parser, ".")) {
            expression = parse_member(parser, expression);
        } else if (parser_accept(parser, "[")) {
            expression = expression_on(parser, EXPRESSION_INDEX, expression->place, expression);
            expression->arguments = parse_expressions(parser);
            parser_expect(parser, "]");
        } else {
            return expression;
        }
    }
}

/* -x is x * -1. */
struct expression *expression_negated(struct parser *parser, struct expression *operand, struct place place)
{
    struct expression *product = expression_on(parser, EXPRESSION_ARITHMETIC, place, operand);
    product->detail = OPERATION_MULTIPLY;
    product->right = expression_literal(parser, cell_integer(-1), place);
    return product;
}

static struct expression *parse_unary(struct parser *parser)
{
    struct place place = parser->token.place;
    if (parser_accept(parser, "not") || parser_accept(parser, "!"))
        return expression_on(parser, EXPRESSION_NOT, place, parse_operators(parser, PRECEDENCE_NOT));
    bool negates = parser_at(parser, "-");
    if (negates && lexer_next(&parser->token, parser->diagnostics).kind == TOKEN_LITERAL)
        return parse_literal(parser);
    if (!parser_accept(parser, "-") && !parser_accept(parser, "~"))
        return parse_postfix(parser);
    struct expression *unary = expression_negated(parser, parse_operators(parser, PRECEDENCE_UNARY), place);
    /* ~x is x ^ -1. */
    unary->detail = negates ? OPERATION_MULTIPLY : OPERATION_XOR;
    return unary;
}

static const struct infix *accept_infix(struct parser *parser, enum precedence lowest)
{
    for (size_t i = 0; i < COUNT_OF(infixes); i++)
        if (infixes[i].precedence >= lowest && parser_accept(parser, infixes[i].spelling))
            return &infixes[i];
    return NULL;
}

/* Takes `or "b"` after `x == "a"`, or `and "b"` after `x != "a"`, if "b" is no operand of something else. */
static struct expression *accept_alternative(struct parser *parser, const struct expression *comparison,
                                             enum expression_kind joint)
{
    struct token token = parser->token, previous = parser->previous;
    const struct infix *infix = accept_infix(parser, PRECEDENCE_OR);
    bool is_literal =
        infix && infix->kind == joint &&
        (parser_at(parser, "-") ? lexer_next(&parser->token, parser->diagnostics) : parser->token).kind ==
            TOKEN_LITERAL;
    struct expression *literal = is_literal ? parse_literal(parser) : NULL;
    if (literal && (literal->literal.kind == CELL_TEXT) == (comparison->right->literal.kind == CELL_TEXT) &&
        !accept_infix(parser, PRECEDENCE_COMPARISON))
        return literal;
    parser->token = token;
    parser->previous = previous;
    return NULL;
}

/* `x == "a" or "b"` is `(x == "a" or x == "b")`. A literal alone is no condition that anybody means. */
static struct expression *parse_alternatives(struct parser *parser, struct expression *comparison)
{
    enum expression_kind joint = comparison->detail == EQUALITY ? EXPRESSION_OR : EXPRESSION_AND;
    struct expression *whole = comparison;
    for (struct expression *literal; (literal = accept_alternative(parser, comparison, joint));) {
        whole = expression_on(parser, joint, literal->place, whole);
        whole->right = expression_on(parser, EXPRESSION_COMPARISON, literal->place, comparison->left);
        whole->right->detail = comparison->detail;
        whole->right->right = literal;
    }
    return whole;
}

/* `x in [a, b]` is `(x == a or x == b)`. */
static struct expression *parse_membership(struct parser *parser, struct expression *subject)
{
    bool negated = parser_accept(parser, "not");
    struct place place = parser->token.place;
    parser_expect(parser, "in");
    parser_expect(parser, "[");
    struct expression *whole = NULL;
    do {
        struct expression *test = expression_on(parser, EXPRESSION_COMPARISON, parser->token.place, subject);
        test->detail = EQUALITY;
        test->right = parse_expression(parser);
        if (whole) {
            whole = expression_on(parser, EXPRESSION_OR, place, whole);
            whole->right = test;
        } else {
            whole = test;
        }
    } while (parser_accept(parser, ","));
    parser_expect(parser, "]");
    return negated ? expression_on(parser, EXPRESSION_NOT, place, whole) : whole;
}

/* The `in` of an event's container stands before a list only to take an item, as in `in [a, b][i]`. */
static bool at_membership(const struct parser *parser)
{
    if (parser_at(parser, "not"))
        return parser_next_is(parser, "in");
    if (!parser_at(parser, "in") || !parser_next_is(parser, "["))
        return false;
    struct parser ahead = *parser;
    parser_advance(&ahead);
    int open = 0;
    do {
        open += parser_at(&ahead, "[") - parser_at(&ahead, "]");
        parser_advance(&ahead);
    } while (open && ahead.token.kind != TOKEN_END);
    return !parser_at(&ahead, "[");
}

static struct expression *parse_infix(struct parser *parser, const struct infix *infix,
                                      struct expression *left)
{
    struct expression *expression = expression_on(parser, infix->kind, parser->previous.place, left);
    expression->detail = infix->detail;
    if (infix->kind == EXPRESSION_IS_MISSING) {
        bool negated = parser_accept(parser, "not");
        parser_expect(parser, "missing");
        return negated ? expression_on(parser, EXPRESSION_NOT, expression->place, expression) : expression;
    }
    if (infix->kind == EXPRESSION_COMPARISON && left->kind == EXPRESSION_COMPARISON &&
        infix->detail < RELATION_SAME)
        diagnose(parser->diagnostics, expression->place, "comparisons do not chain; write `a < b and b < c`");
    expression->right = infix->kind == EXPRESSION_MATCHES ? parse_pattern(parser)
                                                          : parse_operators(parser, infix->precedence + 1);
    bool is_equality = infix->kind == EXPRESSION_COMPARISON && infix->detail >= RELATION_SAME;
    return is_equality && expression->right->kind == EXPRESSION_LITERAL
               ? parse_alternatives(parser, expression)
               : expression;
}

static struct expression *parse_operators(struct parser *parser, enum precedence lowest)
{
    parser_descend(parser);
    struct expression *expression = parse_unary(parser);
    for (;;) {
        const struct infix *infix = accept_infix(parser, lowest);
        if (infix)
            expression = parse_infix(parser, infix, expression);
        else if (lowest <= PRECEDENCE_COMPARISON && at_membership(parser))
            expression = parse_membership(parser, expression);
        else
            break;
    }
    parser->depth--;
    return expression;
}

struct expression *parse_expression(struct parser *parser)
{
    return parse_operators(parser, PRECEDENCE_OR);
}
