/* Pairs sends with receives. Orders its input if need be.
 *
 * A send that has a receive becomes a message where it stands. The receive goes, unless it has
 * fields, for which it stays as EVENT_PAIRED. Halves without a partner stay, and are counted. */
#ifndef STAGES_MATCH_H
#define STAGES_MATCH_H

#include "model/source.h"

struct source *match_events(struct source *input, struct error *error);

/* The same, but every receive stays, which saves a pass over the events. */
struct source *match_events_keeping_receives(struct source *input, struct error *error);

#endif
