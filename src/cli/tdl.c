#include <stdio.h>

#include "base/escape.h"
#include "base/table.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "formats/choose.h"
#include "io/path.h"
#include "tdl/examples.h"
#include "tdl/guess/guess.h"
#include "tdl/syntax/catalogue.h"
#include "tdl/syntax/description.h"

static void add_entry(struct table *table, const struct catalogue_entry *entry)
{
    struct error error;
    struct description *description = description_load(entry->path, entry->shipped, &error);
    if (!description || description->name) {
        table_text(table, description ? description->name : entry->name);
        table_text(table, entry->shipped ? "built in" : entry->path);
        table_text(table, description ? description->title : "has errors; see `travert tdl check`");
    }
    if (description && description->name) {
        for (const struct declaration *dialect = description->declarations; dialect;
             dialect = dialect->next) {
            if (dialect->kind != DECLARATION_DIALECT)
                continue;
            table_printf(table, "%s:%s", description->name, dialect->name);
            table_text(table, "");
            table_printf(table, "a dialect of %s", description->name);
        }
    }
    description_destroy(description);
}

static int list(struct invocation *invocation, struct error *error)
{
    (void)invocation;
    static const struct table_column columns[] = {{"NAME", false}, {"FROM", false}, {"FORMAT", false}};
    struct arena arena = {0};
    struct catalogue_entry *entry = NULL;
    struct table table;
    struct buffer out = {0};
    int status = catalogue_list(&arena, &entry, error);
    table_init(&table, TABLE_ALIGNED, columns, COUNT_OF(columns));
    for (; status == 0 && entry; entry = entry->next)
        if (catalogue_holds_format(entry))
            add_entry(&table, entry);
    if (status == 0)
        table_render(&table, &out);
    table_release(&table);
    arena_release(&arena);
    return status ? -1 : results_print(&out, error);
}

static bool names_file(const char *operand)
{
    return strchr(operand, '/') || text_ends_with(text_of(operand), text_of(".tdl")) ||
           path_is_standard(operand) || path_is_file(operand);
}

static struct description *load(const char *operand, bool is_file, struct error *error)
{
    struct choice choice = {0};
    bool names_dialect = false;
    if (is_file)
        return description_load(operand, false, error);
    if (choose_by_name(operand, &choice, &names_dialect, error) == 0)
        return choice.description;
    description_destroy(choice.description);
    return NULL;
}

static int show(struct invocation *invocation, struct error *error)
{
    const char *operand = invocation->operands[0];
    struct description *description = load(operand, strpbrk(operand, "/.") != NULL, error);
    struct buffer out = {0};
    if (!description)
        return -1;
    description_expand(description, &out);
    description_destroy(description);
    return results_print(&out, error);
}

static int check(struct invocation *invocation, struct error *error)
{
    struct buffer out = {0};
    for (char **operand = invocation->operands; *operand; operand++) {
        struct description *description = load(*operand, names_file(*operand), error);
        size_t examples = 0;
        int status = description ? examples_check(description, record_libraries, invocation->run->report,
                                                  &examples, error)
                                 : -1;
        description_destroy(description);
        if (status)
            return -1;
        escape_terminal(&out, text_of(*operand));
        buffer_printf(&out, ": no errors; %zu example%s\n", examples, examples == 1 ? " holds" : "s hold");
        if (results_print(&out, error))
            return -1;
    }
    return 0;
}

static int print_explanation(struct source *source, struct buffer *explanation, struct error *error)
{
    struct batch batch = {0};
    int status = source ? 1 : -1;
    while (status > 0) {
        status = source_next(source, &batch, error);
        if (explanation->failed)
            status = fail_memory(error);
        else if (fwrite(buffer_text(explanation).bytes, 1, explanation->length, stdout) !=
                     explanation->length ||
                 fflush(stdout))
            status = fail_errno(error, "standard output");
        explanation->length = 0;
    }
    batch_release(&batch);
    source_destroy(source);
    return status;
}

static int explain(struct invocation *invocation, struct error *error)
{
    const char *operand = invocation->operands[0];
    struct buffer explanation = {0};
    invocation->read.description = names_file(operand) ? operand : NULL;
    invocation->read.format = names_file(operand) ? NULL : operand;
    invocation->read.explanation = &explanation;
    invocation->run->keep_going = true;
    int status =
        print_explanation(invocation_read(invocation, invocation->operands[1], error), &explanation, error);
    buffer_release(&explanation);
    return status;
}

static int guess(struct invocation *invocation, struct error *error)
{
    struct input *input = input_open(invocation->operands[0], invocation->run, error);
    struct buffer out = {0};
    int status =
        input ? guess_description(input, invocation->operand_count > 1 ? invocation->operands[1] : NULL,
                                  invocation->run, &out, error)
              : -1;
    input_close(input);
    if (status == 0)
        return results_print(&out, error);
    buffer_release(&out);
    return -1;
}

static const struct command list_command = {
    .name = "list",
    .usage = "",
    .summary = "list the descriptions and their dialects",
    .run = list,
};

static const struct command show_command = {
    .name = "show",
    .usage = "NAME",
    .summary = "print a description, with its includes in place",
    .min_operands = 1,
    .max_operands = 1,
    .run = show,
};

static const struct command check_description_command = {
    .name = "check",
    .usage = "FILE...",
    .summary = "compile descriptions and run their examples",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = check,
};

static const struct command explain_command = {
    .name = "explain",
    .usage = "FILE [IN...]",
    .summary = "show each record's fields and events, or why a line fits none",
    .details = "FILE is a description, or the name of one.\n",
    .min_operands = 1,
    .flags = COMMAND_READS | COMMAND_JOINS | COMMAND_STREAMS,
    .run = explain,
};

static const struct command guess_command = {
    .name = "guess",
    .usage = "[IN [RECORDS]]",
    .summary = "draft a description of a table, or of JSON records",
    .max_operands = 2,
    .run = guess,
};

const struct command tdl_command = {
    .name = "tdl",
    .usage = "COMMAND ...",
    .summary = "list, show, check, try out and draft descriptions of formats",
    .subcommands = (const struct command *const[]){&list_command, &show_command, &check_description_command,
                                                   &explain_command, &guess_command, NULL},
};
