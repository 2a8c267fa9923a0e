/* Plans for the records of a text source, a structured source and a library. */
#include "tdl/compiler/compiler.h"
#include "tdl/sources/structured/kinds.h"

enum { FIELD_LIMIT = 1000, RECORD_LIMIT = 1000 };

static unsigned type_of_field(enum field_kind kind)
{
    switch (kind) {
    case KIND_TEXT:
    case KIND_NAME:
        return TYPE_TEXT;
    case KIND_DECIMAL:
    case KIND_FLOAT:
        return TYPE_NUMBER;
    case KIND_ANY:
        return TYPE_NUMBER | TYPE_TEXT;
    case KIND_TIME:
    case KIND_DATE:
    case KIND_DURATION:
        return TYPE_TIME;
    default:
        return TYPE_INTEGER;
    }
}

static bool has_keys(const struct field_syntax *field)
{
    while (field && !field->keys)
        field = field->next;
    return field != NULL;
}

static const char *fault_of_key(const struct field_syntax *field, bool by_position)
{
    if (!by_position)
        return "a `key` needs a record that is read by position, with no pattern, header or repeated group";
    if (field->rest || field->repeated || field->columns || field->kind == KIND_OTHERS)
        return "a `key` takes the value of one cell, wherever that is";
    const struct field_syntax *next = field->next;
    while (next && next->kind == KIND_OTHERS)
        next = next->next;
    if (next && !next->keys)
        return "fields with a `key` come after those that are read by position";
    for (const struct expression *key = field->keys; key; key = key->next)
        if (key->literal.kind != CELL_TEXT || text_find(text_of_cell(&key->literal), text_of("=")) >= 0)
            return "a key is text, without its `=`";
    return NULL;
}

static const char *fault_of_position(const struct field_syntax *field, const struct declaration *record,
                                     bool nested)
{
    bool by_header = record->owner->source->header != HEADER_NONE, by_name = by_header || record->is_declared;
    if (field->paths || field->kind == KIND_ANY)
        return "`at \"PATH\"` and `any` need a structured source, such as `source json`";
    if (field->width || field->size || field->count || field->kind >= KIND_FLOAT ||
        (field->children && field->kind != KIND_GROUP))
        return "this is a binary type, and the source is text";
    const char *key_fault = field->keys ? fault_of_key(field, !by_name && !nested && !record->value) : NULL;
    if (key_fault)
        return key_fault;
    if (field->optional && !field->keys && !field->prefix && field->kind != KIND_OTHERS &&
        !record->owner->source->separator && has_keys(field->next))
        return "an optional field would take the first `key=value` cell; give it a `key` or a `prefix`";
    if (field->kind == KIND_OTHERS && (!(by_name || has_keys(record->fields)) || nested || record->value))
        return "`others` needs a declared record, `columns from header`, or a field with a `key`";
    const struct field_syntax *more_others = field->kind == KIND_OTHERS ? field->next : NULL;
    while (more_others && more_others->kind != KIND_OTHERS)
        more_others = more_others->next;
    if (field->kind == KIND_OTHERS && (field->columns || more_others))
        return "`others` takes all the columns that are left, so it names none and stands once";
    if ((field->repeated && by_name) || ((field->repeated || field->rest) && (record->value || nested)))
        return "`repeated` and `rest` need a record that is read by position; split() and all() can take a "
               "field apart";
    if ((field->repeated || field->rest) && field->next)
        return "a `repeated` or `rest` field comes last";
    if (field->kind == KIND_GROUP && !field->children)
        return "a repeated group needs a field";
    if (nested &&
        (field->tokens || field->token_table || field->flags || field_needs_machine(field) || field->columns))
        return "a repeated field holds plain numbers or text";
    if (!field->name && (record->value || record->is_declared))
        return "this record's fields need names";
    return NULL;
}

static const char *fault_of_path(const struct field_syntax *field, const struct structure_kind *kind,
                                 bool nested)
{
    bool is_list = field->repeated || field->kind == KIND_OTHERS;
    bool is_binary = field->width || (field->kind >= KIND_FLOAT && field->kind != KIND_ANY);
    bool is_wire_type =
        field->order == ORDER_CURRENT && (field->width == 4 || field->width == 8 ||
                                          field->kind == KIND_VARINT || field->kind == KIND_SIGNED_VARINT);
    if ((is_binary && !(is_wire_type && kind->has_wire_types)) || field->size || field->count ||
        (field->children && field->kind != KIND_GROUP))
        return "this is a binary type; write `int`, `decimal` or `text`";
    if (field->keys || field->rest || (field->columns && !kind->has_queries))
        return "name the field's place with `at \"PATH\"`";
    for (const struct expression *column = field->columns; column; column = column->next)
        if (column->literal.kind != CELL_TEXT)
            return "a database's columns go by name";
    if (!field->name && (is_list || (!field->paths && !field->columns)))
        return "a field with no name needs a path, as in `_: text at \"kind\" = \"task\";`, and is no list";
    if (field->kind == KIND_GROUP && !field->children)
        return "a repeated group needs a field";
    if (kind->has_queries && (field->repeated || (is_list && (field->paths || field->columns))))
        return "a column has one value; `others` lists those that no field takes";
    if (field->kind == KIND_OTHERS && (field->repeated || (field->paths && field->paths->next)))
        return "`others` lists the members of one object";
    if (nested &&
        (is_list || field->tokens || field->token_table || field->flags || field_needs_machine(field)))
        return "a repeated field holds plain numbers or text; give what is nested deeper a record of its own";
    return NULL;
}

static void check_field(struct compiler *compiler, const struct field_syntax *field,
                        const struct declaration *record, bool nested)
{
    const struct structure_kind *structure = record->owner->source->structure;
    const char *fault =
        structure ? fault_of_path(field, structure, nested) : fault_of_position(field, record, nested);
    if (fault)
        diagnose(compiler->diagnostics, field->place, "%s", fault);
    for (const struct expression *column = field->columns; column && !structure; column = column->next) {
        bool numbered = column->literal.kind == CELL_INTEGER && column->literal.integer >= 1 &&
                        column->literal.integer <= 10000;
        bool by_name = record->is_declared || record->owner->source->header != HEADER_NONE;
        if (record->value || (column->literal.kind == CELL_TEXT ? !by_name : !numbered))
            diagnose(compiler->diagnostics, column->place,
                     "a column is a number from 1, or a name under `columns from header`");
    }
    for (const struct expression *constant = field->constants; constant; constant = constant->next)
        type_check_literal(compiler, (struct operand){.type = type_of_field(field->kind)}, constant);
}

/* `spare` more plans are allocated. Sets how many there are, and how many cells they fill. */
static struct field_plan *plan_fields(struct compiler *compiler, const struct field_syntax *first,
                                      const struct declaration *record, size_t spare, size_t *count,
                                      size_t *cells)
{
    *count = *cells = 0;
    for (const struct field_syntax *field = first; field; field = field->next)
        if (++*count > FIELD_LIMIT)
            diagnose(compiler->diagnostics, record->place, "a record may have at most %d fields",
                     FIELD_LIMIT);
    struct field_plan *plans = COMPILER_NEW(compiler, struct field_plan, *count + spare), *plan = plans;
    for (const struct field_syntax *field = first; field; field = field->next, plan++) {
        check_field(compiler, field, record, first != record->fields);
        *plan = (struct field_plan){.syntax = field, .kind = field->kind, .width = 1};
        plan->cell = field->name ? (int)(*cells)++ : NO_CELL;
        plan->clock = field->unit.unit ? field->unit : compiler->program->clock;
        if (field->kind == KIND_VARINT || field->kind == KIND_SIGNED_VARINT)
            plan->kind = field->kind == KIND_VARINT ? KIND_UNSIGNED : KIND_INTEGER;
        if (field->kind == KIND_FLOAT || (field->kind == KIND_TIME && field_needs_machine(field)))
            plan->kind = KIND_DECIMAL;
        if (field->kind == KIND_GROUP)
            plan->children =
                plan_fields(compiler, field->children, record, 0, &plan->child_count, &plan->width);
    }
    return plans;
}

/* A named group with no field of its own is optional text. */
static void bind_groups(struct compiler *compiler, struct record_plan *record)
{
    size_t groups = pattern_group_count(record->pattern), declared = record->field_count;
    for (size_t i = 0; i < declared; i++)
        record->fields[i].group = groups;
    for (size_t group = 0; group < groups; group++) {
        const char *name = pattern_group_name(record->pattern, group);
        size_t i = 0;
        while (i < declared &&
               !(record->fields[i].syntax->name && strcmp(record->fields[i].syntax->name, name) == 0))
            i++;
        if (i == declared) {
            struct field_syntax *syntax = COMPILER_NEW(compiler, struct field_syntax, 1);
            *syntax =
                (struct field_syntax){.name = name, .place = record->declaration->place, .optional = true};
            i = record->field_count++;
            record->fields[i] =
                (struct field_plan){.syntax = syntax, .kind = KIND_TEXT, .cell = (int)record->cell_count++};
        }
        record->fields[i].group = group;
    }
    for (size_t i = 0; i < declared; i++) {
        const struct field_syntax *field = record->fields[i].syntax;
        if (record->fields[i].group != groups || !field->name)
            continue;
        struct suggestion suggestion = {.word = field->name};
        for (size_t group = 0; group < pattern_group_count(record->pattern); group++)
            suggestion_offer(&suggestion, pattern_group_name(record->pattern, group));
        diagnose(compiler->diagnostics, field->place, "the pattern has no group (?<%s>...)%s", field->name,
                 suggestion_hint(&suggestion));
    }
}

static const struct shape *shape_of_field(struct compiler *compiler, const struct field_plan *field)
{
    static const char *const others[] = {"name", "type", "value"};
    if (field->kind != KIND_OTHERS && !field->syntax->repeated)
        return NULL;
    if (field->kind == KIND_OTHERS && compiler->source->declaration->source->structure) {
        struct shape *members = shape_create(compiler, 2, TYPE_TEXT);
        members->names[0] = "name";
        members->names[1] = "value";
        members->types[1] = type_of_field(KIND_ANY);
        return members;
    }
    struct shape *shape = shape_create(compiler, field->kind == KIND_OTHERS ? COUNT_OF(others) : field->width,
                                       field->kind == KIND_OTHERS ? TYPE_TEXT : type_of_field(field->kind));
    if (field->kind == KIND_OTHERS)
        memcpy(shape->names, others, sizeof others);
    for (size_t i = 0; i < field->child_count; i++) {
        const struct field_plan *child = &field->children[i];
        if (child->cell != NO_CELL) {
            shape->names[child->cell] = child->syntax->name;
            shape->types[child->cell] = type_of_field(child->kind);
        }
    }
    return shape;
}

static void begin_record(struct compiler *compiler, struct record_plan *record)
{
    compiler->context = (struct context){0};
    record->entry = code_here(compiler);
    record->first_register =
        code_registers(compiler, record->cell_count > SHORT_RECORD ? record->cell_count : SHORT_RECORD);
}

static void end_record(struct compiler *compiler, struct record_plan *record)
{
    record->list_widths = COMPILER_NEW(compiler, size_t, record->cell_count);
    for (const struct symbol *field = compiler->context.fields; field; field = field->next)
        if (field->operand.shape)
            record->list_widths[field->operand.reg - record->first_register] = field->operand.shape->width;
    record->has_rules = record_finish(compiler, record->name);
    code_add(compiler, (struct instruction){.opcode = OP_END});
}

static void compile_record(struct compiler *compiler, struct record_plan *record,
                           const struct declaration *declaration)
{
    size_t cells = 0;
    *record = (struct record_plan){.name = declaration->name, .declaration = declaration};
    record->pattern = declaration->value ? code_pattern(compiler, declaration->value, PATTERN_WHOLE) : NULL;
    record->fields =
        plan_fields(compiler, declaration->fields, declaration,
                    record->pattern ? pattern_group_count(record->pattern) : 0, &record->field_count, &cells);
    /* The last cell of a structured record is its path. */
    record->cell_count = (uint32_t)cells + (declaration->owner->source->structure != NULL);
    if (record->pattern)
        bind_groups(compiler, record);

    begin_record(compiler, record);
    if (declaration->is_segment)
        code_command(compiler, "segment", missing_operand, missing_operand, NULL);
    for (size_t i = 0; i < record->field_count; i++) {
        const struct field_plan *field = &record->fields[i];
        const struct shape *shape = shape_of_field(compiler, field);
        field_define(compiler, field->syntax,
                     (struct operand){.reg = record->first_register + (uint32_t)field->cell,
                                      .type = shape ? TYPE_LIST : type_of_field(field->kind),
                                      .shape = shape,
                                      .is_digits = record->pattern && field->syntax->name &&
                                                   type_of_field(field->kind) == TYPE_TEXT &&
                                                   group_is_digits(declaration->value, field->syntax->name)});
    }
    for (size_t i = 0; i < record->field_count; i++)
        field_finish_time(compiler, record->fields[i].syntax);
    end_record(compiler, record);
}

void compile_records(struct compiler *compiler, struct source_plan *source)
{
    const struct source_syntax *syntax = source->declaration->source;
    source->continuation = syntax->continuation ? code_pattern(compiler, syntax->continuation, 0) : NULL;
    source->records = COMPILER_NEW(compiler, struct record_plan, compiler->declaration_count);
    for (size_t i = 0; i < compiler->declaration_count && source->record_count <= RECORD_LIMIT; i++)
        if (compiler->declarations[i]->owner == source->declaration)
            compile_record(compiler, &source->records[source->record_count++], compiler->declarations[i]);
    if (source->record_count == 0 || source->record_count > RECORD_LIMIT)
        diagnose(compiler->diagnostics, source->declaration->place,
                 "a %s source needs from 1 to %d records below it",
                 syntax->structure ? syntax->structure->name : "text", RECORD_LIMIT);
    if (syntax->structure)
        compile_paths(compiler, source);
}

void compile_library_source(struct compiler *compiler, struct source_plan *source)
{
    static const unsigned types[] = {
        [RECORD_INTEGER] = TYPE_INTEGER,        [RECORD_NUMBER] = TYPE_NUMBER, [RECORD_TEXT] = TYPE_TEXT,
        [RECORD_ANY] = TYPE_NUMBER | TYPE_TEXT, [RECORD_HANDLE] = TYPE_HANDLE, [RECORD_LIST] = TYPE_LIST};
    source->record_count = source->library->kind_count;
    source->records = COMPILER_NEW(compiler, struct record_plan, source->record_count);
    for (size_t i = 0; i < source->record_count; i++) {
        const struct record_kind *kind = &source->library->kinds[i];
        struct record_plan *record = &source->records[i];
        *record = (struct record_plan){.name = kind->name, .cell_count = (uint32_t)kind->field_count};
        begin_record(compiler, record);
        for (uint32_t j = 0; j < kind->field_count; j++) {
            const struct record_field *field = &kind->fields[j];
            struct shape *shape = NULL;
            if (field->type == RECORD_LIST)
                shape = shape_create(compiler, field->column_count ? field->column_count : 1, TYPE_ANY);
            for (size_t k = 0; shape && k < field->column_count; k++) {
                shape->names[k] = field->columns[k].name;
                shape->types[k] = types[field->columns[k].type];
            }
            scope_bind(compiler, &compiler->context.fields, field->name,
                       (struct operand){
                           .reg = record->first_register + j, .type = types[field->type], .shape = shape});
        }
        end_record(compiler, record);
    }
}
