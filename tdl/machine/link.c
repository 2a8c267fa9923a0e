#include "tdl/machine/link.h"

#include "tdl/machine/machine.h"
#include "tdl/machine/stores.h"

static const struct linked_event *link_event(struct machine *machine, const struct event_plan *plan)
{
    struct linked_event *linked = arena_allocate(&machine->arena, sizeof *linked);
    if (!linked)
        return NULL;
    linked->emit = emitter_of(plan->kind);
    linked->plan = *plan;
    for (size_t i = 0; i < CLAUSE_COUNT; i++)
        linked->clauses[i] = &machine->registers[plan->clauses[i]];
    for (size_t i = 0; i < KEY_LIMIT; i++)
        linked->keys[i] = &machine->registers[plan->keys[i]];
    return linked;
}

bool machine_link(struct machine *machine)
{
    const struct program *program = machine->program;
    struct cell *registers = machine->registers;
    struct op *code = machine->code =
        arena_allocate(&machine->arena, program->instruction_count * sizeof *code);
    for (uint32_t i = 0; code && i < program->instruction_count; i++) {
        const struct instruction *at = &program->instructions[i];
        code[i] = (struct op){.opcode = at->opcode,
                              .shares_text = at->shares_text,
                              .detail = at->detail,
                              .store = store_changed_by(program, at),
                              .a = &registers[at->a],
                              .b = &registers[at->b],
                              .c = &registers[at->c],
                              .d = &registers[at->d],
                              .target = &code[at->target],
                              .plan = at->opcode == OP_EMIT ? link_event(machine, at->plan) : at->plan,
                              .table = opcode_has_table(at->opcode) ? &machine->tables[at->detail] : NULL};
        if (at->plan && !code[i].plan)
            return false;
    }
    return code != NULL;
}
