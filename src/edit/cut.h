/* Keeps one span of time, as travert-cut(1) describes. Events keep their times; the facts' start
 * and end move. All that it makes or changes is flagged EVENT_EDGE, so that merging can undo it. */
#ifndef EDIT_CUT_H
#define EDIT_CUT_H

#include "model/source.h"

enum bound_kind { BOUND_OPEN, BOUND_TIME, BOUND_SHARE, BOUND_EXIT };

/* A share of the trace's length counts in these parts of it. */
#define BOUND_WHOLE INT64_C(100000000000)
enum { BOUND_PERCENT_DECIMALS = 9 };

struct bound {
    enum bound_kind kind;
    int64_t amount;     /* from the trace's origin, and never negative; or which exit, from 1 */
    struct text region; /* that each thread exits; borrowed */
};

/* Zeroed options keep everything. */
struct cut_options {
    struct bound begin, end;
    bool keeps_origin;
    /* Passes on what it can before an input in no order has ended, and so gives no order. */
    bool is_eager;
    bool is_sorted; /* on the user's word: the input is in order of time, and lasts as long as it says */
    /* Of Paraver's state records that cross an edge. */
    bool keeps_whole_states, drops_first_states, drops_last_states;
};

static inline bool cut_is_by_exits(const struct cut_options *options)
{
    return options->begin.kind == BOUND_EXIT || options->end.kind == BOUND_EXIT;
}

/* A cut by exits gives its events in no order. */
struct source *cut_events(struct source *input, const struct cut_options *options, struct error *error);

/* "2s", "150us" or "25%". */
bool bound_parse(struct text text, struct bound *bound);
/* "solve" or "solve#3". */
bool bound_parse_exit(struct text text, struct bound *bound);

/* A message with a time outside a cut stays in it as a send that no receive matches. */
static inline void message_fold(struct event *message)
{
    struct link *link = event_link(message);
    message->kind = EVENT_SEND;
    message->flags |= EVENT_EDGE;
    link->delay = (uint64_t)link->physical - (uint64_t)message->time;
    link->physical = message->time;
}

static inline bool message_is_folded(const struct event *event)
{
    return event->kind == EVENT_SEND && event->flags & EVENT_EDGE && event_link(event)->peer;
}

static inline void message_unfold(struct event *send)
{
    struct link *link = event_link(send);
    send->kind = EVENT_MESSAGE;
    send->flags &= (uint8_t)~EVENT_EDGE;
    link->physical = (int64_t)((uint64_t)send->time + link->delay);
    link->delay = 0;
}

#endif
