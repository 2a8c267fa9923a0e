/* What text and binary records share: the kinds of field, and the way to their rules. */
#include "base/digits.h"
#include "tdl/compiler/compiler.h"

bool field_needs_machine(const struct field_syntax *field)
{
    return field->is_time && (field->kind != KIND_TIME || field->relative || field->wraps || field->rate);
}

/* Branches of a binary record may read fields of one name, which then share a register. */
static void bind_field(struct compiler *compiler, const char *name, struct operand value)
{
    struct context *context = &compiler->context;
    struct symbol *symbol = context->fields;
    while (symbol != context->outer_fields && strcmp(symbol->name, name) != 0)
        symbol = symbol->next;
    if (symbol == context->outer_fields) {
        scope_bind(compiler, &context->fields, name, value);
        if (context->conditional)
            code_clear(compiler, context->clear_fields, value.reg, 1);
        return;
    }
    if (!context->reading)
        diagnose(compiler->diagnostics, compiler->place, "the record already has a field `%s`", name);
    type_merge(compiler, &symbol->operand, value);
    code_move(compiler, symbol->operand.reg, value.reg);
}

static void define_part(struct compiler *compiler, const struct field_syntax *field, const char *part,
                        struct operand value)
{
    bind_field(compiler, diagnostics_dotted(compiler->diagnostics, field->name, part), value);
}

static void define_token(struct compiler *compiler, const struct field_syntax *field, struct operand code)
{
    struct operand meaning = unknown_operand;
    const struct symbol *table = field->token_table ? named_table(compiler, field->token_table) : NULL;
    if (field->token_table && !table)
        scope_refuse(compiler, field->token_table->place, "table", field->token_table->name);
    if (table && table->operand.shape)
        diagnose(compiler->diagnostics, field->token_table->place,
                 "a token needs a table of single values, not of rows");
    if (table)
        meaning = compile_lookup(compiler, table->index, &code, 1);
    for (const struct pair *token = field->tokens; token; token = token->next) {
        type_check_literal(compiler, code, token->key);
        if (token->value->kind != EXPRESSION_LITERAL || token->value->literal.kind != CELL_TEXT)
            diagnose(compiler->diagnostics, token->value->place, "an interpretation is text in quotes");
    }
    struct operand result = code_command(compiler, "token", code, meaning, field->tokens);
    result.type = table ? TYPE_ANY : TYPE_TEXT;
    bind_field(compiler, field->name, result);
    define_part(compiler, field, "code", code);
}

static void define_flags(struct compiler *compiler, const struct field_syntax *field, struct operand bits)
{
    struct operand one = code_constant(compiler, cell_integer(1));
    bind_field(compiler, field->name, bits);
    for (const struct pair *flag = field->flags; flag; flag = flag->next) {
        const struct cell *bit = &flag->key->literal;
        if (bit->kind != CELL_INTEGER || bit->integer < 0 || bit->integer > 63 ||
            flag->value->kind != EXPRESSION_NAME) {
            diagnose(compiler->diagnostics, flag->key->place,
                     "a flag is a bit from 0 to 63 and a name, as in `3: lost`");
            return;
        }
        struct operand shifted =
            code_arithmetic(compiler, OPERATION_SHIFT_RIGHT, bits, code_constant(compiler, *bit));
        define_part(compiler, field, flag->value->name,
                    code_arithmetic(compiler, OPERATION_AND, shifted, one));
    }
    const char *names = diagnostics_dotted(compiler->diagnostics, field->name, "names");
    if (names_find(&compiler->program->description->mentions, 0, text_of(names)))
        bind_field(compiler, names,
                   code_command(compiler, "flag names", bits, missing_operand, field->flags));
}

void field_define(struct compiler *compiler, const struct field_syntax *field, struct operand operand)
{
    compiler->place = field->place;
    if (!field->name)
        return;
    bool is_token = field->tokens || field->token_table;
    if ((is_token || field->flags || field_needs_machine(field)) && operand.type == TYPE_LIST)
        diagnose(compiler->diagnostics, field->place, "a repeated field holds plain numbers or text");
    else if (is_token + (field->flags != NULL) + field->is_time > 1)
        diagnose(compiler->diagnostics, field->place, "a field is only one of a time, a token and flags");
    else if (is_token)
        define_token(compiler, field, operand);
    else if (field->flags)
        define_flags(compiler, field, operand);
    else
        bind_field(compiler, field->name, operand);
}

static struct operand compile_or_missing(struct compiler *compiler, const struct expression *expression,
                                         unsigned type, const char *what)
{
    if (!expression)
        return missing_operand;
    /* As in a statement, groups of a pattern start out missing; and they are no names for the rules. */
    struct symbol *locals = compiler->context.locals;
    compiler->context.clear_groups = code_add(compiler, (struct instruction){.opcode = OP_CLEAR});
    struct operand operand = compile_typed(compiler, expression, type, what);
    compiler->context.locals = locals;
    return operand;
}

static struct operand compile_period(struct compiler *compiler, const struct field_syntax *field)
{
    bool sized = field->kind == KIND_BITS && field->size->kind == EXPRESSION_LITERAL;
    int64_t bits = sized ? field->size->literal.integer : 8 * (int64_t)field->width;
    if (field->wrap_at && field->kind == KIND_DATE)
        return compile_or_missing(compiler, field->wrap_at, TYPE_TIME, "a time such as `24h`");
    if (!field->wraps || field->wrap_at)
        return compile_or_missing(compiler, field->wrap_at, TYPE_INTEGER, "an integer");
    if (bits <= 0)
        diagnose(compiler->diagnostics, field->place, "say where this time wraps, as in `wraps at 65536`");
    return bits > 0 && bits < 64 ? code_constant(compiler, cell_unsigned(UINT64_C(1) << bits))
                                 : missing_operand;
}

/* Most times only count a power of ten of nanoseconds, which needs no call. */
static void skip_simple_time(struct compiler *compiler, const struct field_syntax *field, uint32_t ticks,
                             jumps *done)
{
    const struct clock *clock = field->unit.unit ? &field->unit : &compiler->program->clock;
    if (field->relative || field->wraps || field->rate || !clock_is_decimal(clock) || clock->scale < 0 ||
        clock->scale >= SAFE_DIGITS)
        return;
    int64_t factor = (int64_t)powers_of_ten[clock->scale];
    code_jump(compiler,
              (struct instruction){.opcode = OP_SIMPLE_TIME,
                                   .a = ticks,
                                   .b = code_constant(compiler, cell_integer(factor)).reg,
                                   .c = code_constant(compiler, cell_integer(INT64_MAX / 2 / factor)).reg},
              done);
}

void field_finish_time(struct compiler *compiler, const struct field_syntax *field)
{
    struct symbol *symbol = field->name ? scope_search(compiler->context.fields, field->name) : NULL;
    if (symbol && field->kind == KIND_DATE && !field->wraps && !field->repeated)
        check_date_wraps(compiler, field, symbol->operand);
    if (!symbol || !field_needs_machine(field))
        return;
    compiler->place = field->place;
    if (!type_expect(compiler, symbol->operand, TYPE_QUANTITY, field->place, "a number for a time"))
        return;
    jumps done = 0;
    skip_simple_time(compiler, field, symbol->operand.reg, &done);
    struct operand arguments[] = {
        symbol->operand, compile_or_missing(compiler, field->per, TYPE_ANY, "a key"),
        compile_period(compiler, field), compile_or_missing(compiler, field->rate, TYPE_NUMBER, "a number")};
    code_move(compiler, symbol->operand.reg,
              code_call(compiler, command_find("time"), arguments, COUNT_OF(arguments), field).reg);
    code_land(compiler, done);
    symbol->operand.type = TYPE_TIME;
}

bool record_finish(struct compiler *compiler, const char *name)
{
    bool is_mentioned = false;
    for (const struct symbol *field = compiler->context.fields; field; field = field->next) {
        const char *dotted = diagnostics_dotted(compiler->diagnostics, name, field->name);
        if (field->operand.type == TYPE_LIST ||
            !names_find(&compiler->program->description->mentions, 0, text_of(dotted)))
            continue;
        uint32_t variable = scope_kept(compiler, name, field->name);
        code_add(compiler, (struct instruction){.opcode = OP_STORE, .a = variable, .b = field->operand.reg});
        is_mentioned = true;
    }
    if (compiler->program->explains) {
        struct explanation_plan *first = NULL, *head = COMPILER_NEW(compiler, struct explanation_plan, 1);
        for (const struct symbol *field = compiler->context.fields; field; field = field->next) {
            const struct shape *shape = field->operand.shape;
            struct explanation_plan *plan = COMPILER_NEW(compiler, struct explanation_plan, 1);
            *plan = (struct explanation_plan){
                name, field->name, field->operand.reg, shape ? shape->width : 1, shape ? shape->names : NULL,
                first};
            first = plan;
        }
        *head = (struct explanation_plan){.record = name, .next = first};
        code_command(compiler, "explain", missing_operand, missing_operand, head);
    }
    const struct declaration *record = scope_record(compiler, name);
    bool works_alone =
        record &&
        (record->is_segment || statements_have(record->body, 1U << STATEMENT_READ | 1U << STATEMENT_EVENT));
    return compile_rules(compiler, name, is_mentioned || works_alone) || is_mentioned;
}
