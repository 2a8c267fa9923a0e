#include "cli/command.h"

static int convert(struct invocation *invocation, struct error *error)
{
    return write_trace(invocation_read(invocation, invocation->operands[0], error), &invocation->write,
                       error);
}

const struct command convert_command = {
    .name = "convert",
    .usage = "[IN...] [-o OUT]",
    .summary = "write a trace in another format",
    .details = "IN is a trace of any known format, plain, gzip or zstd; without it, standard input.\n"
               "OUT ends in .prv, .paje, .otf2, .json, .csv, .tvs or .txt, and perhaps .gz or .zst.\n"
               "Without -o, the native stream goes to standard output, or text to a terminal.\n",
    .flags = COMMAND_READS | COMMAND_JOINS | COMMAND_WRITES,
    .run = convert,
};
