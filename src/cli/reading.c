#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "io/output.h"
#include "io/path.h"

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
    if (path_is_standard(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status))
        return false;
    return (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) &&
           output_is_direct(invocation->write.path) && write_passes_events_on(&invocation->write);
}
