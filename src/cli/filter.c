#include "cli/command.h"
#include "formats/paraver/trimming.h"
#include "stages/collectives.h"
#include "tdl/where.h"

struct options {
    const char *where, *xml;
};

static int filter(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    if (!options->where == !options->xml)
        return fail_usage(error, "say what to keep with either --where or --xml");
    struct criterion *criterion = options->where ? where_compile("--where", options->where, error)
                                                 : trimming_read_filter(options->xml, error);
    if (!criterion)
        return -1;
    enum filter_mode mode = invocation_is_live(invocation) ? FILTER_SPECULATIVE : FILTER_ORDERED;
    struct source *source = invocation_read(invocation, invocation->operands[0], error);
    /* Paraver's filter selects a collective's arguments by their types. */
    if (options->xml)
        source = split_collectives(source, true, error);
    int status = write_trace(filter_events(source, criterion, mode, error), &invocation->write, error);
    criterion_destroy(criterion);
    return status;
}

/* A second expression that silently replaced the first would give a wrong trace. */
static int option_once(void *member, const char *argument, struct error *error)
{
    if (*(const char **)member)
        return fail_usage(error, "it is given twice; join the expressions with `and` or `or`");
    return option_string(member, argument, error);
}

static const struct option_row rows[] = {
    {"where", "EXPR", "keep what this TDL expression holds for", option_once, offsetof(struct options, where),
     0},
    {"xml", "FILE", "take the options of Paraver's filter from FILE", option_string,
     offsetof(struct options, xml), 0},
};
static const struct option_group group = {"Filtering", rows, COUNT_OF(rows)};

const struct command filter_command = {
    .name = "filter",
    .usage = "[IN...] [-o OUT] --where EXPR",
    .summary = "keep the states, messages and readings that meet a condition",
    .details = "EXPR may name kind, container, parent, channel, value and peer, which are text, and time,\n"
               "duration, size, tag and number: 'duration > 10us and value != \"MPI_Test\"'.\n"
               "An exit goes with its entry, and a receive with its send.\n",
    .flags = COMMAND_READS | COMMAND_JOINS | COMMAND_WRITES,
    .groups = (const struct option_use[]){{&group, 0}, {NULL}},
    .options_size = sizeof(struct options),
    .run = filter,
};
