#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "io/output.h"
#include "io/path.h"

int invocation_join_inputs(struct invocation *invocation, const struct command *command, struct error *error)
{
    char **paths = invocation->operands + command->min_operands;
    size_t count = invocation->operand_count - command->min_operands;
    if (count < 2)
        return 0;
    for (size_t i = 0; i < count; i++) {
        if (path_is_standard(paths[i]))
            return fail_usage(error, "standard input cannot be one of several inputs");
        bool may_be_output = i + 1 == count && command->flags & COMMAND_WRITES && !invocation->write.path;
        if (may_be_output && access(paths[i], F_OK))
            return fail_usage(error, "`%s` would be a further input; name the output with -o", paths[i]);
    }
    invocation->read.more_paths = paths + 1;
    invocation->read.more_path_count = count - 1;
    return 0;
}

struct source *invocation_read(struct invocation *invocation, const char *path, struct error *error)
{
    if (!path && isatty(STDIN_FILENO)) {
        fail_usage(error, "no input: name a trace, or pipe one in");
        return NULL;
    }
    return read_trace(path, &invocation->read, invocation->run, error);
}

bool invocation_is_live(const struct invocation *invocation)
{
    const char *path = invocation->operands[0];
    struct stat status;
    if (invocation->read.more_path_count ||
        (path_is_standard(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)))
        return false;
    return (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) &&
           output_is_direct(invocation->write.path) && write_passes_events_on(&invocation->write);
}
