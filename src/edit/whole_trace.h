/* Stands before a stage that takes part of a trace. It measures the whole, and keeps the whole's
 * facts apart from those that later stages see. */
#ifndef EDIT_WHOLE_TRACE_H
#define EDIT_WHOLE_TRACE_H

#include "stages/stage.h"

struct whole_trace {
    struct stage stage;
    struct trace_facts facts; /* the input's */
    int64_t first, last;      /* of all so far, the facts' start and end included; last < first if none */
    /* Where the trace begins. That is taken from its first events if they are in order, follow a
     * recorded start or begin at 0, and is otherwise known at its end. */
    int64_t origin;
    bool has_origin, has_events, ended;
    bool is_measured; /* the three times are known before the end */
    bool makes_digest;
    uint64_t digest; /* of the events, in whatever order */

    struct trace_facts shown;
    bool shows_other_facts;
};

struct whole_trace *whole_trace_create(struct source *input, struct error *error);
void whole_trace_set_extent(struct whole_trace *whole, struct trace_extent extent);
/* From now on, later stages see `facts` whatever the input says. */
MUST_CHECK int whole_trace_show(struct whole_trace *whole, const struct trace_facts *facts,
                                struct error *error);

#endif
