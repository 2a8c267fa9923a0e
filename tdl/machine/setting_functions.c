/* The function that reads the user's settings. */
#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"

static int setting(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    bool keyed = machine->call->count == 2;
    if (arguments[keyed].kind == CELL_MISSING)
        return 0;
    const char *value = settings_find(machine->settings, keyed ? text_of_cell(&arguments[0]) : text_of("set"),
                                      text_of_cell(&arguments[keyed]));
    *result = value ? cell_text(text_of(value)) : cell_missing();
    return 0;
}

const struct function setting_functions[] = {
    {"setting", "t|t", TYPE_TEXT, setting},
    {0},
};
