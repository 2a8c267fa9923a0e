/* Making definitions, and reading and setting their properties. */
#include "tdl/compiler/compiler.h"
#include "tdl/machine/properties.h"

/* `owners` has a bit for each. Gives the type of what the name means, which is 0 after an error. */
static unsigned choose_property(struct compiler *compiler, unsigned owners, const struct expression *name,
                                struct property_choice *choice)
{
    unsigned type = 0;
    choice->name = name->name;
    compiler->program->correlates |=
        strcmp(name->name, "correlated") == 0 || strcmp(name->name, "chained") == 0;
    for (const struct property *property = properties; property->name; property++) {
        if (owners >> property->owner & 1 && strcmp(property->name, name->name) == 0) {
            choice->by_owner[property->owner] = property;
            type |= property_type(property);
        }
    }
    if (type)
        return type;
    struct suggestion suggestion = {.word = name->name};
    for (const struct property *property = properties; property->name; property++)
        if (owners >> property->owner & 1)
            suggestion_offer(&suggestion, property->name);
    diagnose(compiler->diagnostics, name->place, "%s has no property `%s`%s",
             owners == 1U << OWNER_TRACE ? "the trace" : type_name(owners), name->name,
             suggestion_hint(&suggestion));
    return 0;
}

static unsigned compile_owner(struct compiler *compiler, const struct expression *member,
                              struct operand *owner, struct property_choice *choice, bool is_read)
{
    if (member->left->kind == EXPRESSION_NAME && strcmp(member->left->name, "trace") == 0 &&
        !scope_find(compiler, "trace")) {
        *owner = code_constant(compiler, cell_integer(0));
        return choose_property(compiler, 1U << OWNER_TRACE, member, choice);
    }
    *owner = compile_expression(compiler, member->left);
    if (owner->type == TYPE_ROW && is_read)
        return TYPE_ROW;
    type_expect(compiler, *owner, TYPE_ANY, member->left->place, "a definition");
    /* A procedure may serve several kinds of argument, and choose between them as it runs. */
    bool unknown = !owner->type || compiler->context.procedure;
    return choose_property(compiler, unknown ? TYPE_HANDLE : owner->type, member, choice);
}

struct operand compile_property(struct compiler *compiler, const struct expression *member)
{
    struct property_choice *choice = COMPILER_NEW(compiler, struct property_choice, 1);
    struct operand owner;
    unsigned type = compile_owner(compiler, member, &owner, choice, true);
    if (type == TYPE_ROW)
        return compile_field(compiler, owner, member);
    struct operand result = code_command(compiler, "get", owner, missing_operand, choice);
    result.type = type;
    result.shape = type == TYPE_LIST ? shape_create(compiler, 1, TYPE_CONTAINER) : NULL;
    return result;
}

static void check_word(struct compiler *compiler, const struct property *property,
                       const struct expression *value)
{
    if (!property || !property->words || value->kind != EXPRESSION_LITERAL ||
        value->literal.kind != CELL_TEXT)
        return;
    for (unsigned i = 0; i < property->detail; i++)
        if (text_is(text_of_cell(&value->literal), property->words[i]))
            return;
    struct suggestion suggestion = {
        .word = diagnostics_copy(compiler->diagnostics, text_of_cell(&value->literal))};
    for (unsigned i = 0; i < property->detail; i++)
        suggestion_offer(&suggestion, property->words[i]);
    diagnose(compiler->diagnostics, value->place, "\"%s\" is no %s%s", suggestion.word, property->name,
             suggestion_hint(&suggestion));
}

static struct operand compile_setting(struct compiler *compiler, const struct property_choice *choice,
                                      unsigned type, const struct expression *value)
{
    for (unsigned owner = 0; owner < CELL_KIND_COUNT; owner++)
        check_word(compiler, choice->by_owner[owner], value);
    if (type != TYPE_LIST) {
        struct operand single = compile_single(compiler, value);
        check_converted(compiler, value, single);
        return single;
    }
    struct operand list = compile_typed(compiler, value, TYPE_LIST, "a list");
    if (list.shape && list.shape->width != 1)
        diagnose(compiler->diagnostics, value->place,
                 "expected a list of containers; write [row.column for row in list]");
    return list;
}

void compile_property_assignment(struct compiler *compiler, const struct statement *statement)
{
    struct property_choice *choice = COMPILER_NEW(compiler, struct property_choice, 1);
    struct operand owner;
    unsigned type = compile_owner(compiler, statement->target, &owner, choice, false);
    struct operand value = compile_setting(compiler, choice, type, statement->value);
    if (statement->updates)
        value = code_arithmetic(compiler, statement->update,
                                code_command(compiler, "get", owner, missing_operand, choice), value);
    code_command(compiler, "set", owner, value, choice);
}

struct operand compile_new(struct compiler *compiler, const struct expression *expression)
{
    struct making *making = COMPILER_NEW(compiler, struct making, 1);
    struct operand arguments[ARGUMENT_LIMIT];
    size_t count = 0;
    static const char *const owners[] = {
        [CELL_CONTAINER] = "container", [CELL_CHANNEL] = "channel", [CELL_VALUE] = "value"};
    making->owner = CELL_CONTAINER;
    while (making->owner < CELL_COMMUNICATOR && strcmp(expression->name, owners[making->owner]) != 0)
        making->owner++;
    for (const struct pair *pair = expression->properties; pair; pair = pair->next) {
        struct property_choice choice = {0};
        unsigned type = choose_property(compiler, 1U << making->owner, pair->key, &choice);
        if (count == ARGUMENT_LIMIT) {
            diagnose(compiler->diagnostics, pair->key->place, "too many properties");
            break;
        }
        making->properties[count] = choice.by_owner[making->owner];
        arguments[count++] = compile_setting(compiler, &choice, type, pair->value);
    }
    struct operand result = code_call(compiler, command_find("new"), arguments, count, making);
    result.type = 1U << making->owner;
    return result;
}
