/* Every burst as a line of CSV, at full precision. */
#ifndef CARM_EXPORT_BURST_TABLE_H
#define CARM_EXPORT_BURST_TABLE_H

#include "carm/bursts/analysis.h"
#include "io/output.h"

/* `roof` may be NULL. The mask hides nothing here, and only fills the column `masked`. */
MUST_CHECK int write_burst_table(const struct analysis *analysis, const struct roof *roof, bool mask,
                                 struct output *output, struct error *error);

#endif
