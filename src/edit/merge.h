/* Joins any number of traces into one, in order, as travert-merge(1) describes. Inputs are read one
 * after another into a spool, so that only one is open at a time. */
#ifndef EDIT_MERGE_H
#define EDIT_MERGE_H

#include "model/source.h"

enum alignment {
    ALIGN_AUTOMATIC, /* as ALIGN_NONE, unless one clock counts from 1970 and another does not */
    ALIGN_NONE,
    ALIGN_ORIGIN, /* by the date at which each clock reads 0 */
    ALIGN_START,
};

struct merge;

struct merge *merge_create(struct run *run, enum alignment alignment, struct error *error);
void merge_destroy(struct merge *merge);

/* Reads and destroys `input`; fails without touching `error` if it is NULL. Times stay on the first
 * input's clock, and `offset` is added after the alignment. */
MUST_CHECK int merge_add(struct merge *merge, struct source *input, const char *name, int64_t offset,
                         struct error *error);

/* Owns `merge`, which has an input at least, even if it fails. */
struct source *merge_finish(struct merge *merge, struct error *error);

#endif
