#include "cli/command.h"

static int dump(struct invocation *invocation, struct error *error)
{
    struct write_options options = {.format = "text"};
    return write_trace(invocation_read(invocation, invocation->operands[0], error), &options, error);
}

const struct command dump_command = {
    .name = "dump",
    .usage = "[IN...]",
    .summary = "print a trace as text, a line an event",
    .details = "The columns are time in nanoseconds, container, turn within the instant, kind, channel and\n"
               "value, with tabs between them. Every command reads the text back; see travert-text(5).\n",
    .flags = COMMAND_READS | COMMAND_JOINS | COMMAND_STREAMS,
    .run = dump,
};
