#include "analysis/stats.h"

#include "cli/command.h"
#include "cli/messages.h"

static int stats(struct invocation *invocation, struct error *error)
{
    struct buffer text = {0};
    struct source *source = invocation_read(invocation, invocation->operands[0], error);
    if (tabulate_trace(source, invocation->options, &text, error) ||
        run_check_strict(invocation->run, error)) {
        buffer_release(&text);
        return -1;
    }
    return results_print(&text, error);
}

static const struct option_row rows[] = {
    {"csv", NULL, "print one CSV table, with times in nanoseconds", option_flag,
     offsetof(struct stats_options, csv), 0},
    {"per-container", NULL, "give each container, and each pair that exchanges messages, its own rows",
     option_flag, offsetof(struct stats_options, per_container), 0},
};
static const struct option_group group = {"Tables", rows, COUNT_OF(rows)};

const struct command stats_command = {
    .name = "stats",
    .usage = "[IN] [--csv] [--per-container]",
    .summary = "add up time per state and region, and messages",
    .details = "Prints count, inclusive and exclusive time per state and region, the threads' time per\n"
               "activity, and the totals of messages, events and counters.\n",
    .max_operands = 1,
    .flags = COMMAND_READS,
    .groups = (const struct option_use[]){{&group, 0}, {NULL, 0}},
    .options_size = sizeof(struct stats_options),
    .run = stats,
};
