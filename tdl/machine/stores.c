#include "tdl/machine/stores.h"

#include "tdl/machine/functions.h"

static uint32_t table_of_call(const struct program *program, const struct call *call)
{
    return store_of_table(program, (size_t)program->registers[call->arguments[0].source].integer);
}

uint32_t store_changed_by(const struct program *program, const struct instruction *at)
{
    const struct call *call = at->opcode == OP_CALL || at->opcode == OP_PUT_1 ? at->plan : NULL;
    if (call && call->function->effect == EFFECT_CHANGES_TABLE)
        return table_of_call(program, call);
    bool assigns = at->opcode == OP_STORE || at->opcode == OP_UPDATE;
    return assigns && program->is_global[at->a] ? at->a : NO_STORE;
}

static bool is_any_marked(const uint64_t *marks, const uint32_t *registers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (marks[registers[i]])
            return true;
    return false;
}

static bool call_uses(const struct program *program, const struct call *call, const uint64_t *marks)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (marks[call->arguments[i].source])
            return true;
    enum effect effect = call->function->effect;
    return (effect == EFFECT_READS_TABLE || effect == EFFECT_CHANGES_TABLE) &&
           marks[table_of_call(program, call)];
}

bool stores_are_used(const struct program *program, const struct instruction *at, const uint64_t *marks)
{
    if (is_any_marked(marks, (const uint32_t[]){at->a, at->b, at->c, at->d}, 4))
        return true;
    if (opcode_has_table(at->opcode))
        return marks[store_of_table(program, at->detail)];
    /* Such a loop looks up its first rows without the instruction that follows. */
    if (at->opcode == OP_FIRST_ROW && at->d)
        return marks[store_of_table(program, at[1].detail)];
    if (at->opcode == OP_CALL)
        return call_uses(program, at->plan, marks);
    const struct event_plan *event = at->opcode == OP_EMIT ? at->plan : NULL;
    return event && (is_any_marked(marks, event->clauses, CLAUSE_COUNT) ||
                     is_any_marked(marks, event->keys, event->key_count));
}
