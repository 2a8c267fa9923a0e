/* What a command declares, and what it is given. Each has a file, and a line in commands.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/options.h"
#include "formats/read.h"
#include "formats/write.h"

enum command_flag {
    COMMAND_READS = 1,       /* takes the options of reading, resources and policy */
    COMMAND_WRITES = 2,      /* takes -o, --to and their like, checked before it runs */
    COMMAND_OWNS_REPORT = 4, /* prints the report's findings itself */
    COMMAND_STREAMS = 8,     /* prints as it reads, which leaves no room for a progress line */
    COMMAND_JOINS = 16,      /* the operands after `min_operands` are the files of one trace */
};

struct invocation {
    char **operands; /* followed by NULL, so an absent IN reads as standard input */
    size_t operand_count;
    void *options; /* the command's own struct */
    struct read_options read;
    struct write_options write;
    struct run *run;
    bool tmpdir_given; /* if not, a command may point run->tmpdir at the folder of its output */
};

struct command {
    const char *name;
    const char *usage;   /* what follows the name: "[IN] [-o OUT]" */
    const char *summary; /* a phrase in lower case */
    const char *details; /* more lines for --help, each with its newline, or NULL */
    size_t min_operands, max_operands;
    unsigned flags;

    const struct option_use *groups; /* its own, or NULL */
    size_t options_size;
    const void *defaults; /* NULL for zeros */

    /* Gives 0 or -1. The caller prints the error or the report, flushes and checks stdout, and
     * applies --strict. */
    int (*run)(struct invocation *invocation, struct error *error);
    /* Ends with NULL. `run`, if there is one too, takes whatever does not start with their names. */
    const struct command *const *subcommands;
};

/* Ends with NULL. */
extern const struct command *const commands[];

/* Parses the command's `arguments`, which end with NULL, and runs it or prints its help. */
MUST_CHECK int command_invoke(const struct command *command, const char *full_name, char **arguments,
                              struct error *error);

/* For a command that joins its inputs: makes those after the first a part of the options of reading. */
MUST_CHECK int invocation_join_inputs(struct invocation *invocation, const struct command *command,
                                      struct error *error);
/* Reads one operand with the invocation's options. NULL is standard input, unless that is a terminal. */
struct source *invocation_read(struct invocation *invocation, const char *path, struct error *error);
/* Whether the trace comes from a pipe and goes on into one, in a format that needs no order. */
bool invocation_is_live(const struct invocation *invocation);

#endif
