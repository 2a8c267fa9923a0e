/* Cuts each row into bursts, from one counter reading to the next. */
#ifndef CARM_BURSTS_BURSTS_H
#define CARM_BURSTS_BURSTS_H

#include "carm/bursts/analysis.h"
#include "layout/rows.h"

/* Pulls all of `source`, whose events are nested, into the analysis, which has its rows and an
 * empty store. */
MUST_CHECK int find_bursts(struct analysis *analysis, struct source *source, const struct rows *rows,
                           const struct analysis_options *options, struct error *error);

#endif
