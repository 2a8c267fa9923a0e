/* The operators of the language on numbers and times. Results are exact, or else refused. */
#ifndef TDL_VALUES_ARITHMETIC_H
#define TDL_VALUES_ARITHMETIC_H

#include "tdl/values/clock.h"

enum operation {
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_QUOTIENT,
    OPERATION_REMAINDER,
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_XOR,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    OPERATION_COUNT,
};

/* How two values relate. A comparison is the set of relations for which it holds. */
enum relation {
    RELATION_LESS = 1,
    RELATION_EQUAL = 2,
    RELATION_GREATER = 4,
    RELATION_SAME = 8,       /* equal, and of a kind that has no order */
    RELATION_UNRELATED = 16, /* different, with no order between them */
    RELATION_ANY = 31,
};

extern const char *const operation_symbols[OPERATION_COUNT];

MUST_CHECK int arithmetic_apply(enum operation operation, const struct cell *a, const struct cell *b,
                                const struct clock *clock, struct cell *result, struct error *error);
enum relation arithmetic_relate(const struct cell *a, const struct cell *b, const struct clock *clock);

#endif
