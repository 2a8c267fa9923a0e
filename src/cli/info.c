#include "analysis/info.h"
#include "base/escape.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "io/path.h"

static void add_option(struct buffer *words, const char *name, const char *argument)
{
    if (!argument)
        return;
    buffer_printf(words, " --%s ", name);
    escape_shell(words, text_of(argument));
}

/* A cut that reads the trace as this command does. */
static void add_reading(struct buffer *words, const struct invocation *invocation)
{
    const struct read_options *read = &invocation->read;
    buffer_append_string(words, "travert cut");
    for (char *const *path = invocation->operands; *path; path++) {
        buffer_append_string(words, **path == '-' && !path_is_standard(*path) ? " ./" : " ");
        escape_shell(words, text_of(*path));
    }
    add_option(words, "from", read->format);
    add_option(words, "tdl", read->description);
    add_option(words, "time-unit", read->time_unit);
    for (size_t i = 0; i < read->setting_count; i++)
        add_option(words, read->settings[i].option, read->settings[i].text);
    if (read->shard_count)
        buffer_printf(words, " --shard %u/%u", read->shard, read->shard_count);
    if (invocation->run->keep_going)
        buffer_append_string(words, " --keep-going");
}

static int info(struct invocation *invocation, struct error *error)
{
    const char *path = invocation->operands[0];
    struct buffer reading = {0}, text = {0};
    add_reading(&reading, invocation);
    /* The output and its companions must not replace the input or its own. */
    bool is_taken = path && text_starts_with(text_of(path_name(path)), text_of("iterations."));
    struct info_options options = {*(const bool *)invocation->options, buffer_string(&reading),
                                   is_taken ? "-o iterations-cut.prv" : "-o iterations.prv"};
    text.failed = reading.failed;
    int status = describe_trace(invocation_read(invocation, path, error), &options, &text, error);
    buffer_release(&reading);
    if (status) {
        buffer_release(&text);
        return -1;
    }
    return results_print(&text, error);
}

static const struct option_row rows[] = {
    {"all", NULL, "list every container, channel and value", option_flag, 0, 'a'},
};
static const struct option_group group = {"Listing", rows, COUNT_OF(rows)};

const struct command info_command = {
    .name = "info",
    .usage = "[IN...] [--all]",
    .summary = "say what a trace holds",
    .details = "Prints the format, the span of time, the events by kind, the containers by type and the\n"
               "channels in use. If a region marks iterations, it prints the cut for two typical ones.\n",
    .flags = COMMAND_READS | COMMAND_JOINS,
    .groups = (const struct option_use[]){{&group, 0}, {NULL, 0}},
    .options_size = sizeof(bool),
    .run = info,
};
