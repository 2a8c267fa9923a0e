#include "tdl/predicate.h"

#include <stdlib.h>

#include "tdl/compiler/compiler.h"
#include "tdl/machine/machine.h"
#include "tdl/syntax/description.h"

struct predicate {
    const struct predicate_field *fields;
    size_t count;
    const struct expression *expression;
    uint32_t entry, first_field, result;
    bool *reads;
    struct description *description;
    struct program *program;
    struct machine *machine;
    struct definitions *definitions;
    struct run run;
};

static void note_reads(struct predicate *predicate, const struct expression *expression)
{
    for (; expression; expression = expression->next) {
        for (size_t i = 0; i < predicate->count && expression->kind == EXPRESSION_NAME; i++)
            predicate->reads[i] |= strcmp(predicate->fields[i].name, expression->name) == 0;
        const struct expression *parts[] = {expression->left, expression->right, expression->condition,
                                            expression->arguments};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            note_reads(predicate, parts[i]);
        for (const struct pair *pair = expression->properties; pair; pair = pair->next)
            note_reads(predicate, pair->value);
    }
}

static void compile_predicate(struct compiler *compiler, void *context)
{
    struct predicate *predicate = context;
    clock_of_unit("nanoseconds", &compiler->program->clock);
    predicate->first_field = code_registers(compiler, predicate->count);
    for (uint32_t i = 0; i < predicate->count; i++)
        scope_bind(compiler, &compiler->context.fields, predicate->fields[i].name,
                   (struct operand){.reg = predicate->first_field + i,
                                    .type = predicate->fields[i].is_text ? TYPE_TEXT : TYPE_INTEGER});
    predicate->entry = compiler->context.clear_groups =
        code_add(compiler, (struct instruction){.opcode = OP_CLEAR});
    predicate->result = compile_typed(compiler, predicate->expression, TYPE_INTEGER, "a condition").reg;
    code_add(compiler, (struct instruction){.opcode = OP_END});
    /* A condition is typed for one run, so it is better refused than pointed out after it. */
    if (compiler->program->warnings)
        diagnose(compiler->diagnostics, compiler->program->warnings->place, "%s",
                 compiler->program->warnings->message);
    predicate->reads = COMPILER_NEW(compiler, bool, predicate->count);
    note_reads(predicate, predicate->expression);
}

struct predicate *predicate_compile(const char *label, const char *expression,
                                    const struct predicate_field *fields, size_t count, struct error *error)
{
    struct predicate *predicate = calloc(1, sizeof *predicate);
    if (!predicate) {
        fail_memory(error);
        return NULL;
    }
    predicate->fields = fields;
    predicate->count = count;
    predicate->description =
        description_of_expression(label, text_of(expression), &predicate->expression, error);
    if (predicate->description)
        predicate->program = compiler_run(predicate->description, &(struct compile_options){0},
                                          compile_predicate, predicate, error);
    if (predicate->program)
        predicate->definitions = definitions_create(error);
    else
        error->kind = ERROR_USAGE;
    run_init(&predicate->run);
    if (predicate->definitions)
        predicate->machine =
            machine_create(predicate->program, predicate->definitions, &predicate->run, error);
    if (predicate->machine)
        return predicate;
    predicate_destroy(predicate);
    return NULL;
}

void predicate_destroy(struct predicate *predicate)
{
    if (!predicate)
        return;
    machine_destroy(predicate->machine);
    definitions_destroy(predicate->definitions);
    program_destroy(predicate->program);
    description_destroy(predicate->description);
    free(predicate);
}

bool predicate_reads(const struct predicate *predicate, size_t field)
{
    return predicate->reads[field];
}

int predicate_holds(struct predicate *predicate, const struct predicate_argument *arguments,
                    struct error *error)
{
    struct machine *machine = predicate->machine;
    struct cell *fields = machine->registers + predicate->first_field;
    for (size_t i = 0; i < predicate->count; i++) {
        if (!predicate->reads[i])
            continue;
        if (arguments[i].missing)
            fields[i] = cell_missing();
        else
            fields[i] = predicate->fields[i].is_text ? cell_text(arguments[i].text)
                                                     : cell_integer(arguments[i].integer);
    }
    struct batch none = {0};
    machine_start(machine, predicate->entry);
    if (machine_run(machine, &none, error) < 0)
        return -1;
    return cell_is_true(&machine->registers[predicate->result]);
}
