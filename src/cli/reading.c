#include <unistd.h>

#include "cli/command.h"

struct source *invocation_read(struct invocation *invocation, const char *path, struct error *error)
{
    if (!path && isatty(STDIN_FILENO)) {
        fail_usage(error, "no input: name a trace, or pipe one in");
        return NULL;
    }
    return read_trace(path, &invocation->read, invocation->run, error);
}
