#include "cli/command.h"

extern const struct command convert_command;
extern const struct command counters_command;
extern const struct command roofs_command;

/* In the order of --help. */
/* clang-format off */
const struct command *const commands[] = {
    &roofs_command,
    &counters_command,
    NULL,
};
/* clang-format on */
