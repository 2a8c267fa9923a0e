/* Which columns of a sample say when, where and what. */
#ifndef TDL_GUESS_ROLES_H
#define TDL_GUESS_ROLES_H

#include "tdl/guess/sample.h"

enum column_role {
    COLUMN_START,
    COLUMN_END,
    COLUMN_DURATION,
    COLUMN_EDGE,
    COLUMN_PLACE,
    COLUMN_LABEL,
    COLUMN_PARENT, /* the process, where the place is a thread of it */
    COLUMN_ROLE_COUNT
};

struct roles {
    const struct sampled_column *columns[COLUMN_ROLE_COUNT]; /* NULL where none was found */
    bool is_start_named;                                     /* by its header */
    struct text entering; /* the word for a beginning, in the column of edges */
};

/* By their headers, and otherwise by their contents. Without a start there is no trace. */
void roles_find(const struct sample *sample, struct roles *roles);
bool has_role(const struct roles *roles, const struct sampled_column *column);
/* The unit that a header names, as in "start (ms)", or NULL. */
const char *column_unit(const struct sampled_column *column);

#endif
