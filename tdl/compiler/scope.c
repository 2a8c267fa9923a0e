/* What names mean at a point of the code. */
#include "tdl/compiler/compiler.h"

struct symbol *scope_add(struct compiler *compiler, struct symbol **list, const char *name,
                         enum symbol_kind kind)
{
    struct symbol *symbol = COMPILER_NEW(compiler, struct symbol, 1);
    *symbol = (struct symbol){.name = name, .kind = kind, .next = *list};
    *list = symbol;
    return symbol;
}

void scope_bind(struct compiler *compiler, struct symbol **list, const char *name, struct operand operand)
{
    operand.temporary = false;
    scope_add(compiler, list, name, SYMBOL_REGISTER)->operand = operand;
}

void scope_bind_row(struct compiler *compiler, const char *name, const struct shape *shape, uint32_t first)
{
    struct symbol **locals = &compiler->context.locals;
    struct operand row = {.reg = first, .type = shape->width ? shape->types[0] : 0, .shape = shape};
    if (shape->width == 1)
        scope_bind(compiler, locals, name, (struct operand){.reg = first, .type = row.type});
    else
        scope_add(compiler, locals, name, SYMBOL_ROW)->operand = row;
    for (uint32_t i = 0; i < shape->width; i++)
        if (shape->names[i])
            scope_bind(compiler, locals, diagnostics_dotted(compiler->diagnostics, name, shape->names[i]),
                       (struct operand){.reg = first + i,
                                        .type = shape->types[i],
                                        .shape = shape->types[i] == TYPE_ROW ? shape->row : NULL});
}

/* A newer "a" hides the "a.b" of an older one. */
struct symbol *scope_search(struct symbol *list, const char *name)
{
    size_t owner_length = strcspn(name, ".");
    for (; list; list = list->next) {
        if (list->name[0] != name[0] || strncmp(list->name, name, owner_length) != 0)
            continue;
        if (strcmp(list->name, name) == 0)
            return list;
        if (list->name[owner_length] == '\0')
            return NULL;
    }
    return NULL;
}

const struct symbol *scope_find(const struct compiler *compiler, const char *name)
{
    const struct symbol *symbol = scope_search(compiler->context.locals, name);
    if (!symbol)
        symbol = scope_search(compiler->context.fields, name);
    return symbol ? symbol : scope_search(compiler->globals, name);
}

void scope_refuse(struct compiler *compiler, struct place place, const char *what, const char *name)
{
    struct suggestion suggestion = {.word = name};
    const struct symbol *lists[] = {compiler->context.locals, compiler->context.fields, compiler->globals};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const struct symbol *symbol = lists[i]; symbol; symbol = symbol->next)
            suggestion_offer(&suggestion, symbol->name);
    diagnose(compiler->diagnostics, place, "no %s `%s`%s", what, name, suggestion_hint(&suggestion));
}

const struct declaration *scope_record(const struct compiler *compiler, const char *name)
{
    for (size_t i = 0; i < compiler->declaration_count; i++) {
        const struct declaration *declaration = compiler->declarations[i];
        if (declaration->kind == DECLARATION_RECORD && strcmp(declaration->name, name) == 0)
            return declaration;
    }
    return NULL;
}

uint32_t scope_kept(struct compiler *compiler, const char *record, const char *field)
{
    const char *name = diagnostics_dotted(compiler->diagnostics, record, field);
    struct symbol *symbol = scope_search(compiler->kept, name);
    if (!symbol) {
        symbol = scope_add(compiler, &compiler->kept, name, SYMBOL_VARIABLE);
        symbol->index = code_registers(compiler, 1);
    }
    return symbol->index;
}

bool scope_expand(struct compiler *compiler, struct expansion *expansion)
{
    for (const struct expansion *open = compiler->expansions; open; open = open->outer) {
        if (open->declaration == expansion->declaration) {
            diagnose(compiler->diagnostics, compiler->place, "`%s` uses itself; write a loop instead",
                     open->declaration->name);
            return false;
        }
    }
    const struct context *outer = &compiler->context;
    expansion->outer = compiler->expansions;
    expansion->done.enclosure = outer->enclosure;
    compiler->expansions = expansion;
    compiler->context =
        (struct context){.stop = outer->stop, .enclosure = outer->enclosure, .bounded = outer->bounded};
    return true;
}
