/* Blocks, branches and the simple statements. */
#include "tdl/compiler/compiler.h"

static void compile_conditional(struct compiler *compiler, const struct statement *statements)
{
    bool conditional = compiler->context.conditional;
    compiler->context.conditional = true;
    compile_block(compiler, statements);
    compiler->context.conditional = conditional;
}

static void compile_if(struct compiler *compiler, const struct statement *statement)
{
    jumps otherwise = 0, done = 0;
    compile_branch(compiler, statement->value, false, &otherwise);
    if (statement->is_guard && compiler->context.met_rule)
        code_move(compiler, compiler->context.met_rule, code_constant(compiler, cell_integer(1)).reg);
    compile_conditional(compiler, statement->body);
    if (statement->otherwise)
        code_jump(compiler, (struct instruction){.opcode = OP_JUMP}, &done);
    code_land(compiler, otherwise);
    compile_conditional(compiler, statement->otherwise);
    code_land(compiler, done);
}

static void compile_switch(struct compiler *compiler, const struct statement *statement)
{
    struct operand subject = compile_single(compiler, statement->value);
    uint32_t table = code_table(compiler);
    jumps unlisted = 0, done = 0;
    code_jump(compiler,
              (struct instruction){.opcode = OP_SWITCH, .detail = (uint16_t)table, .a = subject.reg},
              &unlisted);
    for (const struct statement *branch = statement->body; branch; branch = branch->next) {
        for (const struct expression *literal = branch->value; literal; literal = literal->next) {
            for (const struct switch_case *other = compiler->cases; other; other = other->next)
                if (other->table == table && other->literal.kind == literal->literal.kind &&
                    arithmetic_relate(&other->literal, &literal->literal, &compiler->program->clock) &
                        (RELATION_EQUAL | RELATION_SAME))
                    diagnose(compiler->diagnostics, literal->place, "the switch already has this case");
            type_check_literal(compiler, subject, literal);
            struct switch_case *added = COMPILER_NEW(compiler, struct switch_case, 1);
            *added = (struct switch_case){table, code_here(compiler), literal->literal, compiler->cases};
            compiler->cases = added;
        }
        if (!branch->value && !unlisted)
            diagnose(compiler->diagnostics, branch->place, "the switch already has a default");
        if (!branch->value) {
            code_land(compiler, unlisted);
            unlisted = 0;
        }
        compile_conditional(compiler, branch->body);
        if (branch->next)
            code_jump(compiler, (struct instruction){.opcode = OP_JUMP}, &done);
    }
    code_land(compiler, unlisted);
    code_land(compiler, done);
}

static void compile_let(struct compiler *compiler, const struct statement *statement)
{
    struct operand value = compile_expression(compiler, statement->value);
    /* A binary field can be read again, and the name keeps what it was given. */
    if (compiler->context.reading && !value.temporary && !value.constant) {
        uint32_t copy = code_registers(compiler, 1);
        code_move(compiler, copy, value.reg);
        value.reg = copy;
    }
    scope_bind(compiler, &compiler->context.locals, statement->name, value);
}

static void compile_var(struct compiler *compiler, const struct statement *statement)
{
    struct operand value = compile_stored(compiler, statement->value);
    struct symbol *symbol = scope_add(compiler, &compiler->context.locals, statement->name, SYMBOL_VARIABLE);
    symbol->index = code_registers(compiler, 1);
    code_add(compiler, (struct instruction){.opcode = OP_STORE, .a = symbol->index, .b = value.reg});
}

static void compile_exit(struct compiler *compiler, const struct statement *statement, struct exit *exit,
                         const char *where)
{
    if (exit)
        code_exit(compiler, exit);
    else
        diagnose(compiler->diagnostics, statement->place, "`%s` stands only in %s", statement->name, where);
}

static void compile_return(struct compiler *compiler, const struct statement *statement)
{
    struct expansion *procedure = compiler->context.procedure;
    struct operand value =
        statement->value ? compile_expression(compiler, statement->value) : missing_operand;
    if (procedure) {
        code_move(compiler, procedure->result.reg, value.reg);
        type_merge(compiler, &procedure->result, value);
    }
    compile_exit(compiler, statement, procedure ? &procedure->done : NULL, "a procedure; `stop` ends a rule");
}

static void compile_command(struct compiler *compiler, const struct statement *statement)
{
    bool in_text = compiler->source && compiler->source->declaration->source->kind == SOURCE_TEXT;
    bool in_records = compiler->source && compiler->source->declaration->source->kind != SOURCE_BINARY;
    if (text_starts_with(text_of(statement->name), text_of("declare")) && !in_text)
        diagnose(compiler->diagnostics, statement->place,
                 "`declare` stands only in a rule for a text record");
    struct operand arguments[2] = {missing_operand, missing_operand};
    size_t count = 0;
    for (const struct expression *value = statement->value; value; value = value->next)
        arguments[count++] = compile_single(compiler, value);
    bool defers = strcmp(statement->name, "defer") == 0;
    if (defers && !in_records)
        diagnose(compiler->diagnostics, statement->place,
                 "`defer` stands only in a rule for a record that is not binary");
    code_command(compiler, statement->name, arguments[0], arguments[1], NULL);
    if (defers && compiler->context.stop)
        code_exit(compiler, compiler->context.stop);
}

static void compile_by_kind(struct compiler *compiler, const struct statement *statement)
{
    struct context *context = &compiler->context;
    switch (statement->kind) {
    case STATEMENT_LET:
        compile_let(compiler, statement);
        break;
    case STATEMENT_VAR:
        compile_var(compiler, statement);
        break;
    case STATEMENT_ASSIGN:
        compile_assignment(compiler, statement);
        break;
    case STATEMENT_EVALUATE:
        compile_expression(compiler, statement->value);
        break;
    case STATEMENT_IF:
        compile_if(compiler, statement);
        break;
    case STATEMENT_SWITCH:
        compile_switch(compiler, statement);
        break;
    case STATEMENT_FOR:
    case STATEMENT_WHILE:
        compile_loop(compiler, statement);
        break;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
        compile_exit(compiler, statement,
                     statement->kind == STATEMENT_BREAK ? context->leave_loop : context->next_turn, "a loop");
        break;
    case STATEMENT_RETURN:
        compile_return(compiler, statement);
        break;
    case STATEMENT_STOP:
        compile_exit(compiler, statement, context->stop, "a rule or a record");
        break;
    case STATEMENT_EVENT:
        compile_event(compiler, statement->event);
        break;
    case STATEMENT_ATTACH:
        if (statement->value)
            compile_attach_loop(compiler, statement);
        else
            compile_attachments(compiler, statement->event->fields);
        break;
    case STATEMENT_COMMAND:
        compile_command(compiler, statement);
        break;
    default:
        compile_reading(compiler, statement);
    }
}

const struct statement *compile_statement(struct compiler *compiler, const struct statement *statement)
{
    if (statement->kind == STATEMENT_FIELD && compiler->context.reading)
        return compile_binary_fields(compiler, statement);
    struct place outer = compiler->place;
    compiler->place = statement->place;
    compiler_descend(compiler);
    if (statement->has_pattern)
        compiler->context.clear_groups = code_add(compiler, (struct instruction){.opcode = OP_CLEAR});
    compile_by_kind(compiler, statement);
    compiler->depth--;
    compiler->place = outer;
    return statement->next;
}

bool statements_have(const struct statement *statement, unsigned kinds)
{
    for (; statement; statement = statement->next)
        if (kinds >> statement->kind & 1 || statements_have(statement->body, kinds) ||
            statements_have(statement->otherwise, kinds))
            return true;
    return false;
}

void compile_block(struct compiler *compiler, const struct statement *statements)
{
    struct symbol *locals = compiler->context.locals;
    while (statements)
        statements = compile_statement(compiler, statements);
    compiler->context.locals = locals;
}
