#include "cli/command.h"
#include "formats/paraver/trimming.h"

struct options {
    struct bound begin, end;
    bool keeps_origin;
    const char *xml;
};

static int option_bound(void *member, const char *argument, struct error *error)
{
    if (bound_parse(text_of(argument), member))
        return 0;
    return fail_usage(error, "`%s` is no time from 0 up with a unit (2s, 1.5ms, 10us, 7ns), nor 0%% to 100%%",
                      argument);
}

static int gather_options(const struct invocation *invocation, struct cut_options *cut,
                          struct criterion **tasks, struct error *error)
{
    const struct options *options = invocation->options;
    if (!options->begin.kind && !options->end.kind && !options->xml)
        return fail_usage(error, "say what to keep with --begin, --end or --xml");
    if (options->xml && trimming_read_cutter(options->xml, cut, tasks, invocation->run, error))
        return -1;
    cut->begin = options->begin.kind ? options->begin : cut->begin;
    cut->end = options->end.kind ? options->end : cut->end;
    cut->keeps_origin |= options->keeps_origin;
    cut->is_eager = invocation_is_live(invocation);
    if (cut->end.kind && cut->end.amount <= (cut->begin.kind == cut->end.kind ? cut->begin.amount : 0))
        return fail_usage(error, "the cut's end must come after its beginning");
    return 0;
}

static int cut(struct invocation *invocation, struct error *error)
{
    struct cut_options options = {0};
    struct criterion *tasks = NULL;
    int status = gather_options(invocation, &options, &tasks, error);
    if (status == 0) {
        struct source *source = invocation_read(invocation, invocation->operands[0], error);
        source = cut_events(source, &options, error);
        if (tasks)
            source = filter_events(source, tasks, FILTER_EAGER, error);
        status = write_trace(source, &invocation->write, error);
    }
    criterion_destroy(tasks);
    return status;
}

static const struct option_row rows[] = {
    {"begin", "TIME", "keep what happens from here on: 2s, 150ms, 25%", option_bound,
     offsetof(struct options, begin), 0},
    {"end", "TIME", "keep what happens before this", option_bound, offsetof(struct options, end), 0},
    {"keep-origin", NULL, "go on counting time from the start of the whole trace", option_flag,
     offsetof(struct options, keeps_origin), 0},
    {"xml", "FILE", "take the options of Paraver's cutter from FILE", option_string,
     offsetof(struct options, xml), 0},
};
static const struct option_group group = {"Cutting", rows, COUNT_OF(rows)};

const struct command cut_command = {
    .name = "cut",
    .usage = "[IN...] [-o OUT] --begin TIME --end TIME",
    .summary = "keep one span of time",
    .details = "Times count from the trace's origin, as in Paraver. States that cross an edge are clipped,\n"
               "and counts are shared in proportion to time, so adjacent cuts add up to the whole.\n",
    .flags = COMMAND_READS | COMMAND_JOINS | COMMAND_WRITES,
    .groups = (const struct option_use[]){{&group, 0}, {NULL}},
    .options_size = sizeof(struct options),
    .run = cut,
};
