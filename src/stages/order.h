/* Puts events in order: by time, then container id, then the order in which they came. */
#ifndef STAGES_ORDER_H
#define STAGES_ORDER_H

#include "model/source.h"

/* The first pull reads the whole input, so the definitions are final from then on. */
struct source *order_events(struct source *input, struct error *error);

/* Reads the whole input before it returns, even one that is in order already. */
struct source *order_events_now(struct source *input, struct error *error);

#endif
