/* The entries of tables, and the fields of those that are rows. */
#include "tdl/compiler/compiler.h"
#include "tdl/values/dictionary.h"

static size_t compile_keys(struct compiler *compiler, const struct expression *key, struct operand *keys)
{
    size_t count = 0;
    for (; key && count < DICTIONARY_KEYS; key = key->next)
        keys[count++] = compile_typed(compiler, key, TYPE_ANY, "a key");
    if (key)
        diagnose(compiler->diagnostics, key->place, "a table takes at most %d keys", DICTIONARY_KEYS);
    return count;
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

struct shape *shape_of_table(struct compiler *compiler, const struct declaration *table)
{
    size_t width = 0;
    for (const struct expression *field = table->parameters; field; field = field->next)
        width++;
    if (width > ARGUMENT_LIMIT) {
        diagnose(compiler->diagnostics, table->place, "a row has at most %d fields", ARGUMENT_LIMIT);
        diagnostics_give_up(compiler->diagnostics);
    }
    struct shape *shape = width ? shape_create(compiler, width, TYPE_ANY) : NULL;
    const struct expression *field = table->parameters;
    for (size_t i = 0; i < width; i++, field = field->next) {
        shape->names[i] = field->name;
        if (shape_find(compiler, shape, field->name, field->place) != i)
            diagnose(compiler->diagnostics, field->place, "the row already has a field `%s`", field->name);
    }
    return shape;
}

static struct operand read_entry(struct compiler *compiler, const struct symbol *table,
                                 const struct operand *keys, size_t count)
{
    struct operand entry = compile_lookup(compiler, table->index, keys, count);
    entry.shape = table->operand.shape;
    entry.type = entry.shape ? TYPE_ROW : TYPE_ANY;
    return entry;
}

struct operand compile_entry(struct compiler *compiler, const struct symbol *table,
                             const struct expression *keys)
{
    struct operand operands[DICTIONARY_KEYS] = {{0}};
    size_t count = compile_keys(compiler, keys, operands);
    if (count == 1)
        check_key(compiler, table, keys->place, operands[0]);
    return read_entry(compiler, table, operands, count);
}

static struct operand read_field(struct compiler *compiler, struct operand row, size_t index)
{
    struct operand field = code_temporary(compiler, TYPE_ANY);
    code_add(compiler, (struct instruction){
                           .opcode = OP_FIELD, .detail = (uint16_t)index, .a = field.reg, .b = row.reg});
    return field;
}

struct operand compile_field(struct compiler *compiler, struct operand row, const struct expression *member)
{
    size_t index = shape_find(compiler, row.shape, member->name, member->place);
    return index < row.shape->width ? read_field(compiler, row, index) : unknown_operand;
}

/* The row that a statement assigns: written out, or that of a table with the same fields. */
static struct operand compile_row(struct compiler *compiler, const struct shape *shape,
                                  const struct expression *row)
{
    if (row->kind != EXPRESSION_ROW) {
        struct operand other = compile_typed(compiler, row, TYPE_ROW, "a row, as in { field: value }");
        type_merge(compiler, &(struct operand){.type = TYPE_ROW, .shape = shape}, other);
        return other;
    }
    struct operand fields[ARGUMENT_LIMIT + 1] = {{0}};
    for (const struct pair *field = row->properties; field; field = field->next)
        fields[shape_find(compiler, shape, field->key->name, field->key->place)] =
            compile_stored(compiler, field->value);
    return code_call(compiler, command_find("row"), fields, shape->width, NULL);
}

void compile_entry_assignment(struct compiler *compiler, const struct statement *statement,
                              const struct expression *entry)
{
    const struct symbol *table = named_table(compiler, entry->left);
    const struct shape *shape = table->operand.shape;
    struct operand keys[DICTIONARY_KEYS] = {{0}}, value;
    size_t count = compile_keys(compiler, entry->arguments, keys);
    if (entry != statement->target) {
        size_t index = shape_find(compiler, shape, statement->target->name, statement->target->place);
        struct operand fields[ARGUMENT_LIMIT + 1] = {{0}};
        value = compile_stored(compiler, statement->value);
        struct operand former = read_entry(compiler, table, keys, count);
        for (size_t i = 0; i < shape->width; i++)
            fields[i] = read_field(compiler, former, i);
        fields[index] =
            statement->updates ? compile_update(compiler, statement, fields[index], value) : value;
        value = code_call(compiler, command_find("row"), fields, shape->width, NULL);
    } else if (shape) {
        if (statement->updates)
            diagnose(compiler->diagnostics, statement->place,
                     "a row cannot be added to; name one of its fields");
        value = compile_row(compiler, shape, statement->value);
    } else {
        value = compile_stored(compiler, statement->value);
        if (statement->updates)
            value = compile_update(compiler, statement, read_entry(compiler, table, keys, count), value);
        else
            check_converted(compiler, statement->value, value);
    }
    if (count == 1)
        compile_put(compiler, table->index, keys[0], value);
    else
        call_on_table(compiler, "put", table->index, value, keys, count);
}
