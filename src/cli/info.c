#include "analysis/info.h"
#include "cli/command.h"
#include "cli/messages.h"

static int info(struct invocation *invocation, struct error *error)
{
    const bool *lists_all = invocation->options;
    struct buffer text = {0};
    if (describe_trace(invocation_read(invocation, invocation->operands[0], error), *lists_all, &text,
                       error)) {
        buffer_release(&text);
        return -1;
    }
    return results_print(&text, error);
}

static const struct option_row rows[] = {
    {"all", NULL, "list every container, channel and value", option_flag, 0, 'a'},
};
static const struct option_group group = {"Listing", rows, COUNT_OF(rows)};

const struct command info_command = {
    .name = "info",
    .usage = "[IN...] [--all]",
    .summary = "say what a trace holds",
    .details = "Prints the format, the span of time, the events by kind, the containers by type and the\n"
               "channels in use.\n",
    .flags = COMMAND_READS | COMMAND_JOINS,
    .groups = (const struct option_use[]){{&group, 0}, {NULL, 0}},
    .options_size = sizeof(bool),
    .run = info,
};
