#include "tdl/machine/fork.h"

#include <stdlib.h>

#include "tdl/machine/functions.h"
#include "tdl/machine/properties.h"
#include "tdl/machine/stores.h"

static const struct call *call_of(const struct instruction *at, const char *name)
{
    const struct call *call = at->opcode == OP_CALL ? at->plan : NULL;
    return call && strcmp(call->function->name, name) == 0 ? call : NULL;
}

/* The one property that processes may set, since nothing else follows from it. */
static bool is_activity(const struct call *access)
{
    return strcmp(((const struct property_choice *)access->detail)->name, "activity") == 0;
}

/* A point with a number is looked up among the values, and defines none if it is absent. */
static bool may_number_value(const struct instruction *at)
{
    const struct call *lookup = call_of(at, "value"), *making = call_of(at, "new");
    return (lookup && lookup->arguments[1].type != TYPE_TEXT) ||
           (making && ((const struct making *)making->detail)->owner == CELL_VALUE);
}

bool fork_is_possible(const struct program *program, uint32_t first)
{
    for (uint32_t i = first; i < program->on_begin; i++) {
        const struct call *setting = call_of(&program->instructions[i], "set");
        if ((setting && !is_activity(setting)) || may_number_value(&program->instructions[i]))
            return false;
    }
    return program->is_per_process != NULL;
}

static bool must_yield(const struct program *program, const struct instruction *at, const uint64_t *shared)
{
    /* The survey adds up a gauge's changes in the order in which they come. */
    if (stores_are_used(program, at, shared) || (at->opcode == OP_ATTACH && at->detail))
        return true;
    if (at->opcode != OP_CALL)
        return false;
    const struct call *call = at->plan;
    return call->function->effect == EFFECT_IN_ORDER || (call_of(at, "get") && is_activity(call)) ||
           (call->function->effect == EFFECT_REPORTS && !call_is_constant(program, call));
}

struct machine *fork_create(const struct machine *leader, uint32_t first, struct run *run)
{
    const struct program *program = leader->program;
    uint64_t *shared = calloc(store_of_table(program, program->table_count), sizeof *shared);
    struct machine *fork = shared ? machine_create_fork(leader, run) : NULL;
    if (!fork) {
        free(shared);
        return NULL;
    }
    for (uint32_t i = first; i < program->on_begin; i++) {
        uint32_t store = store_changed_by(program, &program->instructions[i]);
        if (store != NO_STORE)
            shared[store] = !program->is_per_process[store];
    }
    for (uint32_t i = program->on_process; i < program->on_begin; i++)
        if (must_yield(program, &program->instructions[i], shared))
            fork->code[i].opcode = OP_YIELD;
    free(shared);

    memcpy(fork->registers, leader->registers, program->register_count * sizeof *fork->registers);
    for (uint32_t i = 0; i < program->table_count; i++)
        if (!program->is_per_process[store_of_table(program, i)])
            fork->tables[i] = leader->tables[i];
    fork->budget.limit = run->memory;
    fork->settings = leader->settings;
    fork->path = leader->path;
    fork->zone = leader->zone;
    return fork;
}

void fork_catch_up(struct machine *fork)
{
    fork->objects = fork->leader->objects;
}
