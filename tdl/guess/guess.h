/* Drafts a description from the first lines of a delimited file. */
#ifndef TDL_GUESS_GUESS_H
#define TDL_GUESS_GUESS_H

#include "base/buffer.h"
#include "io/input.h"

MUST_CHECK int guess_description(struct input *input, struct buffer *out, struct error *error);

#endif
