/* prv2dim gives all the messages that a thread has at one instant to the first MPI call that it is in then.
 * Simulators and coarse clocks put several calls at one instant, so this stage makes each call that has
 * messages the first of its instant, by the least change that does it:
 *
 * - a call of no length goes ahead of others of no length that have no message;
 * - a call that lasts has its messages after its entry;
 * - any other call, and the rest of the instant, comes 1 ns later. So does a collective after that, lest a
 *   replay put the messages at its entry, where they would seem to be its own. */
#ifndef FORMATS_PARAVER_WRITE_TIES_H
#define FORMATS_PARAVER_WRITE_TIES_H

#include "model/source.h"

/* The flags of link channels that Dimemas gets no messages from. */
enum { NO_MESSAGES = CHANNEL_ONE_SIDED | CHANNEL_LAUNCHES | CHANNEL_VERBATIM };

/* The input is in order and nested, and not matched yet. Nothing moves beyond `end`.
 * With `keeps_links`, links stay at their times and get a `call_delay`. */
struct source *break_ties(struct source *input, int64_t end, bool keeps_links, struct error *error);

#endif
