/* Which columns of a sample say when, where and what. */
#ifndef TDL_GUESS_ROLES_H
#define TDL_GUESS_ROLES_H

#include "tdl/guess/sample.h"

enum part { PART_START, PART_END, PART_DURATION, PART_EDGE, PART_PLACE, PART_LABEL, PART_COUNT };

struct casting {
    const struct sampled_column *parts[PART_COUNT]; /* NULL where none was found */
    struct text entering;                           /* the word for a beginning, in the column of edges */
};

/* By their headers, and otherwise by their contents. Without a start there is no trace. */
void casting_find(const struct sample *sample, struct casting *casting);
/* The unit that a header names, as in "start (ms)", or NULL. */
const char *casting_unit(const struct sampled_column *column);

#endif
