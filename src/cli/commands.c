#include "cli/command.h"

extern const struct command check_command;
extern const struct command convert_command;
extern const struct command info_command;
extern const struct command stats_command;
extern const struct command carm_command;
extern const struct command counters_command;
extern const struct command cut_command;
extern const struct command dump_command;
extern const struct command filter_command;
extern const struct command merge_command;
extern const struct command roofs_command;
extern const struct command tdl_command;
extern const struct command view_command;

/* In the order of --help. */
/* clang-format off */
const struct command *const commands[] = {
    &convert_command,
    &info_command,
    &stats_command,
    &check_command,
    &dump_command,
    &cut_command,
    &filter_command,
    &merge_command,
    &carm_command,
    &view_command,
    &roofs_command,
    &counters_command,
    &tdl_command,
    NULL,
};
/* clang-format on */
