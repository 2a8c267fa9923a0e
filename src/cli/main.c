#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/command.h"
#include "cli/messages.h"

enum { EXIT_USAGE = 2, NAME_ROOM = 64 };

static const struct command program = {
    .name = "travert",
    .summary = "convert execution traces, and put their bursts on the cache-aware roofline",
    .details = "Commands read any format, from a path or standard input, and can be joined by pipes:\n"
               "  travert convert run.otf2 -o run.prv\n"
               "  travert cut run.paje --begin 2s --end 3s | travert convert -o part.prv\n",
    .subcommands = commands,
};

static void print_commands(const struct command *parent, const char *full_name)
{
    printf("usage: %s COMMAND [ARGUMENT...]\n\n%s: %s\n\nCommands:\n", full_name, full_name, parent->summary);
    for (const struct command *const *command = parent->subcommands; *command; command++)
        printf("  %-10s%s\n", (*command)->name, (*command)->summary);
    if (parent->details)
        printf("\n%s", parent->details);
    printf("\n`%s COMMAND --help` lists a command's options.\n", full_name);
}

static const struct command *find_command(const struct command *parent, const char *name)
{
    for (const struct command *const *command = parent->subcommands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

/* Adds to `full_name` the words that it recognises. */
static int dispatch(char **arguments, char *full_name, struct error *error)
{
    const struct command *command = &program;
    while (command->subcommands) {
        const char *word = *arguments;
        if (command->run && (!word || !find_command(command, word)))
            break;
        arguments++;
        if (!word)
            return fail_usage(error, "a command is needed");
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_commands(command, full_name);
            return 0;
        }
        command = find_command(command, word);
        if (!command)
            return fail_usage(error, "unknown %s `%s`", word[0] == '-' ? "option" : "command", word);
        size_t length = strlen(full_name);
        snprintf(full_name + length, NAME_ROOM - length, " %s", command->name);
    }
    return command_invoke(command, full_name, arguments, error);
}

/* `help COMMAND` becomes `COMMAND --help`. */
static void move_help_last(char **arguments)
{
    static char option[] = "--help";
    for (; arguments[1]; arguments++)
        arguments[0] = arguments[1];
    arguments[0] = option;
}

static int run_program(char **arguments, char *full_name, struct error *error)
{
    /* Occupy closed streams, or a file would take the number of a closed stream, and get what is printed
     * there. Each is opened the wrong way round, so that using it still fails. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return fail_errno(error, "/dev/null: cannot open");
    if (arguments[0] && strcmp(arguments[0], "help") == 0)
        move_help_last(arguments);
    if (arguments[0] && strcmp(arguments[0], "--version") == 0)
        puts(PACKAGE_STRING);
    else if (dispatch(arguments, full_name, error))
        return -1;
    return fflush(stdout) || ferror(stdout) ? fail_errno(error, "standard output: cannot write") : 0;
}

/* Some batch systems limit address space, of which glibc would reserve 64 MB for each thread. */
static void spare_address_space(void)
{
#ifdef __GLIBC__
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
}

int main(int argc, char **argv)
{
    /* Both become failed writes, which remove unfinished output. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    spare_address_space();

    char full_name[NAME_ROOM] = "travert";
    struct error error = {0};
    if (run_program(argv + (argc > 0), full_name, &error) == 0)
        return EXIT_SUCCESS;
    if (error.kind == ERROR_CLOSED_PIPE) {
        /* As any filter does, but only after cleaning up. */
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
        return EXIT_FAILURE;
    }
    messages_print_error(&error);
    if (error.kind != ERROR_USAGE)
        return EXIT_FAILURE;
    fprintf(stderr, "Try `%s --help`.\n", full_name);
    return EXIT_USAGE;
}
