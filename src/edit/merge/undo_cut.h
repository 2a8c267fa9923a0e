/* Undoes what two adjacent cuts did at their common edge. The earlier part's events come first. */
#ifndef EDIT_MERGE_UNDO_CUT_H
#define EDIT_MERGE_UNDO_CUT_H

#include "base/map.h"
#include "model/latest_readings.h"

/* Intervals that wait for their next piece. */
struct open_pieces {
    struct batch intervals;
    struct map queues;  /* by container, channel and value: those added, above those taken */
    struct map offsets; /* by queue and position */
};

/* A zeroed one, given `definitions`, has nothing to undo. */
struct undo_cut {
    const struct definitions *definitions;
    int64_t start, end; /* of the current part */
    bool joins_start, joins_end;
    struct latest_readings shares; /* of counts, which wait for the reading that they were taken from */
    struct open_pieces earlier, later;
};

/* Whether a cut made the event, as against changing it. */
static inline bool undo_cut_is_made(const struct event *event)
{
    if (!(event->flags & EVENT_EDGE) || event->kind == EVENT_INTERVAL || event_is_link(event))
        return false;
    bool continues = event->flags & EVENT_CONTINUES;
    /* A reset that continues stands in for what a filter removed. */
    return event->kind == EVENT_RESET || event->kind <= EVENT_DESTROY ? !continues : continues;
}

/* Takes an event that is flagged EVENT_EDGE, and gives to `out` what is left of it. */
MUST_CHECK int undo_cut_mend(struct undo_cut *undo, struct event *event, struct batch *out,
                             struct error *error);
/* Gives out the intervals that the current part did not continue. */
MUST_CHECK int undo_cut_end_part(struct undo_cut *undo, struct batch *out, struct error *error);
void undo_cut_release(struct undo_cut *undo);

#endif
