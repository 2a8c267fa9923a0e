/* Makes stacks sound and gauges levels. Both calls order their input if need be.
 *
 * What comes out has no set, reset or interval: every state is a push and later a pop that names
 * it, at the latest when its container or the trace ends. An interval's counts become a sample
 * just before its pop, with a sample of zeros (EVENT_CONTINUES) before its push unless the container
 * has just been read. A gauge has one level an instant. A container has at most one create, before its
 * other events, and one destroy, after which only links and the rest of that instant come.
 * A region that ends beneath others leaves them and enters them again. Where that would outweigh the trace
 * itself, they are entered in such an order that the next to end is on top.
 * The pops that close the trace come last, even after a later container's events of that instant. */
#ifndef STAGES_NEST_H
#define STAGES_NEST_H

#include "model/source.h"

struct source *nest_events(struct source *input, struct error *error);

/* The kinds of a channel's events that need no nesting, a bit each. That of samples stands for its fields. */
typedef unsigned exempt_kinds(const struct channel *channel, const void *context);

/* The same, but exempt events pass as they are. */
struct source *nest_events_except(struct source *input, exempt_kinds *exempt, const void *context,
                                  struct error *error);

#endif
