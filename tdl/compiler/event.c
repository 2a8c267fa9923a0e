/* Statements that emit events. */
#include "tdl/compiler/compiler.h"

enum { TYPE_PLACE = TYPE_CONTAINER | TYPE_TEXT | TYPE_INTEGER };

static const struct {
    unsigned type;
    const char *what;
} clause_types[CLAUSE_COUNT] = {
    [CLAUSE_VALUE] = {TYPE_VALUE | TYPE_TEXT | TYPE_QUANTITY, "a label or a number"},
    [CLAUSE_CONTAINER] = {TYPE_PLACE, "a container"},
    [CLAUSE_TIME] = {TYPE_QUANTITY, "a time"},
    [CLAUSE_CPU] = {TYPE_PLACE, "a cpu"},
    [CLAUSE_END] = {TYPE_QUANTITY, "a time"},
    [CLAUSE_DURATION] = {TYPE_QUANTITY, "a duration"},
    [CLAUSE_PEER] = {TYPE_PLACE, "a container"},
    [CLAUSE_PHYSICAL] = {TYPE_QUANTITY, "a time"},
    [CLAUSE_SIZE] = {TYPE_NUMBER, "an integer"},
    [CLAUSE_TAG] = {TYPE_NUMBER, "an integer"},
    [CLAUSE_COMMUNICATOR] = {TYPE_COMMUNICATOR, "a communicator"},
    [CLAUSE_OWNER] = {TYPE_PLACE, "a container"},
    [CLAUSE_POSTING] = {TYPE_INTEGER, "an integer"},
    [CLAUSE_ARRIVAL] = {TYPE_QUANTITY, "a time"},
    [CLAUSE_PHYSICAL_ARRIVAL] = {TYPE_QUANTITY, "a time"},
    [CLAUSE_PEER_CPU] = {TYPE_PLACE, "a cpu"},
    [CLAUSE_NUMBER] = {TYPE_INTEGER, "an integer"},
    [CLAUSE_FLAGS] = {TYPE_INTEGER, "an integer"},
    [CLAUSE_WORD] = {TYPE_TEXT, "text"},
    [CLAUSE_REQUEST] = {TYPE_NUMBER, "an integer"},
    [CLAUSE_PEER_REQUEST] = {TYPE_NUMBER, "an integer"},
    [CLAUSE_ROOT] = {TYPE_PLACE, "a container"},
    [CLAUSE_SENT] = {TYPE_NUMBER, "an integer"},
    [CLAUSE_RECEIVED] = {TYPE_NUMBER, "an integer"},
    [CLAUSE_INSTANCE] = {TYPE_NUMBER, "an integer"},
};

/* A field may have the name of a channel, as in `push task = task`. */
static uint32_t compile_channel(struct compiler *compiler, const struct expression *channel,
                                const char *wanted)
{
    if (channel->kind == EXPRESSION_NAME) {
        const struct symbol *nearest = scope_find(compiler, channel->name);
        const struct symbol *global = scope_search(compiler->globals, channel->name);
        bool hidden =
            nearest != global && (nearest->kind == SYMBOL_VARIABLE || nearest->operand.type == TYPE_CHANNEL ||
                                  (nearest->operand.type & TYPE_CHANNEL && wanted));
        if (global && global->declaration && global->declaration->kind == DECLARATION_CHANNEL && !hidden) {
            /* The first property of a declared channel is its kind. */
            struct text kind = text_of_cell(&global->declaration->value->properties->value->literal);
            if (wanted && !text_is(kind, wanted))
                diagnose(compiler->diagnostics, channel->place,
                         "`%s` is declared with `%.*s`, and this needs a channel declared with `%s`",
                         channel->name, TEXT_ARGUMENTS(kind), wanted);
            return global->operand.reg;
        }
        if (!nearest)
            scope_refuse(compiler, channel->place, "channel", channel->name);
    }
    return compile_typed(compiler, channel, TYPE_CHANNEL, "a declared channel").reg;
}

void compile_attachments(struct compiler *compiler, const struct pair *fields)
{
    for (const struct pair *field = fields; field; field = field->next) {
        uint32_t channel = compile_channel(compiler, field->key, NULL);
        struct operand value = compile_single(compiler, field->value);
        check_converted(compiler, field->value, value);
        code_add(compiler, (struct instruction){
                               .opcode = OP_ATTACH, .detail = field->adds, .a = channel, .b = value.reg});
    }
}

void compile_event(struct compiler *compiler, const struct event_syntax *event)
{
    struct event_plan *plan = COMPILER_NEW(compiler, struct event_plan, 1);
    plan->kind = event->kind;
    plan->flags = event->flags;
    enum channel_kind wanted = event->kind == EVENT_POINT ? CHANNEL_EVENT : CHANNEL_STATE;
    if (event->kind >= EVENT_SEND)
        wanted = CHANNEL_LINK;
    if (event->clauses[CLAUSE_CHANNEL])
        plan->clauses[CLAUSE_CHANNEL] =
            compile_channel(compiler, event->clauses[CLAUSE_CHANNEL], channel_kind_names[wanted]);
    for (unsigned clause = 0; clause < CLAUSE_COUNT; clause++) {
        if (!event->clauses[clause] || !clause_types[clause].type)
            continue;
        bool calls_later = event->fields || calls_procedure(compiler, event->clauses[CLAUSE_KEY]);
        for (unsigned later = clause + 1; later < CLAUSE_COUNT; later++)
            calls_later |= calls_procedure(compiler, event->clauses[later]);
        struct operand value = compile_fleeting(compiler, event->clauses[clause], clause_types[clause].type,
                                                clause_types[clause].what, calls_later);
        if (clause != CLAUSE_TIME && clause != CLAUSE_CONTAINER)
            check_converted(compiler, event->clauses[clause], value);
        plan->clauses[clause] = value.reg;
    }
    const struct expression *part = event->clauses[CLAUSE_KEY];
    for (; part && plan->key_count < KEY_LIMIT; part = part->next) {
        struct operand key = compile_single(compiler, part);
        check_converted(compiler, part, key);
        plan->keys[plan->key_count++] = key.reg;
    }
    if (part)
        diagnose(compiler->diagnostics, part->place, "a key has at most %d parts", KEY_LIMIT);
    check_readings(compiler, event);
    compile_attachments(compiler, event->fields);
    code_add(compiler, (struct instruction){.opcode = OP_EMIT, .plan = plan});
}
