/* The rules of a record, and the count of records that meet none. */
#include "tdl/compiler/compiler.h"

static bool is_rule_for(const struct declaration *declaration, const char *name)
{
    if (declaration->kind != DECLARATION_RULE)
        return false;
    for (const struct expression *record = declaration->parameters; record; record = record->next)
        if (strcmp(record->name, name) == 0)
            return true;
    return false;
}

/* Rules that only fail or warn are checks, which a sound record is meant to pass by. */
static bool may_meet_no_rule(const struct compiler *compiler, size_t first, const char *name)
{
    bool has_work = false;
    for (size_t i = first; i < compiler->declaration_count; i++) {
        const struct declaration *rule = compiler->declarations[i];
        if (!is_rule_for(rule, name))
            continue;
        if (!rule->body || !rule->body->is_guard || !mistakes_are_sought(compiler, rule->place))
            return false;
        has_work |= statements_have(rule->body->body, ~(1U << STATEMENT_COMMAND | 1U << STATEMENT_STOP));
    }
    return has_work;
}

bool compile_rules(struct compiler *compiler, const char *name, bool is_used)
{
    size_t first = compiler->declaration_count;
    for (size_t i = 0; i < compiler->declaration_count; i++)
        if (is_rule_for(compiler->declarations[i], name) &&
            (i < first || compiler->declarations[i]->overrides))
            first = i;
    uint32_t met = !is_used && may_meet_no_rule(compiler, first, name) ? code_registers(compiler, 1) : 0;
    struct context outer = compiler->context;
    struct exit stop = {0, outer.enclosure};
    compiler->context = (struct context){.locals = outer.locals,
                                         .fields = outer.fields,
                                         .stop = &stop,
                                         .enclosure = outer.enclosure,
                                         .met_rule = met,
                                         .bounded = outer.bounded};
    if (met)
        code_move(compiler, met, NO_REGISTER);
    for (size_t i = first; i < compiler->declaration_count; i++)
        if (is_rule_for(compiler->declarations[i], name))
            compile_block(compiler, compiler->declarations[i]->body);
    if (met) {
        code_jump(compiler, (struct instruction){.opcode = OP_JUMP_IF_PRESENT, .a = met}, &stop.jumps);
        code_command(compiler, "no rule", missing_operand, missing_operand, name);
    }
    code_land(compiler, stop.jumps);
    compiler->context = outer;
    return first < compiler->declaration_count;
}
