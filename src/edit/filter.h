/* Keeps what meets a criterion, as travert-filter(1) describes. An exit goes with its entry, and a
 * receive with its send. Creates and destroys always stay, and so do the trace's start and end. */
#ifndef EDIT_FILTER_H
#define EDIT_FILTER_H

#include "model/source.h"

/* What is tested: a state, a message, a point, or one field of a sample. */
struct subject {
    const struct definitions *definitions;
    enum channel_kind kind;
    uint32_t container, channel, value;
    int64_t time;            /* from the trace's origin */
    const struct link *link; /* of a message, whose sender is `container`; otherwise NULL */
    uint32_t peer;
    bool has_duration, has_number;
    int64_t duration, number;
    struct text text; /* of a field that is text; otherwise without bytes */
};

/* What a criterion looks at, beyond a subject's kind. */
enum aspect {
    ASPECT_CONTAINER = 1,
    ASPECT_CHANNEL = 2,
    ASPECT_VALUE = 4, /* and text and number */
    ASPECT_TIME = 8,
    ASPECT_DURATION = 16,
    ASPECT_LINK = 32, /* and peer */
};

/* Embed it first in the struct that holds its state. */
struct criterion {
    /* Gives 1, 0 or -1. */
    int (*holds)(struct criterion *criterion, const struct subject *subject, struct error *error);
    void (*destroy)(struct criterion *criterion);
    unsigned aspects;
};

static inline void criterion_destroy(struct criterion *criterion)
{
    if (criterion)
        criterion->destroy(criterion);
}

enum filter_mode {
    FILTER_ORDERED, /* gives events in order */
    FILTER_EAGER,   /* passes on what it can before an input in no order has ended */
    /* Also pairs entries with exits in the input's own order, unless its first events are against
     * that. It fails if later ones are, and it matters. */
    FILTER_SPECULATIVE,
};

/* Whether an event counts in a gap. The others may be split, come late, or stand in every part of a trace. */
static inline bool event_takes_turn(const struct event *event)
{
    return (event->channel || event->kind >= EVENT_COLLECTIVE) && !event_is_link(event) &&
           !(event->kind == EVENT_RESET && event->flags & EVENT_EDGE);
}

/* Borrows `criterion`. */
struct source *filter_events(struct source *input, struct criterion *criterion, enum filter_mode mode,
                             struct error *error);

#endif
