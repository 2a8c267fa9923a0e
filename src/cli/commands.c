#include "cli/command.h"

extern const struct command convert_command;

/* In the order of --help. */
/* clang-format off */
const struct command *const commands[] = {
    NULL,
};
/* clang-format on */
