#include <inttypes.h>
#include <stdio.h>

#include "analysis/check.h"
#include "base/findings.h"
#include "cli/command.h"
#include "cli/messages.h"

static int check(struct invocation *invocation, struct error *error)
{
    invocation->run->keep_going = true;
    int status = check_trace(invocation_read(invocation, invocation->operands[0], error), error);

    /* What was found before a fatal fault is worth seeing too. */
    struct buffer text = {0};
    uint64_t faults = list_findings(invocation->run->report, &text);
    if (status == 0 && faults == 0)
        buffer_append_string(&text, "No faults found.\n");
    if (results_print(&text, error))
        return -1;
    if (fflush(stdout))
        return fail_errno(error, "cannot write to standard output");
    if (status == 0 && faults > 0)
        return fail(error, "the trace has %" PRIu64 " fault%s", faults, faults == 1 ? "" : "s");
    return status;
}

const struct command check_command = {
    .name = "check",
    .usage = "[IN...]",
    .summary = "list everything suspicious in a trace",
    .details = "Reads past malformed records, and prints each kind of finding with its count and its first\n"
               "places. Exits 1 if there is a fault, even one that a conversion would repair.\n",
    .flags = COMMAND_READS | COMMAND_JOINS | COMMAND_OWNS_REPORT,
    .run = check,
};
