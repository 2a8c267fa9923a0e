#include "analysis/stats.h"

#include "cli/command.h"
#include "cli/messages.h"
#include "io/path.h"

static struct source *open_run(void *invocation, const char *name, struct error *error)
{
    return invocation_read(invocation, name, error);
}

static int stats(struct invocation *invocation, struct error *error)
{
    char *const *paths = invocation->operands;
    size_t count = invocation->operand_count;
    size_t piped = 0;
    for (size_t i = 0; i < count; i++)
        piped += path_is_standard(paths[i]);
    if (piped > 1)
        return fail_usage(error, "standard input can be only one of the runs");

    struct buffer text = {0};
    int status =
        count > 1 ? compare_traces(paths, count, open_run, invocation, invocation->options, &text, error)
                  : tabulate_trace(open_run(invocation, paths[0], error), invocation->options, &text, error);
    if (status || run_check_strict(invocation->run, error)) {
        buffer_release(&text);
        return -1;
    }
    return results_print(&text, error);
}

static const struct option_row rows[] = {
    {"all", NULL, "leave nothing out, and add the full tables", option_flag,
     offsetof(struct stats_options, all), 0},
    {"csv", NULL, "print one CSV table, with times in nanoseconds", option_flag,
     offsetof(struct stats_options, csv), 0},
    {"per-container", NULL, "give each container, and each pair that exchanges messages, its own rows",
     option_flag, offsetof(struct stats_options, per_container), 0},
};
static const struct option_group group = {"Tables", rows, COUNT_OF(rows)};

const struct command stats_command = {
    .name = "stats",
    .usage = "[IN...] [--all] [--csv] [--per-container]",
    .summary = "say how efficient a run is, where its time goes, and who waits",
    .details =
        "Prints one screen: the efficiencies, the top regions with their spread over threads and their\n"
        "counters, the time lost waiting and who causes it, messages and gauges. Several traces are\n"
        "several runs, and are printed side by side.\n",
    .max_operands = SIZE_MAX,
    .flags = COMMAND_READS,
    .groups = (const struct option_use[]){{&group, 0}, {NULL, 0}},
    .options_size = sizeof(struct stats_options),
    .run = stats,
};
