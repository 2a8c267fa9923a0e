/* The statements that read a binary source. */
#include "tdl/compiler/compiler.h"

static unsigned type_of_field(const struct field_syntax *field)
{
    if (field->kind == KIND_FLOAT)
        return TYPE_NUMBER;
    return field->kind == KIND_TEXT || field->kind == KIND_BYTES || field->kind == KIND_C_STRING
               ? TYPE_TEXT
               : TYPE_INTEGER;
}

static bool check_field(struct compiler *compiler, const struct field_syntax *field, bool nested)
{
    bool binary = field->width || field->size || (field->kind >= KIND_FLOAT && field->kind != KIND_ANY);
    const char *fault = NULL;
    if (!binary)
        fault = "a binary field needs a size: u32, i64, f64, text(8), cstring, or `u64 time`";
    else if (field->optional || field->rest || field->repeated || field->prefix || field->columns ||
             field->keys || field->paths)
        fault = "this is for text; a binary record says `if`, `TYPE[count]` or `bytes(remaining)`";
    else if (nested != (field->kind == KIND_BITS) || (nested && (field->count || field->children)))
        fault = "bit fields stand inside an integer, as in `word: u32 { low: bits(4); high: bits(28); }`";
    else if (field->children && (field->count || field->kind > KIND_UNSIGNED || !field->width))
        fault = "only a single integer of fixed size has bit fields";
    else if (field->count && field->constants)
        fault = "an array cannot be a constant";
    if (fault)
        diagnose(compiler->diagnostics, field->place, "%s", fault);
    return !fault;
}

static struct operand compile_size(struct compiler *compiler, const struct expression *size)
{
    return size ? compile_typed(compiler, size, TYPE_INTEGER, "an integer") : missing_operand;
}

enum { LARGEST_ALIGNMENT = 8 };

/* Text has that of char. So have integers of three or six bytes, which C lacks. */
static unsigned alignment_of_field(const struct field_syntax *field)
{
    return field->width && LARGEST_ALIGNMENT % field->width == 0 ? field->width : 1;
}

static unsigned alignment_of_record(struct compiler *compiler, const struct declaration *record);

/* The largest of the fields in all branches, and of the records that they read. */
static unsigned alignment_of_block(struct compiler *compiler, const struct statement *statement)
{
    unsigned largest = 1;
    compiler_descend(compiler);
    for (; statement; statement = statement->next) {
        const struct declaration *inner =
            statement->kind == STATEMENT_READ ? scope_record(compiler, statement->name) : NULL;
        unsigned parts[] = {statement->field ? alignment_of_field(statement->field) : 1,
                            inner ? alignment_of_record(compiler, inner) : 1,
                            statement->kind == STATEMENT_AT ? 1
                                                            : alignment_of_block(compiler, statement->body),
                            alignment_of_block(compiler, statement->otherwise)};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            largest = parts[i] > largest ? parts[i] : largest;
    }
    compiler->depth--;
    return largest;
}

static unsigned alignment_of_record(struct compiler *compiler, const struct declaration *record)
{
    struct context outer = compiler->context;
    struct expansion expansion = {.declaration = record};
    if (!record->is_aligned || !scope_expand(compiler, &expansion))
        return 1;
    /* Counts against the limits, since records may read each other many times over. */
    code_registers(compiler, 1);
    unsigned alignment = alignment_of_block(compiler, record->body);
    compiler->expansions = expansion.outer;
    compiler->context = outer;
    return alignment;
}

static void pad_struct(struct compiler *compiler, struct operand alignment)
{
    const struct context *context = &compiler->context;
    struct operand arguments[] = {
        alignment, {.reg = context->struct_start}, {.reg = context->struct_alignment}};
    struct operand largest = code_call(compiler, command_find("pad"), arguments, COUNT_OF(arguments), NULL);
    code_move(compiler, context->struct_alignment, largest.reg);
}

static void align_member(struct compiler *compiler, unsigned alignment)
{
    if (compiler->context.struct_start && alignment > 1)
        pad_struct(compiler, code_constant(compiler, cell_integer(alignment)));
}

static struct operand read_value(struct compiler *compiler, const struct field_syntax *field)
{
    if (field->width && field->kind != KIND_FLOAT && !field->count) {
        struct operand integer = code_temporary(compiler, TYPE_INTEGER);
        code_add(compiler, (struct instruction){.opcode = OP_READ_INTEGER, .a = integer.reg, .plan = field});
        return integer;
    }
    struct operand size = compile_size(compiler, field->size), count = compile_size(compiler, field->count);
    struct operand value = code_command(compiler, "read", size, count, field);
    value.type = field->count ? TYPE_LIST : type_of_field(field);
    value.shape = field->count ? shape_create(compiler, 1, type_of_field(field)) : NULL;
    return value;
}

static void define_checked(struct compiler *compiler, const struct field_syntax *field, struct operand value)
{
    for (const struct expression *constant = field->constants; constant; constant = constant->next)
        type_check_literal(compiler, value, constant);
    if (field->constants)
        code_command(compiler, "expect", value, missing_operand, field);
    field_define(compiler, field, value);
}

static void compile_bits(struct compiler *compiler, const struct field_syntax *word, struct operand value)
{
    int64_t used = 0;
    for (const struct field_syntax *field = word->children; field && check_field(compiler, field, true);
         field = field->next) {
        const struct cell *size = &field->size->literal;
        if (size->kind != CELL_INTEGER || size->integer < 1 ||
            size->integer > 8 * (int64_t)word->width - used) {
            diagnose(compiler->diagnostics, field->size->place, "expected a number of bits; %d are left",
                     (int)(8 * word->width - used));
            return;
        }
        struct operand mask = code_constant(compiler, cell_unsigned(UINT64_MAX >> (64 - size->integer)));
        struct operand shifted = used ? code_arithmetic(compiler, OPERATION_SHIFT_RIGHT, value,
                                                        code_constant(compiler, cell_integer(used)))
                                      : value;
        define_checked(compiler, field, code_arithmetic(compiler, OPERATION_AND, shifted, mask));
        used += size->integer;
    }
}

/* A time that is kept `per` another field waits for the end of the run, where that has been read. */
static void finish_times(struct compiler *compiler, const struct field_syntax *field, bool waiting)
{
    for (const struct field_syntax *child = field->children; child; child = child->next)
        if (child->kind == KIND_BITS)
            finish_times(compiler, child, waiting);
    if ((field->per != NULL) == waiting)
        field_finish_time(compiler, field);
}

const struct statement *compile_binary_fields(struct compiler *compiler, const struct statement *first)
{
    const struct statement *end = first;
    for (; end && end->kind == STATEMENT_FIELD; end = end->next) {
        const struct field_syntax *field = end->field;
        compiler->place = field->place;
        if (end->has_pattern)
            compiler->context.clear_groups = code_add(compiler, (struct instruction){.opcode = OP_CLEAR});
        align_member(compiler, alignment_of_field(field));
        struct operand value =
            check_field(compiler, field, false) ? read_value(compiler, field) : unknown_operand;
        define_checked(compiler, field, value);
        if (value.type == TYPE_INTEGER)
            compile_bits(compiler, field, value);
        finish_times(compiler, field, false);
    }
    for (; first != end; first = first->next)
        finish_times(compiler, first->field, true);
    return end;
}

static bool reads_records(const struct statement *statement)
{
    return statement->kind == STATEMENT_READ || statements_have(statement->body, 1U << STATEMENT_READ) ||
           statements_have(statement->otherwise, 1U << STATEMENT_READ);
}

/* A record that holds others runs its rules before it reads them. */
static void expand_record(struct compiler *compiler, const struct declaration *record, bool is_source)
{
    struct context outer = compiler->context;
    struct expansion expansion = {.declaration = record};
    if (!scope_expand(compiler, &expansion))
        return;
    uint32_t offset = code_registers(compiler, 1);
    code_add(compiler, (struct instruction){.opcode = OP_OFFSET, .a = offset});
    compiler->context.struct_start = record->is_aligned ? offset : NO_REGISTER;
    if (record->is_aligned) {
        compiler->context.struct_alignment = code_registers(compiler, 1);
        code_move(compiler, compiler->context.struct_alignment, code_constant(compiler, cell_integer(1)).reg);
    }
    compiler->context.reading = true;
    compiler->context.stop = &expansion.done;
    compiler->context.clear_fields = code_add(compiler, (struct instruction){.opcode = OP_CLEAR});
    if (record->is_segment)
        code_command(compiler, "segment", missing_operand, missing_operand, NULL);
    const struct statement *rest = record->body;
    while (rest && !reads_records(rest))
        rest = compile_statement(compiler, rest);
    if (!is_source) {
        jumps recovery = 0;
        compiler->place = record->place;
        code_jump(compiler, (struct instruction){.opcode = OP_RULES, .a = offset}, &recovery);
        record_finish(compiler, record->name);
        code_land(compiler, recovery);
        code_add(compiler, (struct instruction){.opcode = OP_LAYOUT});
    }
    while (rest)
        rest = compile_statement(compiler, rest);
    code_land(compiler, expansion.done.jumps);
    if (record->is_aligned)
        pad_struct(compiler, (struct operand){.reg = compiler->context.struct_alignment});
    compiler->expansions = expansion.outer;
    compiler->context = outer;
}

static void compile_read(struct compiler *compiler, const struct statement *statement)
{
    const struct declaration *record = scope_record(compiler, statement->name);
    if (record && record->owner == compiler->source->declaration) {
        if (compiler->context.struct_start)
            align_member(compiler, alignment_of_record(compiler, record));
        expand_record(compiler, record, false);
        return;
    }
    struct suggestion suggestion = {.word = statement->name};
    for (size_t i = 0; i < compiler->declaration_count; i++)
        if (compiler->declarations[i]->owner == compiler->source->declaration)
            suggestion_offer(&suggestion, compiler->declarations[i]->name);
    diagnose(compiler->diagnostics, statement->place, "this source has no record `%s`%s", statement->name,
             suggestion_hint(&suggestion));
}

void compile_reading(struct compiler *compiler, const struct statement *statement)
{
    if (!compiler->context.reading) {
        diagnose(compiler->diagnostics, statement->place,
                 "this reads data, and stands only in a binary source or its records");
    } else if (statement->kind == STATEMENT_READ) {
        compile_read(compiler, statement);
    } else if (statement->kind == STATEMENT_REPEAT) {
        compile_loop(compiler, statement);
    } else if (statement->kind == STATEMENT_READER_COMMAND) {
        compiler->source->seeks |= strcmp(statement->name, "seek") == 0;
        code_command(compiler, statement->name, compile_size(compiler, statement->value), missing_operand,
                     NULL);
    } else {
        struct context *context = &compiler->context;
        bool within = statement->kind == STATEMENT_WITHIN, bounded = context->bounded;
        struct operand saved = code_command(compiler, statement->name,
                                            compile_size(compiler, statement->value), missing_operand, NULL);
        struct enclosure enclosure = {within ? "end within" : "end at", saved.reg, context->enclosure};
        compiler->source->seeks |= !within;
        context->enclosure = &enclosure;
        context->bounded = within;
        uint32_t struct_start = context->struct_start;
        context->struct_start = within ? struct_start : NO_REGISTER;
        compile_block(compiler, statement->body);
        context->enclosure = enclosure.outer;
        context->bounded = bounded;
        context->struct_start = struct_start;
        code_command(compiler, enclosure.leave, saved, missing_operand, NULL);
    }
}

void compile_binary_source(struct compiler *compiler, struct source_plan *source)
{
    const struct statement *first = source->declaration->body;
    while (first && (first->kind == STATEMENT_COMMAND || first->kind == STATEMENT_READER_COMMAND))
        first = first->next;
    if (!first)
        diagnose(compiler->diagnostics, source->declaration->place,
                 "say what the file holds, as in `read header; repeat event;`");
    compiler->context = (struct context){0};
    source->entry = code_here(compiler);
    expand_record(compiler, source->declaration, true);
    code_add(compiler, (struct instruction){.opcode = OP_END});
}
