/* Within one container and instant, sorted events stand input after input. This puts those that a
 * filter separated back in their first order, and drops what every part had to repeat. */
#ifndef EDIT_MERGE_UNDO_FILTER_H
#define EDIT_MERGE_UNDO_FILTER_H

#include "model/source.h"

/* The input is in order, its definitions are final, and each input's first event in an instant is marked. */
struct source *undo_filter(struct source *input, struct error *error);

#endif
