/* Operators and conditions. */
#include "tdl/compiler/compiler.h"

struct operand compile_typed(struct compiler *compiler, const struct expression *expression, unsigned type,
                             const char *what)
{
    struct operand operand = compile_expression(compiler, expression);
    return type_expect(compiler, operand, type, expression->place, what) ? operand : unknown_operand;
}

struct operand compile_single(struct compiler *compiler, const struct expression *expression)
{
    return compile_typed(compiler, expression, TYPE_ANY, "a single value");
}

struct operand compile_stored(struct compiler *compiler, const struct expression *expression)
{
    return compile_typed(compiler, expression, TYPE_ANY, "a single value to keep");
}

struct operand compile_fleeting(struct compiler *compiler, const struct expression *expression, unsigned type,
                                const char *what, bool may_change)
{
    const struct symbol *symbol =
        expression->kind == EXPRESSION_NAME ? scope_find(compiler, expression->name) : NULL;
    if (may_change || !symbol || symbol->kind != SYMBOL_VARIABLE)
        return compile_typed(compiler, expression, type, what);
    return (struct operand){.reg = symbol->index, .type = TYPE_ANY};
}

/* Looks only so deep, and assumes the worst of the rest. */
static bool calls_within(const struct compiler *compiler, const struct expression *expression, unsigned depth)
{
    for (; expression; expression = expression->next) {
        const struct expression *parts[] = {expression->left, expression->right, expression->condition,
                                            expression->arguments};
        if (depth == 0 || expression->kind == EXPRESSION_NEW ||
            (expression->kind == EXPRESSION_CALL && scope_search(compiler->globals, expression->name)))
            return true;
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if (calls_within(compiler, parts[i], depth - 1))
                return true;
    }
    return false;
}

bool calls_procedure(const struct compiler *compiler, const struct expression *expression)
{
    enum { DEPTH = 6 };
    return calls_within(compiler, expression, DEPTH);
}

static void compile_operands(struct compiler *compiler, const struct expression *expression,
                             struct operand *a, struct operand *b)
{
    *a = compile_fleeting(compiler, expression->left, TYPE_ANY, "a single value",
                          calls_procedure(compiler, expression->right));
    *b = compile_fleeting(compiler, expression->right, TYPE_ANY, "a single value", false);
}

/* The groups become names, in consecutive registers; the command gets the first. */
static struct operand compile_match(struct compiler *compiler, const struct expression *match)
{
    struct operand subject = compile_single(compiler, match->left);
    const struct pattern *pattern = code_pattern(compiler, match->right, 0);
    uint32_t count = (uint32_t)pattern_group_count(pattern), first = code_registers(compiler, count);
    for (uint32_t i = 0; i < count; i++)
        scope_bind(
            compiler, &compiler->context.locals, pattern_group_name(pattern, i),
            (struct operand){.reg = first + i,
                             .type = TYPE_TEXT,
                             .is_digits = group_is_digits(match->right, pattern_group_name(pattern, i))});
    code_clear(compiler, compiler->context.clear_groups, first, count);
    return code_command(compiler, "matches", subject, code_constant(compiler, cell_integer(first)), pattern);
}

static void branch_on_value(struct compiler *compiler, const struct expression *value, enum opcode opcode,
                            jumps *pending)
{
    uint32_t reg = compile_fleeting(compiler, value, TYPE_ANY | TYPE_LIST | TYPE_ROW, "a value", false).reg;
    code_jump(compiler, (struct instruction){.opcode = opcode, .a = reg}, pending);
}

void compile_branch(struct compiler *compiler, const struct expression *condition, bool when, jumps *pending)
{
    struct place outer = compiler->place;
    compiler->place = condition->place;
    compiler_descend(compiler);
    if (condition->kind == EXPRESSION_NOT) {
        compile_branch(compiler, condition->left, !when, pending);
    } else if (condition->kind == EXPRESSION_AND || condition->kind == EXPRESSION_OR) {
        bool decisive = condition->kind == EXPRESSION_OR;
        jumps skip = 0;
        check_conditions(compiler, condition);
        compile_branch(compiler, condition->left, decisive, when == decisive ? pending : &skip);
        compile_branch(compiler, condition->right, when, pending);
        code_land(compiler, skip);
    } else if (condition->kind == EXPRESSION_COMPARISON) {
        struct operand a, b;
        compile_operands(compiler, condition, &a, &b);
        type_check_comparison(compiler, a, b);
        check_text_use(compiler, condition->detail < RELATION_SAME ? TEXT_ORDERED : TEXT_EQUATED,
                       condition->left, a, condition->right, b);
        uint16_t relations = (uint16_t)(when ? condition->detail : RELATION_ANY ^ condition->detail);
        code_jump(
            compiler,
            (struct instruction){.opcode = OP_JUMP_IF_RELATED, .detail = relations, .a = a.reg, .b = b.reg},
            pending);
    } else if (condition->kind == EXPRESSION_IS_MISSING) {
        branch_on_value(compiler, condition->left, when ? OP_JUMP_IF_MISSING : OP_JUMP_IF_PRESENT, pending);
    } else {
        branch_on_value(compiler, condition, when ? OP_JUMP_IF : OP_JUMP_UNLESS, pending);
    }
    compiler->depth--;
    compiler->place = outer;
}

static struct operand compile_truth(struct compiler *compiler, const struct expression *condition)
{
    struct operand result = code_temporary(compiler, TYPE_INTEGER);
    jumps done = 0;
    code_move(compiler, result.reg, code_constant(compiler, cell_integer(1)).reg);
    compile_branch(compiler, condition, true, &done);
    code_move(compiler, result.reg, code_constant(compiler, cell_integer(0)).reg);
    code_land(compiler, done);
    return result;
}

static void compile_alternative(struct compiler *compiler, const struct expression *expression,
                                struct operand *result)
{
    struct operand value = compile_expression(compiler, expression);
    code_move(compiler, result->reg, value.reg);
    type_merge(compiler, result, value);
}

static struct operand compile_choice(struct compiler *compiler, const struct expression *choice)
{
    struct operand result = code_temporary(compiler, 0);
    jumps otherwise = 0, done = 0;
    compile_branch(compiler, choice->condition, false, &otherwise);
    compile_alternative(compiler, choice->left, &result);
    code_jump(compiler, (struct instruction){.opcode = OP_JUMP}, &done);
    code_land(compiler, otherwise);
    compile_alternative(compiler, choice->right, &result);
    code_land(compiler, done);
    return result;
}

static struct operand compile_fallback(struct compiler *compiler, const struct expression *fallback)
{
    struct operand result = compile_expression(compiler, fallback->left);
    if (!result.temporary) {
        struct operand copy = code_temporary(compiler, result.type);
        copy.shape = result.shape;
        code_move(compiler, copy.reg, result.reg);
        result = copy;
    }
    /* `table[key] ?? ...` is the commonest step of all, and a lookup can jump by itself. */
    jumps done = code_here(compiler) - 1;
    struct instruction *last = &compiler->program->instructions[done];
    if (fallback->left->kind == EXPRESSION_INDEX && last->opcode >= OP_LOOKUP_1 &&
        last->opcode <= OP_LOOKUP_3)
        last->target = 0;
    else
        done = code_add(compiler, (struct instruction){.opcode = OP_JUMP_IF_PRESENT, .a = result.reg});
    compile_alternative(compiler, fallback->right, &result);
    code_land(compiler, done);
    return result;
}

static struct operand compile_by_kind(struct compiler *compiler, const struct expression *expression)
{
    switch (expression->kind) {
    case EXPRESSION_LITERAL:
        return code_constant(compiler, expression->literal);
    case EXPRESSION_PATTERN:
        diagnose(compiler->diagnostics, expression->place,
                 "a pattern stands only after `matches` or in all()");
        return unknown_operand;
    case EXPRESSION_NAME:
        return compile_name(compiler, expression);
    case EXPRESSION_MEMBER:
        return compile_member(compiler, expression);
    case EXPRESSION_INDEX:
        return compile_index(compiler, expression);
    case EXPRESSION_CALL:
        return compile_call(compiler, expression);
    case EXPRESSION_ARITHMETIC: {
        struct operand a, b;
        compile_operands(compiler, expression, &a, &b);
        if (expression->detail == OPERATION_ADD)
            check_text_use(compiler, TEXT_ADDED, expression->left, a, expression->right, b);
        return code_arithmetic(compiler, expression->detail, a, b);
    }
    case EXPRESSION_MATCHES:
        return compile_match(compiler, expression);
    case EXPRESSION_FALLBACK:
        return compile_fallback(compiler, expression);
    case EXPRESSION_CHOICE:
        return compile_choice(compiler, expression);
    case EXPRESSION_LIST:
        return compile_list(compiler, expression);
    case EXPRESSION_MAPPING:
        return compile_mapping(compiler, expression);
    case EXPRESSION_NEW:
        return compile_new(compiler, expression);
    case EXPRESSION_ROW:
        diagnose(compiler->diagnostics, expression->place,
                 "only a table that is declared with fields, as in `table held(time, size);`, takes a row");
        return unknown_operand;
    default:
        return compile_truth(compiler, expression);
    }
}

struct operand compile_expression(struct compiler *compiler, const struct expression *expression)
{
    struct place outer = compiler->place;
    compiler->place = expression->place;
    compiler_descend(compiler);
    struct operand operand = compile_by_kind(compiler, expression);
    compiler->depth--;
    compiler->place = outer;
    return operand;
}
