/* Stands before a stage that takes part of a trace. It measures the whole, and keeps the whole's
 * facts apart from those that later stages see. */
#ifndef STAGES_INTAKE_H
#define STAGES_INTAKE_H

#include "stages/stage.h"

struct intake {
    struct stage stage;
    struct trace_facts facts; /* the input's */
    int64_t first, last;      /* of all so far, the facts' start and end included; last < first if none */
    /* Where the trace begins. That is taken from its first events if they are in order, follow a
     * recorded start or begin at 0, and is otherwise known at its end. */
    int64_t origin;
    bool has_origin, has_events, ended;
    bool makes_digest;
    uint64_t digest; /* of the events, in whatever order */

    struct trace_facts shown;
    bool shows_other_facts;
};

struct intake *intake_create(struct source *input, struct error *error);
/* From now on, later stages see `facts` whatever the input says. */
MUST_CHECK int intake_show(struct intake *intake, const struct trace_facts *facts, struct error *error);

#endif
