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

struct span {
    int64_t from, to;
};

/* A place in one container's events: within the instant `time`, after so many changes of its stacks since
 * the trace began. So 0 is ahead of that instant. */
struct position {
    int64_t time;
    uint64_t steps;
};

#define AFTER_THE_INSTANT UINT64_MAX

static inline bool position_precedes(struct position a, struct position b)
{
    return a.time != b.time ? a.time < b.time : a.steps < b.steps;
}

/* What a cut by exits keeps of one container. */
struct window {
    struct position begin, end;
    uint64_t steps;        /* so far */
    bool ends_descendants; /* none of them goes on for longer */
};

enum side { SIDE_BEFORE, SIDE_INSIDE, SIDE_AFTER };

/* Times are INT64_MIN until there is one. */
struct cut_container {
    int64_t reading, reading_before; /* its counters' latest two instants */
    int64_t baseline;                /* the latest before the beginning */
    int64_t created;
    int64_t first;  /* its earliest event, where its life begins even before a create; or INT64_MAX */
    bool is_marked; /* has been given a create of the cut's own */
    bool is_in_opening;

    /* While events come in no order. */
    int64_t first_reading_inside; /* starts at INT64_MAX */
    int64_t held_until;
    bool owes_reading; /* its latest is before the end */
};

/* Whether an input that promises no order has kept it so far. */
struct early_end {
    bool is_possible;
    int64_t latest;
    uint64_t size;        /* of the events */
    size_t owed_readings; /* containers that owe one */
    int64_t needed_until;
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
    struct early_end early_end;

    /* Of a cut by exits, whose `begin` and `end` are the earliest and the latest of any container. */
    struct sorter *steps;            /* the states alone, until the windows are known */
    struct window *windows;          /* by container */
    struct open_states begin_states; /* as they are at each container's beginning */
    struct batch first_events;       /* at a container's beginning, which must follow the opening */
};

static inline const struct definitions *cutter_definitions(const struct cutter *cutter)
{
    return cutter->partial_order.stage.source.definitions;
}

static inline struct span cutter_span(const struct cutter *cutter, uint32_t container)
{
    if (!cutter->windows)
        return (struct span){cutter->begin, cutter->end};
    return (struct span){cutter->windows[container].begin.time, cutter->windows[container].end.time};
}

static inline bool event_is_state(const struct event *event)
{
    return event->kind >= EVENT_PUSH && event->kind <= EVENT_INTERVAL;
}

/* cut.c */
/* Follows an event that comes in order. */
MUST_CHECK int cutter_follow(struct cutter *cutter, struct event *event, enum side side);
/* Takes an interval that crosses an edge. Clipping can make two equally long, so `edge` keeps the
 * outer one first. */
MUST_CHECK int cutter_clip(struct cutter *cutter, const struct event *interval, struct edge *edge);

/* early_end.c */
/* Takes a sorted trace's word for its length, before the window is sought. */
void early_end_measure(struct cutter *cutter);
/* Notes a batch as it came, and ends a sorted input once the cut needs no more of it. */
void early_end_follow(struct cutter *cutter, const struct batch *batch);
/* Says so if an early end was possible and not asked for. */
void early_end_advise(const struct cutter *cutter);

/* windows.c */
/* Notes the states among events in any order. */
MUST_CHECK int windows_note(struct cutter *cutter, const struct batch *batch);
/* Once the input has ended. `times` has the bounds that are no exits. */
MUST_CHECK int windows_find(struct cutter *cutter, struct span times);

/* by_exits.c */
MUST_CHECK int cut_by_exits(struct cutter *cutter, struct batch *in, struct batch *out);
MUST_CHECK int close_cut_by_exits(struct cutter *cutter, struct batch *out);

/* counts.c */
/* Notes a reading, and leaves it its share of the counts; past the end, that goes to the closing. */
MUST_CHECK int counts_follow(struct cutter *cutter, struct event *event, enum side side);
/* Moves an interval's ends inside the cut, with its share of the counts. */
void counts_clip_interval(const struct cutter *cutter, struct event *interval);
/* Adds the gauges' levels and the counters' baselines to the opening. */
MUST_CHECK int counts_open(struct cutter *cutter);

/* states.c */
MUST_CHECK int states_open(struct cutter *cutter, const struct open_states *open);
MUST_CHECK int states_close(struct cutter *cutter);
/* Creates and destroys the containers whose windows are shorter than the cut. */
MUST_CHECK int states_bound_lives(struct cutter *cutter);

#endif
