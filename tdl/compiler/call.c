/* Calls of the language's functions, and of a description's procedures. */
#include "tdl/compiler/compiler.h"

static void bind_argument(struct compiler *compiler, struct symbol **parameters, const char *name,
                          const struct expression *argument)
{
    const struct symbol *symbol =
        argument->kind == EXPRESSION_NAME ? scope_find(compiler, argument->name) : NULL;
    if (symbol && symbol->kind == SYMBOL_TABLE) {
        struct symbol *table = scope_add(compiler, parameters, name, SYMBOL_TABLE);
        table->index = symbol->index;
        table->operand = symbol->operand;
    } else if (symbol && symbol->kind == SYMBOL_ROW) {
        struct symbol *locals = compiler->context.locals;
        compiler->context.locals = *parameters;
        scope_bind_row(compiler, name, symbol->operand.shape, symbol->operand.reg);
        *parameters = compiler->context.locals;
        compiler->context.locals = locals;
    } else {
        scope_bind(compiler, parameters, name, compile_expression(compiler, argument));
    }
}

/* A body that is one `return` is just an expression. */
static struct operand compile_body(struct compiler *compiler, const struct statement *body,
                                   struct expansion *expansion)
{
    if (body && body->kind == STATEMENT_RETURN && body->value && !body->has_pattern)
        return compile_expression(compiler, body->value);
    expansion->result =
        statements_have(body, 1U << STATEMENT_RETURN) ? code_temporary(compiler, 0) : missing_operand;
    compile_block(compiler, body);
    if (expansion->result.temporary)
        code_move(compiler, expansion->result.reg, NO_REGISTER);
    code_land(compiler, expansion->done.jumps);
    return expansion->result;
}

static struct operand expand_procedure(struct compiler *compiler, const struct declaration *procedure,
                                       const struct expression *call)
{
    struct symbol *parameters = NULL;
    const struct expression *parameter = procedure->parameters, *argument = call->arguments;
    for (; parameter && argument; parameter = parameter->next, argument = argument->next)
        bind_argument(compiler, &parameters, parameter->name, argument);
    if (parameter)
        diagnose(compiler->diagnostics, call->place, "`%s` also needs `%s`", call->name, parameter->name);
    if (argument)
        diagnose(compiler->diagnostics, argument->place, "`%s` takes fewer arguments", call->name);
    if (parameter || argument)
        return unknown_operand;
    struct context outer = compiler->context;
    struct expansion expansion = {.declaration = procedure};
    if (!scope_expand(compiler, &expansion))
        return unknown_operand;
    /* Counts against the limits even if it adds no instruction. */
    code_registers(compiler, 1);
    compiler->context.locals = parameters;
    compiler->context.procedure = &expansion;
    struct operand result = compile_body(compiler, procedure->body, &expansion);
    compiler->expansions = expansion.outer;
    compiler->context = outer;
    return result;
}

static struct operand compile_argument(struct compiler *compiler, char letter,
                                       const struct expression *argument, const struct pattern **pattern)
{
    const struct symbol *table = named_table(compiler, argument);
    switch (letter) {
    case 'i':
        return compile_typed(compiler, argument, TYPE_INTEGER, "an integer");
    case 'n':
        return compile_typed(compiler, argument, TYPE_QUANTITY, "a number or a time");
    case 'c':
        return compile_typed(compiler, argument, TYPE_CONTAINER | TYPE_TEXT | TYPE_INTEGER, "a container");
    case 'h':
        return compile_typed(compiler, argument, TYPE_CHANNEL, "a channel");
    case 'l': {
        struct operand list = compile_typed(compiler, argument, TYPE_LIST, "a list");
        if (list.shape && list.shape->width != 1)
            diagnose(compiler->diagnostics, argument->place,
                     "expected plain items; write [row.column for row in list]");
        return list;
    }
    case 's':
        return compile_typed(compiler, argument, TYPE_TEXT | TYPE_LIST, "text or a list");
    case 'T':
        if (!table)
            diagnose(compiler->diagnostics, argument->place, "expected a table");
        return code_constant(compiler, cell_integer(table ? table->index : 0));
    case 'P':
        if (argument->kind == EXPRESSION_PATTERN)
            *pattern = code_pattern(compiler, argument, 0);
        else
            diagnose(compiler->diagnostics, argument->place, "expected a pattern between slashes");
        return code_constant(compiler, cell_integer(0));
    default:
        return compile_single(compiler, argument);
    }
}

static struct operand call_function(struct compiler *compiler, const struct function *function,
                                    const struct expression *call)
{
    struct operand arguments[ARGUMENT_LIMIT];
    const struct pattern *pattern = NULL;
    size_t count = 0;
    bool optional = false;
    for (const struct expression *argument = call->arguments; argument; argument = argument->next) {
        char letter = function_parameter(function, count, &optional);
        if (!letter) {
            diagnose(compiler->diagnostics, argument->place, "`%s` takes fewer arguments", function->name);
            return unknown_operand;
        }
        arguments[count++] = compile_argument(compiler, letter, argument, &pattern);
    }
    if (count == 2 && (strcmp(function->name, "min") == 0 || strcmp(function->name, "max") == 0))
        check_text_use(compiler, TEXT_ORDERED, call->arguments, arguments[0], call->arguments->next,
                       arguments[1]);
    if (function_parameter(function, count, &optional) && !optional)
        diagnose(compiler->diagnostics, call->place, "`%s` needs more arguments", function->name);
    compiler->program->uses_lanes |= strcmp(function->name, "lanes") == 0;
    compiler->program->tracks_stacks |= !strcmp(function->name, "depth") || !strcmp(function->name, "top") ||
                                        !strcmp(function->name, "entered");
    struct operand result = code_call(compiler, function, arguments, count, pattern);
    if (result.type == TYPE_LIST)
        result.shape = pattern ? shape_of_pattern(compiler, pattern) : shape_create(compiler, 1, TYPE_TEXT);
    /* nearest() gives an entry of its table, which may be a row. */
    const struct symbol *table =
        count && function->parameters[0] == 'T' ? named_table(compiler, call->arguments) : NULL;
    if (table && table->operand.shape && result.type == TYPE_ANY) {
        result.type = TYPE_ROW;
        result.shape = table->operand.shape;
    }
    return result;
}

/* Only procedures and functions can be called, so a field named `value` does not hide value(). */
struct operand compile_call(struct compiler *compiler, const struct expression *call)
{
    const struct symbol *symbol = scope_search(compiler->globals, call->name);
    const struct function *function = function_find(call->name);
    if (symbol && symbol->kind == SYMBOL_PROCEDURE)
        return expand_procedure(compiler, symbol->declaration, call);
    if (function)
        return call_function(compiler, function, call);
    struct suggestion suggestion = {.word = call->name};
    functions_suggest(&suggestion);
    for (symbol = compiler->globals; symbol; symbol = symbol->next)
        if (symbol->kind == SYMBOL_PROCEDURE)
            suggestion_offer(&suggestion, symbol->name);
    diagnose(compiler->diagnostics, call->place, "no function `%s`%s", call->name,
             suggestion_hint(&suggestion));
    return unknown_operand;
}
