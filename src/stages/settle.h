/* Orders, nests and matches: what most consumers of events want. */
#ifndef STAGES_SETTLE_H
#define STAGES_SETTLE_H

#include "model/source.h"

struct source *settle_events(struct source *input, struct error *error);

#endif
