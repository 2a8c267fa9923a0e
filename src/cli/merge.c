#include "edit/merge.h"

#include <stdlib.h>

#include "base/number.h"
#include "cli/command.h"
#include "io/path.h"

struct options {
    enum alignment alignment;
    struct option_list offsets;
};

static int option_alignment(void *member, const char *argument, struct error *error)
{
    static const char *const names[] = {
        [ALIGN_NONE] = "none", [ALIGN_ORIGIN] = "origin", [ALIGN_START] = "start"};
    for (enum alignment alignment = ALIGN_NONE; alignment <= ALIGN_START; alignment++) {
        if (strcmp(argument, names[alignment]) == 0) {
            *(enum alignment *)member = alignment;
            return 0;
        }
    }
    return fail_usage(error, "`%s` is not origin, start or none", argument);
}

/* The index of the operand that is spelled `name` or stands at that position, or -1. */
static ptrdiff_t find_input(const struct invocation *invocation, struct text name)
{
    for (size_t i = 0; i < invocation->operand_count; i++) {
        if (text_is(name, invocation->operands[i]))
            return (ptrdiff_t)i;
    }
    uint64_t position;
    return parse_unsigned(name, &position) && position <= invocation->operand_count ? (ptrdiff_t)position - 1
                                                                                    : -1;
}

static int read_offsets(const struct invocation *invocation, int64_t *offsets, struct error *error)
{
    const struct option_list *list = &((const struct options *)invocation->options)->offsets;
    for (size_t i = 0; i < list->count; i++) {
        const char *argument = list->items[i];
        const char *equals = strrchr(argument, '=');
        int64_t offset;
        if (!equals || !parse_duration(text_of(equals + 1), &offset))
            return fail_usage(error, "--offset: `%s` is not an input and a time, as in b.prv=1.5s or 2=-10ms",
                              argument);
        struct text name = {argument, (size_t)(equals - argument)};
        ptrdiff_t input = find_input(invocation, name);
        if (input < 0)
            return fail_usage(error, "--offset: `%.*s` is neither an input nor its position from 1",
                              TEXT_ARGUMENTS(name));
        offsets[input] = offset;
    }
    return 0;
}

static struct source *read_inputs(struct invocation *invocation, const int64_t *offsets, struct error *error)
{
    const struct options *options = invocation->options;
    struct merge *merge = merge_create(invocation->run, options->alignment, error);
    if (!merge)
        return NULL;
    for (size_t i = 0; i < invocation->operand_count; i++) {
        const char *path = invocation->operands[i];
        const char *name = path_is_standard(path) ? "standard input" : path;
        if (merge_add(merge, invocation_read(invocation, path, error), name, offsets[i], error)) {
            merge_destroy(merge);
            return NULL;
        }
    }
    return merge_finish(merge, error);
}

static int merge(struct invocation *invocation, struct error *error)
{
    size_t standard_count = 0;
    for (size_t i = 0; i < invocation->operand_count; i++)
        standard_count += path_is_standard(invocation->operands[i]);
    if (standard_count > 1)
        return fail_usage(error, "standard input can be read only once");
    int64_t *offsets = calloc(invocation->operand_count, sizeof *offsets);
    if (!offsets)
        return fail_memory(error);
    int status = read_offsets(invocation, offsets, error)
                     ? -1
                     : write_trace(read_inputs(invocation, offsets, error), &invocation->write, error);
    free(offsets);
    return status;
}

static const struct option_row rows[] = {
    {"offset", "IN=TIME", "move an input, named or counted from 1, by TIME; may be repeated", option_strings,
     offsetof(struct options, offsets), 0},
    {"align", "HOW", "line the inputs up by their recorded origin, by their start, or none", option_alignment,
     offsetof(struct options, alignment), 0},
};
static const struct option_group group = {"Merging", rows, COUNT_OF(rows)};

const struct command merge_command = {
    .name = "merge",
    .usage = "IN... [-o OUT]",
    .summary = "join traces of any formats into one, by time",
    .details = "Parts of one run (shards, cuts, filters) become that run again. Other traces stand side by\n"
               "side as applications, with equal channels unified and clashing numbers replaced.\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = COMMAND_READS | COMMAND_WRITES,
    .groups = (const struct option_use[]){{&group, 0}, {NULL}},
    .options_size = sizeof(struct options),
    .run = merge,
};
