/* Says what a trace holds, in one pass and without sorting it. */
#ifndef ANALYSIS_INFO_H
#define ANALYSIS_INFO_H

#include "base/buffer.h"
#include "model/source.h"

/* Appends a text for people to `out`. With `lists_all`, it names every container and value.
 * Owns `source`, which may be NULL. */
MUST_CHECK int describe_trace(struct source *source, bool lists_all, struct buffer *out, struct error *error);

#endif
