/* The analysis in a few lines, for a terminal. */
#ifndef CARM_EXPORT_SUMMARY_H
#define CARM_EXPORT_SUMMARY_H

#include "carm/bursts/analysis.h"

/* Appends it to `out`. `roof` may be NULL. Safe beside other walks. */
MUST_CHECK int summarise(const struct analysis *analysis, const struct roof *roof, bool mask,
                         struct buffer *out, struct error *error);

#endif
