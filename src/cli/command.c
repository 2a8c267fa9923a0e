#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/messages.h"
#include "cli/shared_options.h"
#include "cli/watch.h"
#include "io/output.h"
#include "io/path.h"

enum { GROUP_LIMIT = 16, SHARED_GROUPS = 5 };

/* Everything that one command's run owns. */
struct frame {
    const struct command *command;
    struct invocation invocation;
    struct reading_options reading;
    struct run run;
    bool help;
    char *output_folder;
    struct option_binding bindings[GROUP_LIMIT + SHARED_GROUPS];
    size_t binding_count;
};

static const struct option_row help_rows[] = {{"help", NULL, "print this help", option_flag, 0, 'h'}};
static const struct option_group help_group = {"Help", help_rows, COUNT_OF(help_rows)};

static void bind_group(struct frame *frame, const struct option_group *group, void *target)
{
    frame->bindings[frame->binding_count++] = (struct option_binding){group, target};
}

static int take_operands(struct frame *frame, char **operands, struct error *error)
{
    const struct command *command = frame->command;
    size_t count = 0;
    while (operands[count])
        count++;
    frame->invocation.operands = operands;
    frame->invocation.operand_count = count;
    if (count < command->min_operands)
        return fail_usage(error, "%s needs more arguments: %s", command->name, command->usage);
    if (count <= command->max_operands || command->flags & COMMAND_JOINS)
        return 0;
    return fail_usage(error, "unexpected argument `%s`%s", operands[command->max_operands],
                      command->flags & COMMAND_WRITES ? "; name the output with -o" : "");
}

/* A cluster's /tmp is small, whereas the output's folder must have room for the trace. */
static int spill_beside_output(struct frame *frame, struct error *error)
{
    const char *path = frame->invocation.write.path;
    if (frame->invocation.tmpdir_given || output_is_direct(path))
        return 0;
    frame->run.tmpdir = frame->output_folder = path_folder(path);
    return frame->output_folder ? 0 : fail_memory(error);
}

static int check_options(struct frame *frame, struct error *error)
{
    if (frame->reading.read.format && frame->reading.read.description)
        return fail_usage(error, "give either --from or --tdl, not both");
    frame->invocation.read = frame->reading.read;
    if (frame->command->flags & COMMAND_JOINS &&
        invocation_join_inputs(&frame->invocation, frame->command, error))
        return -1;
    if (!(frame->command->flags & COMMAND_WRITES))
        return 0;
    return write_check(&frame->invocation.write, error) ? -1 : spill_beside_output(frame, error);
}

static int run_command(struct frame *frame, struct error *error)
{
    struct run *run = &frame->run;
    run->report = report_create();
    run->workers = workers_create(run->threads);
    if (!run->report || !run->workers)
        return fail_memory(error);
    if (frame->command->run(&frame->invocation, error) || run_check_strict(run, error))
        return -1;
    if (fflush(stdout) == 0 && !(frame->command->flags & COMMAND_OWNS_REPORT))
        messages_print_report(run->report);
    return 0;
}

/* Not among the lines of a trace, nor over a pager or the progress of the next command in a pipe. */
static bool progress_fits(const struct frame *frame)
{
    struct stat status;
    if (!output_is_direct(frame->invocation.write.path))
        return true;
    if (isatty(STDOUT_FILENO))
        return !(frame->command->flags & (COMMAND_WRITES | COMMAND_STREAMS));
    return fstat(STDOUT_FILENO, &status) == 0 && !S_ISFIFO(status.st_mode);
}

static int invoke(struct frame *frame, const char *full_name, char **arguments, struct error *error)
{
    const char *default_tmpdir = frame->run.tmpdir;
    const struct command *command = frame->command;
    char *options = frame->invocation.options = calloc(1, command->options_size + 1);
    if (!options)
        return fail_memory(error);
    if (command->defaults)
        memcpy(options, command->defaults, command->options_size);
    for (size_t i = 0; command->groups && command->groups[i].group && i < GROUP_LIMIT; i++)
        bind_group(frame, command->groups[i].group, options + command->groups[i].offset);
    if (command->flags & COMMAND_WRITES)
        bind_group(frame, &writing_group, &frame->invocation.write);
    if (command->flags & COMMAND_READS) {
        bind_group(frame, &reading_group, &frame->reading);
        bind_group(frame, &running_group, &frame->run);
    }
    bind_group(frame, &messages_group, frame);
    bind_group(frame, &help_group, &frame->help);
    if (options_parse(arguments, frame->bindings, frame->binding_count, error))
        return -1;
    if (frame->help) {
        printf("usage: %s %s\n\n%s: %s\n", full_name, command->usage ? command->usage : "", full_name,
               command->summary);
        if (command->details)
            printf("\n%s", command->details);
        if (command->flags & COMMAND_JOINS)
            printf("Several files of one run, such as one for each rank, are read as one trace.\n");
        for (size_t i = 0; i < frame->binding_count; i++)
            options_print_help(frame->bindings[i].group);
        return 0;
    }
    frame->invocation.tmpdir_given = frame->run.tmpdir != default_tmpdir;
    if (take_operands(frame, arguments, error) || check_options(frame, error) ||
        watch_start(&frame->run, progress_fits(frame), error))
        return -1;
    int result = run_command(frame, error);
    watch_stop();
    return result;
}

int command_invoke(const struct command *command, const char *full_name, char **arguments,
                   struct error *error)
{
    struct frame frame = {.command = command};
    run_init(&frame.run);
    frame.run.threads = default_threads();
    frame.invocation.run = &frame.run;

    int result = invoke(&frame, full_name, arguments, error);

    workers_destroy(frame.run.workers);
    report_destroy(frame.run.report);
    free(frame.invocation.options);
    free(frame.output_folder);
    return result;
}
