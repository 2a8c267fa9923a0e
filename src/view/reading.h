/* Reads a trace once, even from a pipe, for the overview and then for the roofline. */
#ifndef VIEW_READING_H
#define VIEW_READING_H

#include "carm/bursts/recording.h"
#include "carm/counters/families.h"
#include "view/overview/overview.h"

/* Zero it first. Release it whatever happens, and only after the roofline's analysis. */
struct view_reading {
    struct overview *overview;
    struct recording *recording; /* the events for the roofline, or NULL if there is to be none */

    /* Private. The second pass repeats many findings of the first, so it has a report of its own. */
    struct run *run, second_run;
    struct report *second_report;
    struct source replay;
    uint64_t offset;
};

/* Owns `source`, which may be NULL. It records the events if the roofline `is_wanted`, or if they have
 * the counters for one. */
MUST_CHECK int view_read(struct view_reading *reading, struct source *source, bool is_wanted,
                         const struct counter_options *counters, struct error *error);
/* The recorded events, once. */
struct source *view_replay(struct view_reading *reading, struct error *error);
/* Frees the recording, and gives what is new in the second pass to the run's report. */
void view_end_replay(struct view_reading *reading);
void view_reading_release(struct view_reading *reading);

#endif
