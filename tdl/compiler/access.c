/* Reading and assigning names, members and the entries of tables. */
#include "tdl/compiler/compiler.h"

static struct operand load_variable(struct compiler *compiler, uint32_t variable)
{
    struct operand result = code_temporary(compiler, TYPE_ANY);
    code_add(compiler, (struct instruction){.opcode = OP_LOAD, .a = result.reg, .b = variable});
    return result;
}

static struct operand read_symbol(struct compiler *compiler, const struct symbol *symbol)
{
    const char *name = symbol->name;
    if (symbol->kind == SYMBOL_REGISTER)
        return symbol->operand;
    if (symbol->kind == SYMBOL_VARIABLE)
        return load_variable(compiler, symbol->index);
    if (symbol->kind == SYMBOL_TABLE)
        diagnose(compiler->diagnostics, compiler->place, "`%s` is a table; give a key, as in %s[key]", name,
                 name);
    else if (symbol->kind == SYMBOL_PROCEDURE)
        diagnose(compiler->diagnostics, compiler->place, "`%s` is a procedure; call it, as in %s()", name,
                 name);
    else
        diagnose(compiler->diagnostics, compiler->place, "`%s` is a row; name one of its columns after a dot",
                 name);
    return unknown_operand;
}

/* Names that the machine answers, where the description has none of its own. */
static bool read_builtin(struct compiler *compiler, const char *name, struct operand *result)
{
    static const char *const names[] = {"position",          "deferred", "file.path", "file.name",
                                        "file.unterminated", "offset",   "remaining"};
    enum { FIRST_BINARY = 5 };
    bool binary = compiler->source && compiler->source->declaration->source->kind == SOURCE_BINARY;
    for (size_t i = 0; i < (binary ? COUNT_OF(names) : FIRST_BINARY); i++) {
        if (strcmp(name, names[i]) != 0)
            continue;
        if (binary && strcmp(name, "remaining") == 0 && !compiler->context.bounded)
            compiler->source->seeks = true;
        *result = code_command(compiler, name, missing_operand, missing_operand, NULL);
        return true;
    }
    return false;
}

struct operand compile_name(struct compiler *compiler, const struct expression *name)
{
    const struct symbol *symbol = scope_find(compiler, name->name);
    struct operand result = unknown_operand;
    if (symbol)
        return read_symbol(compiler, symbol);
    if (!read_builtin(compiler, name->name, &result))
        scope_refuse(compiler, name->place, compiler->context.fields ? "field" : "name", name->name);
    return result;
}

/* Whether a single field has the name. The others are offered to the suggestion, if there is one. */
static bool search_fields(const struct field_syntax *field, const char *name, struct suggestion *suggestion)
{
    for (; field; field = field->next) {
        if (field->name && strcmp(field->name, name) == 0)
            return !field->repeated && !field->count && field->kind != KIND_OTHERS;
        if (field->name && suggestion)
            suggestion_offer(suggestion, field->name);
        if (field->kind != KIND_GROUP && search_fields(field->children, name, suggestion))
            return true;
    }
    return false;
}

static bool search_statements(const struct statement *statement, const char *name,
                              struct suggestion *suggestion)
{
    for (; statement; statement = statement->next)
        if (search_fields(statement->field, name, suggestion) ||
            search_statements(statement->body, name, suggestion) ||
            search_statements(statement->otherwise, name, suggestion))
            return true;
    return false;
}

static bool search_record(const struct declaration *record, const char *name, struct suggestion *suggestion)
{
    return search_fields(record->fields, name, suggestion) ||
           search_statements(record->body, name, suggestion);
}

static bool has_group(const struct declaration *record, const char *name)
{
    const char *pattern = record->value ? record->value->literal.bytes : "";
    for (const char *at = strstr(pattern, name); at; at = strstr(at + 1, name))
        if (at > pattern && at[-1] == '<' && at[strlen(name)] == '>')
            return true;
    return false;
}

static struct operand read_item(struct compiler *compiler, const struct expression *index,
                                struct operand list, size_t column)
{
    if (index->arguments->next)
        diagnose(compiler->diagnostics, index->arguments->next->place, "a list takes one index");
    struct operand arguments[] = {list, compile_typed(compiler, index->arguments, TYPE_INTEGER, "an index"),
                                  code_constant(compiler, cell_integer((int64_t)list.shape->width)),
                                  code_constant(compiler, cell_integer((int64_t)column))};
    struct operand item = code_call(compiler, command_find("item"), arguments, COUNT_OF(arguments), NULL);
    item.type = list.shape->types[column];
    return item;
}

struct operand compile_member(struct compiler *compiler, const struct expression *member)
{
    const struct expression *owner = member->left;
    if (owner->kind == EXPRESSION_INDEX && !named_table(compiler, owner->left)) {
        struct operand list = compile_typed(compiler, owner->left, TYPE_LIST, "a table or a list");
        size_t column = list.shape ? shape_find(compiler, list.shape, member->name, member->place) : 0;
        return list.shape && column < list.shape->width ? read_item(compiler, owner, list, column)
                                                        : unknown_operand;
    }
    if (owner->kind != EXPRESSION_NAME)
        return compile_property(compiler, member);
    const char *dotted = diagnostics_dotted(compiler->diagnostics, owner->name, member->name);
    const struct symbol *whole = scope_find(compiler, dotted), *symbol = scope_find(compiler, owner->name);
    const struct declaration *record = scope_record(compiler, owner->name);
    struct operand result = unknown_operand;
    if (whole)
        return read_symbol(compiler, whole);
    bool may_be_handle =
        symbol && (symbol->kind == SYMBOL_VARIABLE ||
                   (symbol->kind == SYMBOL_REGISTER && symbol->operand.type & (TYPE_HANDLE | TYPE_ROW)));
    if (!symbol && read_builtin(compiler, dotted, &result))
        return result;
    if (record && (!may_be_handle || symbol->declaration)) {
        if (search_record(record, member->name, NULL) || has_group(record, member->name))
            return load_variable(compiler, scope_kept(compiler, record->name, member->name));
        struct suggestion suggestion = {.word = member->name};
        search_record(record, member->name, &suggestion);
        diagnose(compiler->diagnostics, compiler->place, "record `%s` has no single field `%s`%s",
                 record->name, member->name, suggestion_hint(&suggestion));
        return unknown_operand;
    }
    if (symbol && symbol->kind == SYMBOL_ROW) {
        scope_refuse(compiler, member->place, "column", dotted);
        return unknown_operand;
    }
    return compile_property(compiler, member);
}

struct operand compile_index(struct compiler *compiler, const struct expression *index)
{
    const struct symbol *table = named_table(compiler, index->left);
    if (table)
        return compile_entry(compiler, table, index->arguments);
    if (index->left->kind == EXPRESSION_NAME && !scope_find(compiler, index->left->name))
        scope_refuse(compiler, index->left->place, "table", index->left->name);
    struct operand list = compile_typed(compiler, index->left, TYPE_LIST, "a table or a list");
    if (list.shape && list.shape->width != 1)
        diagnose(compiler->diagnostics, index->place,
                 "this list has rows; name a column, as in list[0].column");
    return list.shape && list.shape->width == 1 ? read_item(compiler, index, list, 0) : unknown_operand;
}

struct operand compile_update(struct compiler *compiler, const struct statement *statement,
                              struct operand old, struct operand change)
{
    jumps present = 0;
    code_jump(compiler, (struct instruction){.opcode = OP_JUMP_IF_PRESENT, .a = old.reg}, &present);
    struct cell nothing = change.type == TYPE_TEXT ? cell_text(text_of("")) : cell_integer(0);
    code_move(compiler, old.reg, code_constant(compiler, nothing).reg);
    code_land(compiler, present);
    check_converted(compiler, statement->value, change);
    if (statement->update == OPERATION_ADD) {
        /* The total is as its parts are. */
        struct operand total = {.reg = old.reg, .type = old.type, .is_digits = change.is_digits};
        check_text_use(compiler, TEXT_ADDED, statement->target, total, statement->value, change);
    }
    return code_arithmetic(compiler, statement->update, old, change);
}

/* Whether `value` is min(name, ...) or max(name, ...), and its other argument leaves the variable alone. */
static bool is_running_extreme(const struct compiler *compiler, const char *name,
                               const struct expression *value)
{
    const struct expression *first = value->kind == EXPRESSION_CALL ? value->arguments : NULL;
    return first && (strcmp(value->name, "min") == 0 || strcmp(value->name, "max") == 0) &&
           first->kind == EXPRESSION_NAME && strcmp(first->name, name) == 0 && first->next &&
           !first->next->next && !calls_procedure(compiler, value);
}

static jumps code_update(struct compiler *compiler, uint32_t variable, enum update update, struct operand by)
{
    jumps done = 0;
    code_jump(compiler,
              (struct instruction){.opcode = OP_UPDATE, .detail = update, .a = variable, .b = by.reg}, &done);
    return done;
}

static void assign_extreme(struct compiler *compiler, uint32_t variable, const struct expression *call)
{
    struct operand arguments[] = {unknown_operand, compile_single(compiler, call->arguments->next)};
    jumps done =
        code_update(compiler, variable, strcmp(call->name, "min") ? UPDATE_MAX : UPDATE_MIN, arguments[1]);
    struct place outer = compiler->place;
    compiler->place = call->place;
    arguments[0] = load_variable(compiler, variable);
    check_text_use(compiler, TEXT_ORDERED, call->arguments, arguments[0], call->arguments->next,
                   arguments[1]);
    struct operand extreme =
        code_call(compiler, function_find(call->name), arguments, COUNT_OF(arguments), NULL);
    compiler->place = outer;
    code_add(compiler, (struct instruction){.opcode = OP_STORE, .a = variable, .b = extreme.reg});
    code_land(compiler, done);
}

static void assign_variable(struct compiler *compiler, const struct statement *statement)
{
    const struct expression *target = statement->target;
    const struct symbol *symbol = scope_find(compiler, target->name);
    if (symbol && symbol->kind == SYMBOL_VARIABLE && !statement->updates &&
        is_running_extreme(compiler, target->name, statement->value)) {
        assign_extreme(compiler, symbol->index, statement->value);
        return;
    }
    struct operand value = compile_stored(compiler, statement->value);
    if (!symbol) {
        scope_refuse(compiler, target->place, "variable", target->name);
        return;
    }
    if (symbol->kind != SYMBOL_VARIABLE) {
        diagnose(compiler->diagnostics, target->place,
                 "`%s` cannot change; only a name declared with `var` can", target->name);
        return;
    }
    jumps done = 0;
    if (statement->updates) {
        done = code_update(compiler, symbol->index,
                           statement->update == OPERATION_ADD ? UPDATE_ADD : UPDATE_SUBTRACT, value);
        value = compile_update(compiler, statement, load_variable(compiler, symbol->index), value);
    }
    code_add(compiler, (struct instruction){.opcode = OP_STORE, .a = symbol->index, .b = value.reg});
    code_land(compiler, done);
}

void compile_assignment(struct compiler *compiler, const struct statement *statement)
{
    const struct expression *target = statement->target;
    const struct expression *entry = target->kind == EXPRESSION_MEMBER ? target->left : target;
    const struct symbol *table = entry->kind == EXPRESSION_INDEX ? named_table(compiler, entry->left) : NULL;
    if (table && (entry == target || table->operand.shape))
        compile_entry_assignment(compiler, statement, entry);
    else if (target->kind == EXPRESSION_NAME)
        assign_variable(compiler, statement);
    else if (target->kind == EXPRESSION_MEMBER)
        compile_property_assignment(compiler, statement);
    else if (target->kind == EXPRESSION_INDEX && target->left->kind == EXPRESSION_NAME)
        scope_refuse(compiler, target->place, "table", target->left->name);
    else
        diagnose(compiler->diagnostics, target->place,
                 "only a variable, a table's entry or a property can be assigned");
}
