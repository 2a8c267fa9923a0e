/* Says what a trace holds, in one pass and without sorting it. */
#ifndef ANALYSIS_INFO_H
#define ANALYSIS_INFO_H

#include "base/buffer.h"
#include "model/source.h"

struct info_options {
    bool lists_all; /* names every container and value */
    /* The shell's words around the bounds of a suggested cut. Without them, none is suggested. */
    const char *before_bounds, *after_bounds;
};

/* Appends a text for people to `out`. Owns `source`, which may be NULL. */
MUST_CHECK int describe_trace(struct source *source, const struct info_options *options, struct buffer *out,
                              struct error *error);

#endif
