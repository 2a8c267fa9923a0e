/* Undoes what two adjacent cuts did at their common edge. The earlier part's events come first. */
#ifndef STAGES_MERGE_SEAM_H
#define STAGES_MERGE_SEAM_H

#include "base/map.h"
#include "stages/meters.h"

/* Intervals that wait for their next piece. */
struct loose_ends {
    struct batch intervals;
    struct map queues;  /* by container, channel and value: those added, above those taken */
    struct map offsets; /* by queue and position */
};

/* A zeroed seam, given `definitions`, has nothing to undo. */
struct seam {
    const struct definitions *definitions;
    int64_t start, end; /* of the current part */
    bool joins_start, joins_end;
    struct meters shares; /* of counts, which wait for the reading that they were taken from */
    struct loose_ends earlier, later;
};

/* Whether a cut made the event, as against changing it. */
static inline bool seam_is_made(const struct event *event)
{
    if (!(event->flags & EVENT_EDGE) || event->kind == EVENT_INTERVAL || event_is_link(event))
        return false;
    bool continues = event->flags & EVENT_CONTINUES;
    /* A reset that continues stands in for what a filter removed. */
    return event->kind == EVENT_RESET || event->kind <= EVENT_DESTROY ? !continues : continues;
}

/* Takes an event that is flagged EVENT_EDGE, and gives to `out` what is left of it. */
MUST_CHECK int seam_mend(struct seam *seam, struct event *event, struct batch *out, struct error *error);
/* Gives out the intervals that the current part did not continue. */
MUST_CHECK int seam_end_part(struct seam *seam, struct batch *out, struct error *error);
void seam_release(struct seam *seam);

#endif
