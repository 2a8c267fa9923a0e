/* Loops, and the lists that they make and walk. */
#include "tdl/compiler/compiler.h"
#include "tdl/values/dictionary.h"

struct loop {
    struct context outer;
    struct exit leave, next_turn;
    uint32_t top;
};

static void loop_open(struct compiler *compiler, struct loop *loop)
{
    struct context *context = &compiler->context;
    *loop = (struct loop){*context, {0, context->enclosure}, {0, context->enclosure}, code_here(compiler)};
    context->leave_loop = &loop->leave;
    context->next_turn = &loop->next_turn;
    context->outer_fields = context->fields;
    context->conditional = false;
    if (context->reading)
        context->clear_fields = code_add(compiler, (struct instruction){.opcode = OP_CLEAR});
}

static void loop_close(struct compiler *compiler, struct loop *loop, struct instruction back)
{
    back.target = loop->top;
    code_add(compiler, back);
    code_land(compiler, loop->leave.jumps);
    compiler->context = loop->outer;
}

/* Gives the instruction that takes the next row. */
static struct instruction open_rows(struct compiler *compiler, struct loop *loop, const char *name,
                                    struct operand list)
{
    const struct shape *shape = list.shape ? list.shape : shape_create(compiler, 1, 0);
    struct instruction step = {.opcode = OP_FIRST_ROW, .detail = (uint16_t)shape->width, .b = list.reg};
    step.a = code_registers(compiler, shape->width);
    step.c = code_registers(compiler, 1);
    jumps empty = 0;
    code_jump(compiler, step, &empty);
    loop_open(compiler, loop);
    loop->leave.jumps = empty;
    scope_bind_row(compiler, name, shape, step.a);
    step.opcode = OP_NEXT_ROW;
    return step;
}

static struct operand compile_rows(struct compiler *compiler, const struct expression *expression)
{
    static const char *const columns[DICTIONARY_ROW_WIDTH] = {"key", "key2", "key3", "key4", "value"};
    const struct symbol *table = named_table(compiler, expression);
    if (!table)
        return compile_typed(compiler, expression, TYPE_LIST, "a list, a table or `FIRST .. END`");
    struct shape *shape = shape_create(compiler, DICTIONARY_ROW_WIDTH, TYPE_ANY);
    memcpy(shape->names, columns, sizeof columns);
    shape->row = table->operand.shape;
    shape->types[DICTIONARY_KEYS] = shape->row ? TYPE_ROW : TYPE_ANY;
    struct operand rows = code_command(compiler, "rows", code_constant(compiler, cell_integer(table->index)),
                                       missing_operand, NULL);
    rows.shape = shape;
    return rows;
}

/* The register of the column that an expression names as `row`.column, or NO_REGISTER. */
static uint32_t named_column(struct compiler *compiler, const struct expression *member, const char *row)
{
    bool fits = member && !member->next && member->kind == EXPRESSION_MEMBER &&
                member->left->kind == EXPRESSION_NAME && strcmp(member->left->name, row) == 0;
    return fits ? compile_single(compiler, member).reg : NO_REGISTER;
}

void compile_attach_loop(struct compiler *compiler, const struct statement *statement)
{
    const struct pair *field = statement->event->fields;
    const struct symbol *table =
        field->key->kind == EXPRESSION_INDEX ? named_table(compiler, field->key->left) : NULL;
    struct loop loop;
    struct instruction step =
        open_rows(compiler, &loop, statement->name, compile_rows(compiler, statement->value));
    uint32_t first_row = loop.top - 1;
    struct operand key = {.reg = named_column(compiler, field->key->arguments, statement->name)};
    step.d = named_column(compiler, field->value, statement->name);
    if (!table || table->operand.shape || !key.reg || !step.d || field->adds || field->next) {
        diagnose(compiler->diagnostics, statement->place,
                 "write `attach TABLE[%s.COLUMN] = %s.COLUMN for ...`", statement->name, statement->name);
        diagnostics_give_up(compiler->diagnostics);
    }
    /* Where binary fields are read, a turn starts by clearing them. */
    if (code_here(compiler) != loop.top)
        first_row = 0;
    uint32_t channel = compile_lookup(compiler, table->index, &key, 1).reg;
    jumps unknown = 0;
    if (statement->otherwise)
        code_jump(compiler, (struct instruction){.opcode = OP_JUMP_IF_MISSING, .a = channel}, &unknown);
    code_add(compiler, (struct instruction){.opcode = OP_ATTACH, .a = channel, .b = step.d});
    if (statement->otherwise)
        code_jump(compiler, (struct instruction){.opcode = OP_JUMP}, &loop.next_turn.jumps);
    code_land(compiler, unknown);
    compile_block(compiler, statement->otherwise);
    if (first_row)
        compiler->program->instructions[first_row].d = step.d;
    else
        step.d = NO_REGISTER;
    code_land(compiler, loop.next_turn.jumps);
    loop_close(compiler, &loop, step);
}

/* Whatever outlasts a turn is copied into a variable or a table, so each turn frees its scratch. */
static uint32_t mark_scratch(struct compiler *compiler)
{
    uint32_t mark = code_registers(compiler, 1);
    code_add(compiler, (struct instruction){.opcode = OP_MARK, .a = mark});
    return mark;
}

static void end_turn(struct compiler *compiler, struct loop *loop, uint32_t mark)
{
    code_add(compiler, (struct instruction){.opcode = OP_REWIND, .a = mark});
    loop_close(compiler, loop, (struct instruction){.opcode = OP_LOOP});
}

static void compile_counted(struct compiler *compiler, const struct statement *statement,
                            struct operand first, const struct expression *end)
{
    struct operand counter = code_temporary(compiler, TYPE_INTEGER),
                   limit = code_temporary(compiler, TYPE_INTEGER);
    struct loop loop;
    code_move(compiler, counter.reg, first.reg);
    code_move(compiler, limit.reg, compile_typed(compiler, end, TYPE_INTEGER, "an integer").reg);
    uint32_t mark = mark_scratch(compiler), one = code_constant(compiler, cell_integer(1)).reg;
    loop_open(compiler, &loop);
    code_jump(compiler,
              (struct instruction){.opcode = OP_JUMP_IF_RELATED,
                                   .detail = RELATION_ANY ^ RELATION_LESS,
                                   .a = counter.reg,
                                   .b = limit.reg},
              &loop.leave.jumps);
    if (statement->kind == STATEMENT_FOR)
        scope_bind(compiler, &compiler->context.locals, statement->name, counter);
    compile_block(compiler, statement->body);
    code_land(compiler, loop.next_turn.jumps);
    code_add(
        compiler,
        (struct instruction){
            .opcode = OP_ARITHMETIC, .detail = OPERATION_ADD, .a = counter.reg, .b = counter.reg, .c = one});
    end_turn(compiler, &loop, mark);
}

/* `while`, or `repeat` to the end of the data. */
static void compile_open_ended(struct compiler *compiler, const struct statement *statement)
{
    struct loop loop;
    uint32_t mark = mark_scratch(compiler);
    loop_open(compiler, &loop);
    if (statement->kind == STATEMENT_WHILE) {
        if (statement->has_pattern)
            compiler->context.clear_groups = code_add(compiler, (struct instruction){.opcode = OP_CLEAR});
        compile_branch(compiler, statement->value, false, &loop.leave.jumps);
    } else {
        jumps has_more = 0;
        code_jump(compiler, (struct instruction){.opcode = OP_JUMP_IF_BYTES}, &has_more);
        uint32_t more = code_command(compiler, "more", missing_operand, missing_operand, NULL).reg;
        code_jump(compiler, (struct instruction){.opcode = OP_JUMP_UNLESS, .a = more}, &loop.leave.jumps);
        code_land(compiler, has_more);
    }
    compile_block(compiler, statement->body);
    code_land(compiler, loop.next_turn.jumps);
    end_turn(compiler, &loop, mark);
}

void compile_loop(struct compiler *compiler, const struct statement *statement)
{
    if (statement->kind == STATEMENT_FOR && statement->limit) {
        compile_counted(compiler, statement,
                        compile_typed(compiler, statement->value, TYPE_INTEGER, "an integer"),
                        statement->limit);
    } else if (statement->kind == STATEMENT_FOR) {
        struct loop loop;
        struct instruction step =
            open_rows(compiler, &loop, statement->name, compile_rows(compiler, statement->value));
        compile_block(compiler, statement->body);
        code_land(compiler, loop.next_turn.jumps);
        loop_close(compiler, &loop, step);
    } else if (statement->kind == STATEMENT_REPEAT && statement->value) {
        compile_counted(compiler, statement, code_constant(compiler, cell_integer(0)), statement->value);
    } else {
        compile_open_ended(compiler, statement);
    }
}

static void append_item(struct compiler *compiler, struct operand list, struct shape *shape,
                        const struct expression *item)
{
    struct operand value = compile_single(compiler, item);
    code_add(compiler, (struct instruction){.opcode = OP_APPEND, .a = list.reg, .b = value.reg});
    shape->types[0] |= value.type;
}

struct operand compile_list(struct compiler *compiler, const struct expression *list)
{
    int64_t count = 0;
    for (const struct expression *item = list->arguments; item; item = item->next)
        count++;
    struct operand result =
        code_command(compiler, "list", code_constant(compiler, cell_integer(count)), missing_operand, NULL);
    struct shape *shape = shape_create(compiler, 1, 0);
    for (const struct expression *item = list->arguments; item; item = item->next)
        append_item(compiler, result, shape, item);
    result.shape = shape;
    return result;
}

struct operand compile_mapping(struct compiler *compiler, const struct expression *mapping)
{
    struct operand rows = compile_rows(compiler, mapping->right);
    struct operand count = code_call(compiler, function_find("length"), &rows, 1, NULL);
    struct operand result = code_command(compiler, "list", count, missing_operand, NULL);
    struct shape *shape = shape_create(compiler, 1, 0);
    struct loop loop;
    struct instruction step = open_rows(compiler, &loop, mapping->name, rows);
    append_item(compiler, result, shape, mapping->left);
    loop_close(compiler, &loop, step);
    result.shape = shape;
    return result;
}
