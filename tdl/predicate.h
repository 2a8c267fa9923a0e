/* A TDL expression, compiled to a test over the caller's own fields. */
#ifndef TDL_PREDICATE_H
#define TDL_PREDICATE_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

struct predicate_field {
    const char *name;
    bool is_text; /* otherwise an integer; times are nanoseconds, as literals like 10us are */
};

struct predicate_argument {
    bool missing; /* a comparison with a missing field is false */
    int64_t integer;
    struct text text;
};

struct predicate;

/* `label` names the expression in errors, which are usage errors with a caret. */
struct predicate *predicate_compile(const char *label, const char *expression,
                                    const struct predicate_field *fields, size_t count, struct error *error);
void predicate_destroy(struct predicate *predicate);

bool predicate_reads(const struct predicate *predicate, size_t field);
/* Takes an argument for each field. Gives 1, 0 or -1. */
MUST_CHECK int predicate_holds(struct predicate *predicate, const struct predicate_argument *arguments,
                               struct error *error);

#endif
