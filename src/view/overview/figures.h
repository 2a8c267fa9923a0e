/* Adds up all threads over a span: useful time, states, regions and messages. */
#ifndef VIEW_OVERVIEW_FIGURES_H
#define VIEW_OVERVIEW_FIGURES_H

#include "view/overview/overview.h"

/* What web/overview/data.js calls Sums, with the regions' spread over threads. */
MUST_CHECK int append_figures(struct buffer *out, const struct overview *overview, int64_t begin, int64_t end,
                              struct error *error);
/* An array of Sums for `count` equal parts of the trace, which can be added up and so have no spread.
 * Gives 1 and stops short once `out` is longer than `limit`; otherwise 0 or -1. */
MUST_CHECK int append_slices(struct buffer *out, const struct overview *overview, uint32_t count,
                             size_t limit, struct error *error);

#endif
