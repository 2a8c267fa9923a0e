/* The roofs that a trace states for its kernels, as a profiler's report does. */
#ifndef CARM_ROOFS_STATED_H
#define CARM_ROOFS_STATED_H

#include "carm/roofs/roofs.h"
#include "model/batch.h"
#include "model/definitions.h"

/* They follow the device's clock from kernel to kernel. Zeroed, it has seen none. */
struct stated_roofs {
    double lowest[QUANTITY_COUNT], highest[QUANTITY_COUNT]; /* per second */
    char model[80];
};

/* The definitions are final. */
void stated_roofs_observe(struct stated_roofs *stated, const struct definitions *definitions,
                          const struct batch *batch);
/* Adds a roof for each arithmetic, from the highest figures, if a bandwidth is stated too. */
MUST_CHECK int stated_roofs_put(const struct stated_roofs *stated, struct roofs *roofs, struct report *report,
                                struct error *error);

/* Adds those of the trace at `path`. Gives 1, 0 if it states none, or -1. */
MUST_CHECK int roof_trace_read(struct roofs *roofs, const char *path, struct run *run, struct error *error);

#endif
