/* Takes small texts apart, piece by piece. */
#ifndef BASE_SPLIT_H
#define BASE_SPLIT_H

#include "base/text.h"

/* What comes before the first `separator`, or else everything. `rest` moves past both. */
struct text text_take_until(struct text *rest, char separator);
/* The next run of bytes that are not white space; empty at the end. */
struct text text_take_word(struct text *rest);
/* Without UTF-8's byte-order mark. */
struct text text_without_mark(struct text text);

#endif
