/* Shows events to a function, on their way elsewhere or as their last stop. */
#ifndef STAGES_OBSERVE_H
#define STAGES_OBSERVE_H

#include "model/source.h"

/* Gives 0 or -1. */
typedef int observer(void *context, const struct batch *batch, struct error *error);

/* Passes events on unchanged. `context` is borrowed. */
struct source *observe_events(struct source *input, observer *observe, void *context, struct error *error);

/* Pulls until the end. It borrows `source`, and fails without touching `error` if that is NULL. */
MUST_CHECK int consume_events(struct source *source, observer *observe, void *context, struct error *error);

#endif
