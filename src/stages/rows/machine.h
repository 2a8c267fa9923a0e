/* Numbers the nodes and cpus that rows run on. */
#ifndef STAGES_ROWS_MACHINE_H
#define STAGES_ROWS_MACHINE_H

#include "stages/rows.h"
#include "stages/rows/lineage.h"

/* Each row's `node` comes as a container's id, or 0, and leaves as a node's number.
 * Fails only when memory runs out. */
MUST_CHECK int machine_lay_out(struct rows *rows, const struct definitions *definitions,
                               const struct lineage *lineages);

#endif
