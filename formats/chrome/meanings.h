/* What the format has no word for and viewers skip: the member "travert", which chrome-travert.tdl reads. */
#ifndef FORMATS_CHROME_MEANINGS_H
#define FORMATS_CHROME_MEANINGS_H

#include "base/buffer.h"
#include "layout/rows.h"

void chrome_describe_meanings(const struct rows *rows, const struct definitions *definitions,
                              struct buffer *out);

#endif
