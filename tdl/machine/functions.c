#include "tdl/machine/functions.h"

#include "tdl/machine/machine.h"

static const struct function *const functions[] = {text_functions,
                                                   list_functions,
                                                   number_functions,
                                                   model_functions,
                                                   setting_functions,
                                                   json_functions,
                                                   NULL};
static const struct function *const commands[] = {language_commands,
                                                  report_commands,
                                                  property_commands,
                                                  binary_commands,
                                                  layout_commands,
                                                  mistake_commands,
                                                  NULL};

static const struct function *find_in_groups(const struct function *const *groups, const char *name)
{
    for (; *groups; groups++)
        for (const struct function *function = *groups; function->name; function++)
            if (strcmp(function->name, name) == 0)
                return function;
    return NULL;
}

const struct function *function_find(const char *name)
{
    return find_in_groups(functions, name);
}

const struct function *command_find(const char *name)
{
    return find_in_groups(commands, name);
}

void functions_suggest(struct suggestion *suggestion)
{
    for (const struct function *const *group = functions; *group; group++)
        for (const struct function *function = *group; function->name; function++)
            suggestion_offer(suggestion, function->name);
}

char function_parameter(const struct function *function, size_t index, bool *optional)
{
    *optional = false;
    for (const char *letter = function->parameters; *letter; letter++) {
        if (*letter == '|')
            *optional = true;
        else if (letter[1] == '*' || index-- == 0)
            return *letter;
    }
    return 0;
}

static unsigned kinds_taken(char letter)
{
    switch (letter) {
    case 't':
        return TYPE_TEXT;
    case 'i':
        return TYPE_INTEGER | 1 << CELL_UNSIGNED;
    case 'n':
        return TYPE_QUANTITY | 1 << CELL_UNSIGNED;
    case 'c':
        return TYPE_CONTAINER;
    case 'h':
        return TYPE_CHANNEL;
    default:
        return TYPE_ANY | TYPE_LIST | 1 << CELL_UNSIGNED;
    }
}

void function_prepare(struct call *call)
{
    bool repeats = strchr(call->function->parameters, '*') != NULL, optional = false;
    for (uint32_t i = 0; i < (repeats ? call->count : ARGUMENT_LIMIT); i++) {
        struct argument *argument = &call->arguments[i];
        argument->letter = function_parameter(call->function, i, &optional);
        if (!argument->letter)
            break;
        argument->kinds =
            (uint16_t)(kinds_taken(argument->letter) | (optional || argument->letter == 'A') << CELL_MISSING);
        call->full_count = i + 1;
    }
}

bool call_is_constant(const struct program *program, const struct call *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        uint32_t source = call->arguments[i].source;
        if (source != NO_REGISTER && program->registers[source].kind == CELL_MISSING)
            return false;
    }
    return true;
}

static NEVER_INLINE int convert_argument(struct machine *machine, char letter, struct cell *argument)
{
    if (letter == 't')
        return machine_print(machine, argument, argument);
    if (letter == 'c')
        return objects_container(machine, argument);
    const char *wanted = letter == 'i' ? "an integer" : "a number";
    return machine_refuse(machine, "`%s` needs %s, not %s", machine->call->function->name,
                          letter == 'h' ? "a channel" : wanted, cell_kind_names[argument->kind]);
}

int function_call(struct machine *machine, const struct call *call, struct cell *result)
{
    enum { STEPS_OF_A_CALL = 8, BYTES_A_STEP = 8 };
    struct cell arguments[ARGUMENT_LIMIT];
    int64_t steps = STEPS_OF_A_CALL;
    machine->call = call;
    *result = cell_missing();
    for (uint32_t i = 0; i < call->full_count; i++) {
        const struct argument *argument = &call->arguments[i];
        cell_copy(&arguments[i], &machine->registers[argument->source]);
        if (UNLIKELY(!(argument->kinds >> arguments[i].kind & 1))) {
            if (arguments[i].kind == CELL_MISSING) {
                *result = arguments[i];
                return 0;
            }
            if (convert_argument(machine, argument->letter, &arguments[i]))
                return -1;
        }
        steps += arguments[i].kind == CELL_TEXT ? arguments[i].length / BYTES_A_STEP : 0;
    }
    return machine_spend(machine, steps) ? -1 : call->function->run(machine, arguments, result);
}
