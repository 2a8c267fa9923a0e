/* Reading and assigning names, members and the entries of tables. */
#include "tdl/compiler/compiler.h"
#include "tdl/values/dictionary.h"

static struct operand load(struct compiler *compiler, uint32_t variable)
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
        return load(compiler, symbol->index);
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
    static const char *const names[] = {"position",  "deferred", "file.path",
                                        "file.name", "offset",   "remaining"};
    enum { FIRST_BINARY = 4 };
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

static bool offer_fields(const struct field_syntax *field, struct suggestion *suggestion)
{
    for (; field; field = field->next) {
        if (field->name && strcmp(field->name, suggestion->word) == 0)
            return !field->repeated && !field->count && field->kind != KIND_OTHERS;
        if (field->name)
            suggestion_offer(suggestion, field->name);
        if (field->kind != KIND_GROUP && offer_fields(field->children, suggestion))
            return true;
    }
    return false;
}

static bool offer_statements(const struct statement *statement, struct suggestion *suggestion)
{
    for (; statement; statement = statement->next)
        if (offer_fields(statement->field, suggestion) || offer_statements(statement->body, suggestion) ||
            offer_statements(statement->otherwise, suggestion))
            return true;
    return false;
}

static bool has_group(const struct declaration *record, const char *name)
{
    const char *pattern = record->value ? record->value->literal.bytes : "";
    for (const char *at = strstr(pattern, name); at; at = strstr(at + 1, name))
        if (at > pattern && at[-1] == '<' && at[strlen(name)] == '>')
            return true;
    return false;
}

static struct operand read_kept(struct compiler *compiler, const struct declaration *record,
                                const char *field)
{
    struct suggestion suggestion = {.word = field};
    if (offer_fields(record->fields, &suggestion) || offer_statements(record->body, &suggestion) ||
        has_group(record, field))
        return load(compiler, scope_kept(compiler, record->name, field));
    diagnose(compiler->diagnostics, compiler->place, "record `%s` has no single field `%s`%s", record->name,
             field, suggestion_hint(&suggestion));
    return unknown_operand;
}

static size_t compile_keys(struct compiler *compiler, const struct expression *key, struct operand *keys)
{
    size_t count = 0;
    for (; key && count < DICTIONARY_KEYS; key = key->next)
        keys[count++] = compile_typed(compiler, key, TYPE_ANY, "a key");
    if (key)
        diagnose(compiler->diagnostics, key->place, "a table takes at most %d keys", DICTIONARY_KEYS);
    return count;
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

/* list[index].column */
static struct operand read_column(struct compiler *compiler, const struct expression *member)
{
    struct operand list = compile_typed(compiler, member->left->left, TYPE_LIST, "a table or a list");
    struct suggestion suggestion = {.word = member->name};
    for (size_t i = 0; list.shape && i < list.shape->width; i++) {
        if (list.shape->names[i] && strcmp(list.shape->names[i], member->name) == 0)
            return read_item(compiler, member->left, list, i);
        if (list.shape->names[i])
            suggestion_offer(&suggestion, list.shape->names[i]);
    }
    if (list.shape)
        diagnose(compiler->diagnostics, member->place, "no column `%s`%s", member->name,
                 suggestion_hint(&suggestion));
    return unknown_operand;
}

struct operand compile_member(struct compiler *compiler, const struct expression *member)
{
    const struct expression *owner = member->left;
    if (owner->kind == EXPRESSION_INDEX && !named_table(compiler, owner->left))
        return read_column(compiler, member);
    if (owner->kind != EXPRESSION_NAME)
        return compile_property(compiler, member);
    const char *dotted = diagnostics_dotted(compiler->diagnostics, owner->name, member->name);
    const struct symbol *whole = scope_find(compiler, dotted), *symbol = scope_find(compiler, owner->name);
    const struct declaration *record = scope_record(compiler, owner->name);
    struct operand result = unknown_operand;
    if (whole)
        return read_symbol(compiler, whole);
    bool may_be_handle = symbol && (symbol->kind == SYMBOL_VARIABLE ||
                                    (symbol->kind == SYMBOL_REGISTER && symbol->operand.type & TYPE_HANDLE));
    if (!symbol && read_builtin(compiler, dotted, &result))
        return result;
    if (record && (!may_be_handle || symbol->declaration))
        return read_kept(compiler, record, member->name);
    if (symbol && symbol->kind == SYMBOL_ROW) {
        scope_refuse(compiler, member->place, "column", dotted);
        return unknown_operand;
    }
    return compile_property(compiler, member);
}

const struct symbol *named_table(const struct compiler *compiler, const struct expression *expression)
{
    const struct symbol *symbol =
        expression->kind == EXPRESSION_NAME ? scope_find(compiler, expression->name) : NULL;
    return symbol && symbol->kind == SYMBOL_TABLE ? symbol : NULL;
}

/* The commands "look up" and "put" take the table, a value, and then the keys. */
static struct operand call_on_table(struct compiler *compiler, const char *command, uint32_t table,
                                    struct operand value, const struct operand *keys, size_t count)
{
    struct operand arguments[2 + DICTIONARY_KEYS] = {code_constant(compiler, cell_integer(table)), value};
    memcpy(arguments + 2, keys, count * sizeof *keys);
    return code_call(compiler, command_find(command), arguments, 2 + count, NULL);
}

struct operand compile_lookup(struct compiler *compiler, uint32_t table, const struct operand *keys,
                              size_t count)
{
    if (count > 3)
        return call_on_table(compiler, "look up", table, missing_operand, keys, count);
    struct operand result = code_temporary(compiler, TYPE_ANY);
    code_add(compiler, (struct instruction){.opcode = (uint16_t)(OP_LOOKUP_1 + count - 1),
                                            .detail = (uint16_t)table,
                                            .a = result.reg,
                                            .b = keys[0].reg,
                                            .c = count > 1 ? keys[1].reg : NO_REGISTER,
                                            .d = count > 2 ? keys[2].reg : NO_REGISTER,
                                            .target = code_here(compiler) + 1});
    return result;
}

void compile_put(struct compiler *compiler, uint32_t table, struct operand key, struct operand value)
{
    call_on_table(compiler, "put", table, value, &key, 1);
    struct instruction *put = &compiler->program->instructions[code_here(compiler) - 1];
    put->opcode = OP_PUT_1;
    put->detail = (uint16_t)table;
    put->b = key.reg;
    put->c = value.reg;
}

struct operand compile_index(struct compiler *compiler, const struct expression *index)
{
    const struct symbol *table = named_table(compiler, index->left);
    if (table) {
        struct operand keys[DICTIONARY_KEYS] = {{0}};
        size_t count = compile_keys(compiler, index->arguments, keys);
        return compile_lookup(compiler, table->index, keys, count);
    }
    if (index->left->kind == EXPRESSION_NAME && !scope_find(compiler, index->left->name))
        scope_refuse(compiler, index->left->place, "table", index->left->name);
    struct operand list = compile_typed(compiler, index->left, TYPE_LIST, "a table or a list");
    if (list.shape && list.shape->width != 1)
        diagnose(compiler->diagnostics, index->place,
                 "this list has rows; name a column, as in list[0].column");
    return list.shape && list.shape->width == 1 ? read_item(compiler, index, list, 0) : unknown_operand;
}

/* What is missing counts from 0. */
static struct operand updated(struct compiler *compiler, const struct statement *statement,
                              struct operand old, struct operand change)
{
    jumps present = 0;
    code_jump(compiler, (struct instruction){.opcode = OP_JUMP_IF_PRESENT, .a = old.reg}, &present);
    struct cell nothing = change.type == TYPE_TEXT ? cell_text(text_of("")) : cell_integer(0);
    code_move(compiler, old.reg, code_constant(compiler, nothing).reg);
    code_land(compiler, present);
    return code_arithmetic(compiler, statement->update, old, change);
}

static struct operand compile_stored(struct compiler *compiler, const struct statement *statement)
{
    return compile_typed(compiler, statement->value, TYPE_ANY, "a single value to keep");
}

static void assign_entry(struct compiler *compiler, const struct statement *statement, uint32_t table)
{
    struct operand keys[DICTIONARY_KEYS] = {{0}};
    size_t count = compile_keys(compiler, statement->target->arguments, keys);
    struct operand value = compile_stored(compiler, statement);
    if (statement->updates)
        value = updated(compiler, statement, compile_lookup(compiler, table, keys, count), value);
    if (count == 1)
        compile_put(compiler, table, keys[0], value);
    else
        call_on_table(compiler, "put", table, value, keys, count);
}

static void assign_variable(struct compiler *compiler, const struct statement *statement)
{
    const struct expression *target = statement->target;
    const struct symbol *symbol = scope_find(compiler, target->name);
    struct operand value = compile_stored(compiler, statement);
    if (!symbol) {
        scope_refuse(compiler, target->place, "variable", target->name);
        return;
    }
    if (symbol->kind != SYMBOL_VARIABLE) {
        diagnose(compiler->diagnostics, target->place,
                 "`%s` cannot change; only a name declared with `var` can", target->name);
        return;
    }
    if (statement->updates)
        value = updated(compiler, statement, load(compiler, symbol->index), value);
    code_add(compiler, (struct instruction){.opcode = OP_STORE, .a = symbol->index, .b = value.reg});
}

void compile_assignment(struct compiler *compiler, const struct statement *statement)
{
    const struct expression *target = statement->target;
    const struct symbol *table =
        target->kind == EXPRESSION_INDEX ? named_table(compiler, target->left) : NULL;
    if (table)
        assign_entry(compiler, statement, table->index);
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
