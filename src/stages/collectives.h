/* Collectives as whole events, and as the separate arguments that some formats have instead. */
#ifndef STAGES_COLLECTIVES_H
#define STAGES_COLLECTIVES_H

#include "model/source.h"

/* Makes one collective of the arguments that a container gives at one instant, with the operation of its
 * latest MPI call. Every collective then gets its instance, and its root if any member knows that.
 * The input is in order and nested, and its definitions are final. */
struct source *match_collectives(struct source *input, struct error *error);

/* For a consumer that knows neither: each collective becomes a point with its arguments as fields, and
 * requests are left out. With `counts_requests`, the report gets the steps that no message shows. */
struct source *split_collectives(struct source *input, bool counts_requests, struct error *error);

/* Those fields of one collective, on the `channels` that are not 0. Gives their number. */
size_t collective_arguments(const struct definitions *definitions, const struct event *event,
                            const uint32_t channels[ARGUMENT_COUNT], struct field *fields);

#endif
