/* The state that the parts of the cutting stage share. */
#ifndef EDIT_CUT_CUTTER_H
#define EDIT_CUT_CUTTER_H

#include "edit/cut.h"
#include "edit/cut/edge.h"
#include "edit/partial_order.h"
#include "edit/whole_trace.h"
#include "model/latest_readings.h"
#include "model/lifetimes.h"
#include "model/open_states.h"

/* Times are INT64_MIN until there is one. */
struct cut_container {
    int64_t reading, reading_before; /* its counters' latest two instants */
    int64_t created;
    int64_t first;  /* its earliest event, where its life begins even before a create; or INT64_MAX */
    bool is_marked; /* has been given a create of the cut's own */
    bool is_in_opening;

    /* While events come in no order. */
    int64_t first_reading_inside; /* starts at INT64_MAX */
    int64_t held_until;
};

struct cutter {
    struct partial_order partial_order;
    struct whole_trace *whole;
    struct cut_options options;
    struct error *error;

    bool has_window, has_opened;
    int64_t begin, end; /* INT64_MIN and INT64_MAX where nothing is cut off */

    struct cut_container *containers;
    size_t container_capacity;
    struct open_states open_states; /* as they are at the latest event before the end */
    struct lifetimes lifetimes;
    struct latest_readings readings; /* as they are at the beginning */

    struct edge opening, closing;
    struct edge clipped;      /* the intervals of one container and instant that reach the end */
    struct batch last_events; /* at the end, while that may be the trace's last instant */
    struct field *fields;
    size_t field_capacity;
    uint64_t crossing_count;
};

static inline const struct definitions *cutter_definitions(const struct cutter *cutter)
{
    return cutter->partial_order.stage.source.definitions;
}

/* counts.c */
/* Notes a reading, and leaves it its share of the counts; past the end, that goes to the closing. */
MUST_CHECK int counts_follow(struct cutter *cutter, struct event *event);
/* Moves an interval's ends inside the cut, with its share of the counts. */
void counts_clip_interval(const struct cutter *cutter, struct event *interval);
/* Adds the gauges' levels and the counters' baselines to the opening. */
MUST_CHECK int counts_open(struct cutter *cutter);

/* states.c */
MUST_CHECK int states_open(struct cutter *cutter);
MUST_CHECK int states_close(struct cutter *cutter);

#endif
