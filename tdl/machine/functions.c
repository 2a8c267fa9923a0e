#include "tdl/machine/functions.h"

#include "tdl/machine/machine.h"

static const struct function *const functions[] = {text_functions,  list_functions, number_functions,
                                                   model_functions, file_functions, NULL};
static const struct function *const commands[] = {language_commands, report_commands, property_commands,
                                                  binary_commands,   layout_commands, NULL};

static const struct function *find(const struct function *const *groups, const char *name)
{
    for (; *groups; groups++)
        for (const struct function *function = *groups; function->name; function++)
            if (strcmp(function->name, name) == 0)
                return function;
    return NULL;
}

const struct function *function_find(const char *name)
{
    return find(functions, name);
}

const struct function *command_find(const char *name)
{
    return find(commands, name);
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

static int refuse(struct machine *machine, const struct cell *argument, const char *wanted)
{
    return machine_refuse(machine, "`%s` needs %s, not %s", machine->call->function->name, wanted,
                          cell_kind_names[argument->kind]);
}

static int convert(struct machine *machine, char letter, struct cell *argument)
{
    switch (letter) {
    case 't':
        if (argument->kind != CELL_TEXT && machine_print(machine, argument, argument))
            return -1;
        machine->steps -= argument->length / 8;
        return 0;
    case 'i':
        return cell_is_whole(argument) ? 0 : refuse(machine, argument, "an integer");
    case 'n':
        return cell_is_number(argument) || argument->kind == CELL_TIME
                   ? 0
                   : refuse(machine, argument, "a number");
    case 'c':
        return objects_container(machine, argument);
    case 'h':
        return argument->kind == CELL_CHANNEL ? 0 : refuse(machine, argument, "a channel");
    default:
        machine->steps -= argument->kind == CELL_TEXT ? argument->length / 8 : 0;
        return 0;
    }
}

int function_call(struct machine *machine, const struct call *call, struct cell *result)
{
    enum { STEPS_OF_A_CALL = 8 };
    struct cell arguments[ARGUMENT_LIMIT], outcome = cell_missing();
    const char *letter = call->function->parameters;
    bool optional = false, complete = true;
    machine->call = call;
    if (machine_spend(machine, STEPS_OF_A_CALL))
        return -1;
    for (uint32_t i = 0; *letter && complete && (i < call->count || letter[1] != '*'); i++) {
        optional |= *letter == '|';
        letter += *letter == '|';
        arguments[i] = machine->registers[call->arguments[i]];
        if (arguments[i].kind == CELL_MISSING)
            complete = optional || *letter == 'A';
        else if (convert(machine, *letter, &arguments[i]))
            return -1;
        letter += letter[1] != '*';
    }
    if (complete && call->function->run(machine, arguments, &outcome))
        return -1;
    *result = outcome;
    return 0;
}
