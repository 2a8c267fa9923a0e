/* Gives a trace's kernels the counters that a profiler took in another run. */
#ifndef CARM_DEVICE_JOIN_H
#define CARM_DEVICE_JOIN_H

#include "model/source.h"

/* The Nth kernel of a name in a process gets the counts and roofs of the Nth one in the trace at `path`,
 * whose kernels are held in memory. Kernels of either that find no partner are counted, and it fails if none
 * does. */
struct source *join_kernel_counters(struct source *input, const char *path, struct error *error);

#endif
