/* Drafts a description from the first rows of a delimited file, of JSON records or of a table. */
#ifndef TDL_GUESS_GUESS_H
#define TDL_GUESS_GUESS_H

#include "base/buffer.h"
#include "io/input.h"

/* `place` is the path or the table of the records, or NULL for the likeliest. */
MUST_CHECK int guess_description(struct input *input, const char *place, const struct run *run,
                                 struct buffer *out, struct error *error);

#endif
