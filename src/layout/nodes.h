/* Numbers the nodes and cpus that rows run on. */
#ifndef LAYOUT_NODES_H
#define LAYOUT_NODES_H

#include "layout/placement.h"
#include "layout/rows.h"

/* Each row's `node` comes as a container's id, or 0, and leaves as a node's number.
 * Fails only when memory runs out. */
MUST_CHECK int machine_lay_out(struct rows *rows, const struct definitions *definitions,
                               const struct lineage *lineages);

#endif
