#include "base/options.h"

#include <limits.h>

#include "base/number.h"

int option_flag(void *member, const char *argument, struct error *error)
{
    (void)argument, (void)error;
    *(bool *)member = true;
    return 0;
}

int option_string(void *member, const char *argument, struct error *error)
{
    if (!*argument)
        return fail(error, "the argument is empty");
    *(const char **)member = argument;
    return 0;
}

int option_strings(void *member, const char *argument, struct error *error)
{
    struct option_list *list = member;
    if (list->count == OPTION_LIST_LIMIT)
        return fail(error, "given more than %d times", OPTION_LIST_LIMIT);
    return option_string(&list->items[list->count++], argument, error);
}

int option_unsigned(void *member, const char *argument, struct error *error)
{
    uint64_t value;
    if (!parse_unsigned(text_of(argument), &value) || value > UINT_MAX)
        return fail(error, "`%s` is not a whole number from 0 to %u", argument, UINT_MAX);
    *(unsigned *)member = (unsigned)value;
    return 0;
}

int option_duration(void *member, const char *argument, struct error *error)
{
    if (!parse_duration(text_of(argument), member))
        return fail(error, "`%s` is not a time with its unit, such as 2s, 1.5ms, 10us or 7ns", argument);
    return 0;
}

struct parser {
    char **next;
    const struct option_binding *bindings;
    size_t count;
};

/* `spelling` has its dashes. */
static bool is_spelled(const struct option_row *row, struct text spelling)
{
    if (spelling.bytes[1] != '-')
        return row->letter == spelling.bytes[1];
    return text_is((struct text){spelling.bytes + 2, spelling.length - 2}, row->name);
}

static const struct option_row *find_row(const struct parser *parser, struct text spelling, void **member)
{
    for (size_t i = 0; i < parser->count; i++) {
        const struct option_group *group = parser->bindings[i].group;
        for (const struct option_row *row = group->rows; row < group->rows + group->count; row++) {
            if (is_spelled(row, spelling)) {
                *member = (char *)parser->bindings[i].target + row->offset;
                return row;
            }
        }
    }
    return NULL;
}

/* Takes --name, --name VALUE, --name=VALUE, -n VALUE and -nVALUE. */
static int parse_option(struct parser *parser, const char *word, struct error *error)
{
    bool is_long = word[1] == '-';
    struct text spelling = {word, is_long ? strcspn(word, "=") : 2};
    const char *argument = word[spelling.length] ? word + spelling.length + is_long : NULL;
    void *member;
    const struct option_row *row = find_row(parser, spelling, &member);
    if (!row)
        return fail(error, "unknown option `%s`", word);
    if (!row->argument && argument)
        return fail(error, "--%s takes no argument", row->name);
    if (row->argument && !argument) {
        if (!*parser->next)
            return fail(error, "%s needs an argument: %s", word, row->argument);
        argument = *parser->next++;
    }
    return row->parse(member, argument, error) ? fail_at(error, "--%s", row->name) : 0;
}

int options_parse(char **arguments, const struct option_binding *bindings, size_t count, struct error *error)
{
    struct parser parser = {arguments, bindings, count};
    bool options_ended = false;
    while (*parser.next) {
        char *word = *parser.next++;
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            *arguments++ = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (parse_option(&parser, word, error)) {
            error->kind = ERROR_USAGE;
            return -1;
        }
    }
    *arguments = NULL;
    return 0;
}
