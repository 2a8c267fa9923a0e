/* What the stages that wrap one source have in common. */
#ifndef STAGES_STAGE_H
#define STAGES_STAGE_H

#include "model/source.h"

/* Embed it first in the struct that holds a stage's state. */
struct stage {
    struct source source;
    struct source *input;
    void (*release)(struct stage *stage);
};

struct stage_class {
    size_t size; /* of the whole state */
    int (*next)(struct source *source, struct batch *batch, struct error *error);
    /* Frees what the state holds, before the input is destroyed. May be NULL. */
    void (*release)(struct stage *stage);
    unsigned traits; /* on top of the input's */
};

/* A zeroed state around `input`, which it owns even if it fails. NULL for a NULL input. */
void *stage_create(const struct stage_class *class, struct source *input, struct error *error);

/* Counts one repair, with the event's container and time as its place. */
void stage_count_repair(const struct stage *stage, const char *what, const struct event *event);

/* An event's times are its own, an interval's end, and a link's physical and arrival times. */
static inline void event_widen_span(const struct event *event, int64_t *first, int64_t *last)
{
    int64_t low = event->time;
    int64_t high = event->time;
    if (event_is_link(event)) {
        const struct link *link = event_link(event);
        int64_t times[] = {link->physical, link->arrival.logical, link->arrival.physical};
        for (size_t i = 0; i < (event->kind == EVENT_MESSAGE ? COUNT_OF(times) : 1); i++) {
            low = times[i] < low ? times[i] : low;
            high = times[i] > high ? times[i] : high;
        }
    } else if (event->kind == EVENT_INTERVAL && *interval_end(event) > high) {
        high = *interval_end(event);
    }
    *first = low < *first ? low : *first;
    *last = high > *last ? high : *last;
}

#endif
