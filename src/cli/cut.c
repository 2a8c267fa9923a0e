#include "cli/command.h"
#include "cli/span_options.h"
#include "formats/paraver/trimming.h"
#include "stages/order.h"

struct options {
    struct bound begin, end, after, until;
    bool keeps_origin, is_sorted;
    const char *tasks, *xml;
};

static int option_exit(void *member, const char *argument, struct error *error)
{
    if (bound_parse_exit(text_of(argument), member))
        return 0;
    return fail_usage(error, "`%s` is not REGION, nor REGION#N with N from 1 up", argument);
}

static int choose_bound(struct bound time, struct bound region, struct bound *bound)
{
    if (time.kind || region.kind)
        *bound = time.kind ? time : region;
    return time.kind && region.kind ? -1 : 0;
}

static int choose_tasks(const char *list, struct task_list *tasks, struct error *error)
{
    tasks->count = 0;
    if (task_list_parse(tasks, text_of(list), error)) {
        error->kind = ERROR_USAGE;
        return fail_at(error, "--tasks");
    }
    for (size_t i = 0; i < tasks->count; i++) {
        if (tasks->ranges[i].low < 1)
            return fail_usage(error, "--tasks: tasks count from 1, as in Paraver, so rank 0 is task 1");
    }
    return 0;
}

static int gather_options(const struct invocation *invocation, struct cut_options *cut,
                          struct task_list *tasks, struct error *error)
{
    const struct options *options = invocation->options;
    if (options->xml && trimming_read_cutter(options->xml, cut, tasks, invocation->run, error))
        return -1;
    if (choose_bound(options->begin, options->after, &cut->begin))
        return fail_usage(error, "give either --begin or --after, not both");
    if (choose_bound(options->end, options->until, &cut->end))
        return fail_usage(error, "give either --end or --until, not both");
    if (options->tasks && choose_tasks(options->tasks, tasks, error))
        return -1;
    if (!cut->begin.kind && !cut->end.kind && !options->tasks && !options->xml)
        return fail_usage(error, "say what to keep with --begin, --end, --after, --until, --tasks or --xml");
    cut->keeps_origin |= options->keeps_origin;
    cut->is_sorted = options->is_sorted;
    cut->is_eager = tasks->count == 0 && invocation_is_live(invocation);
    return check_span(cut, error);
}

static int cut(struct invocation *invocation, struct error *error)
{
    struct cut_options options = {0};
    struct task_list tasks = {0};
    int status = gather_options(invocation, &options, &tasks, error);
    if (status == 0) {
        struct source *source = invocation_read(invocation, invocation->operands[0], error);
        source =
            tasks.count ? cut_tasks(source, &options, &tasks, error) : cut_events(source, &options, error);
        /* The other writers sort for themselves. */
        if (cut_is_by_exits(&options) && write_passes_events_on(&invocation->write))
            source = order_events(source, error);
        status = write_trace(source, &invocation->write, error);
    }
    task_list_release(&tasks);
    return status;
}

static const struct option_row rows[] = {
    {"begin", "TIME", "keep what happens from here on: 2s, 150ms, 25%", option_bound,
     offsetof(struct options, begin), 0},
    {"end", "TIME", "keep what happens before this", option_bound, offsetof(struct options, end), 0},
    {"after", "REGION[#N]", "begin at each thread's Nth exit of a region", option_exit,
     offsetof(struct options, after), 0},
    {"until", "REGION[#N]", "end with each thread's Nth exit of a region", option_exit,
     offsetof(struct options, until), 0},
    {"tasks", "LIST", "keep these tasks, counted from 1: 1-4,7", option_string,
     offsetof(struct options, tasks), 0},
    {"keep-origin", NULL, "go on counting time from the start of the whole trace", option_flag,
     offsetof(struct options, keeps_origin), 0},
    {"sorted", NULL, "the trace is in order of time: stop reading at the end", option_flag,
     offsetof(struct options, is_sorted), 0},
    {"xml", "FILE", "take the options of Paraver's cutter from FILE", option_string,
     offsetof(struct options, xml), 0},
};
static const struct option_group group = {"Cutting", rows, COUNT_OF(rows)};

const struct command cut_command = {
    .name = "cut",
    .usage = "[IN...] [-o OUT] [--begin TIME | --after REGION] [--end TIME | --until REGION]",
    .summary = "keep one span of time",
    .details = "Times count from the trace's origin, as in Paraver. States that cross an edge are clipped,\n"
               "and counts are shared in proportion to time, so adjacent cuts add up to the whole.\n"
               "`travert info` suggests --after and --until for two typical iterations.\n"
               "Of a stored .tvs only the span is read; --sorted spares the rest of a sorted .prv.\n",
    .flags = COMMAND_READS | COMMAND_JOINS | COMMAND_WRITES,
    .groups = (const struct option_use[]){{&group, 0}, {NULL}},
    .options_size = sizeof(struct options),
    .run = cut,
};
