/* Refuses what can never work. What only might fail is left to the machine. */
#include "tdl/compiler/compiler.h"

unsigned type_of_cell(const struct cell *cell)
{
    if (cell->kind == CELL_MISSING)
        return 0;
    return cell->kind == CELL_UNSIGNED ? TYPE_INTEGER : 1U << cell->kind;
}

const char *type_name(unsigned type)
{
    if (type == TYPE_NUMBER)
        return "a number";
    for (unsigned kind = 0; kind < CELL_KIND_COUNT; kind++)
        if (type == 1U << kind)
            return cell_kind_names[kind];
    if (type == TYPE_ROW)
        return "a row";
    return type & TYPE_LIST ? "a list" : "this";
}

bool type_expect(struct compiler *compiler, struct operand operand, unsigned type, struct place place,
                 const char *what)
{
    bool stray_list = operand.type & TYPE_LIST && !(type & TYPE_LIST);
    if (operand.type == 0 || (operand.type & type && !stray_list))
        return true;
    const char *hint = "";
    if (operand.type == TYPE_TEXT && type == TYPE_QUANTITY)
        hint = "; declare the field as a number or `time`, or convert it with int(), decimal() or time()";
    else if (operand.type == TYPE_TEXT && type & TYPE_INTEGER)
        hint = "; convert it with int()";
    diagnose(compiler->diagnostics, place, "expected %s, not %s%s", what, type_name(operand.type), hint);
    return false;
}

unsigned type_of_arithmetic(struct compiler *compiler, enum operation operation, struct operand a,
                            struct operand b)
{
    bool bitwise = operation >= OPERATION_AND;
    unsigned either = a.type | b.type, wanted = bitwise ? TYPE_INTEGER : TYPE_QUANTITY;
    if (operation == OPERATION_ADD && either & TYPE_TEXT)
        wanted = TYPE_ANY;
    const char *what = bitwise ? "an integer" : "a number or a time";
    if (!type_expect(compiler, a, wanted, compiler->place, what) ||
        !type_expect(compiler, b, wanted, compiler->place, what))
        return 0;
    if (bitwise)
        return TYPE_INTEGER;
    if (operation == OPERATION_ADD && (a.type == TYPE_TEXT || b.type == TYPE_TEXT))
        return TYPE_TEXT;
    if (operation == OPERATION_ADD || operation == OPERATION_SUBTRACT)
        return a.type == TYPE_TIME || b.type == TYPE_TIME ? TYPE_TIME | (either & TYPE_TEXT)
                                                          : either | TYPE_INTEGER;
    return (either & TYPE_QUANTITY) | (operation == OPERATION_DIVIDE ? TYPE_NUMBER : TYPE_INTEGER);
}

void type_check_comparison(struct compiler *compiler, struct operand a, struct operand b)
{
    unsigned comparable = a.type & TYPE_QUANTITY ? a.type | TYPE_QUANTITY : a.type;
    if (!a.type || !b.type || comparable & b.type)
        return;
    const char *hint = (a.type | b.type) & TYPE_HANDLE
                           ? "compare its name or label"
                           : "write text in quotes and numbers without, or convert with int() or text()";
    diagnose(compiler->diagnostics, compiler->place, "%s cannot be compared with %s; %s", type_name(a.type),
             type_name(b.type), hint);
}

void type_check_literal(struct compiler *compiler, struct operand operand, const struct expression *literal)
{
    compiler->place = literal->place;
    type_check_comparison(compiler, operand, (struct operand){.type = type_of_cell(&literal->literal)});
}

void type_merge(struct compiler *compiler, struct operand *into, struct operand other)
{
    bool mixed = into->type && other.type && (into->type == TYPE_LIST) != (other.type == TYPE_LIST);
    bool rows_differ = into->type && other.type && (into->type == TYPE_ROW) != (other.type == TYPE_ROW);
    if (into->type == TYPE_ROW && other.type == TYPE_ROW) {
        rows_differ = into->shape->width != other.shape->width;
        for (size_t i = 0; !rows_differ && i < other.shape->width; i++)
            rows_differ = strcmp(into->shape->names[i], other.shape->names[i]) != 0;
    }
    if (rows_differ) {
        diagnose(compiler->diagnostics, compiler->place, "a row only goes with a row of the same fields");
        return;
    }
    if (mixed || (into->shape && other.shape && into->shape->width != other.shape->width)) {
        diagnose(compiler->diagnostics, compiler->place,
                 "a list can only alternate with a list of the same columns");
        return;
    }
    if (into->shape && other.shape && into->shape->width == 1 &&
        into->shape->types[0] != other.shape->types[0])
        into->shape = shape_create(compiler, 1, into->shape->types[0] | other.shape->types[0]);
    into->type |= other.type;
    into->shape = into->shape ? into->shape : other.shape;
}

struct shape *shape_create(struct compiler *compiler, size_t width, unsigned type)
{
    struct shape *shape = COMPILER_NEW(compiler, struct shape, 1);
    *shape = (struct shape){width, COMPILER_NEW(compiler, const char *, width),
                            COMPILER_NEW(compiler, unsigned, width)};
    for (size_t i = 0; i < width; i++)
        shape->types[i] = type;
    return shape;
}

size_t shape_find(struct compiler *compiler, const struct shape *shape, const char *name, struct place place)
{
    for (size_t i = 0; i < shape->width; i++)
        if (shape->names[i] && strcmp(shape->names[i], name) == 0)
            return i;
    struct suggestion suggestion = {.word = name};
    for (size_t i = 0; i < shape->width; i++)
        if (shape->names[i])
            suggestion_offer(&suggestion, shape->names[i]);
    diagnose(compiler->diagnostics, place, "no column `%s`%s", name, suggestion_hint(&suggestion));
    return shape->width;
}

/* With no named group, the items are the whole matches. */
struct shape *shape_of_pattern(struct compiler *compiler, const struct pattern *pattern)
{
    size_t groups = pattern_group_count(pattern);
    struct shape *shape = shape_create(compiler, groups ? groups : 1, TYPE_TEXT);
    for (size_t i = 0; i < groups; i++)
        shape->names[i] = pattern_group_name(pattern, i);
    return shape;
}
