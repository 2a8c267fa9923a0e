/* Records that run again after the input's end. They spill if they are many. */
#ifndef TDL_MACHINE_DEFERRED_H
#define TDL_MACHINE_DEFERRED_H

#include "tdl/machine/machine.h"

/* Keeps the current record. */
MUST_CHECK int deferred_add(struct machine *machine);
/* Feeds the machine the oldest one. Gives 1, 0 if none is left, or -1. */
MUST_CHECK int deferred_replay(struct machine *machine, struct error *error);
void deferred_destroy(struct deferred *deferred);

#endif
