/* Options are rows in tables, which drive both the parser and --help. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <stddef.h>

#include "base/error.h"

/* Stores `argument` (NULL for a flag) in `member`. The caller puts the option's name before the
 * cause of a failure. */
typedef int option_parser(void *member, const char *argument, struct error *error);

struct option_row {
    const char *name;     /* without its dashes */
    const char *argument; /* for --help: FILE, DIR, N, ...; NULL for a flag */
    const char *help;     /* a phrase in lower case */
    option_parser *parse;
    size_t offset; /* of the member, in the group's struct */
    char letter;   /* the short form, or 0 */
};

/* Rows that fill one struct, which several commands may hold. */
struct option_group {
    const char *title; /* "Reading" */
    const struct option_row *rows;
    size_t count;
};

/* A group, and where its struct lies in a larger one. Lists of these end with a NULL group. */
struct option_use {
    const struct option_group *group;
    size_t offset;
};

/* The arguments of an option that may be repeated. */
enum { OPTION_LIST_LIMIT = 1024 };
struct option_list {
    const char *items[OPTION_LIST_LIMIT];
    size_t count;
};

option_parser option_flag;     /* bool */
option_parser option_string;   /* const char * */
option_parser option_strings;  /* struct option_list */
option_parser option_unsigned; /* unsigned */
option_parser option_duration; /* int64_t nanoseconds */

/* A group and the struct that it fills. */
struct option_binding {
    const struct option_group *group;
    void *target;
};

/* Applies the options among `arguments`, which ends with NULL, and leaves only the operands there. */
MUST_CHECK int options_parse(char **arguments, const struct option_binding *bindings, size_t count,
                             struct error *error);

#endif
