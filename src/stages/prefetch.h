/* Pulls from a source on the workers, ahead of its consumer. */
#ifndef STAGES_PREFETCH_H
#define STAGES_PREFETCH_H

#include "model/source.h"

/* Once the input has given a batch, the definitions must be final, as after lay_out_events, or else of no
 * more concern to it, as with order_events. */
struct source *prefetch_events(struct source *input, struct error *error);
/* The same between two light stages, where it pays only if threads would otherwise be idle. */
struct source *prefetch_if_spare(struct source *input, struct error *error);

#endif
