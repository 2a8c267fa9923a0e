/* Events that are gathered in any order and then given out in that of a trace. A zeroed edge is empty. */
#ifndef EDIT_CUT_EDGE_H
#define EDIT_CUT_EDGE_H

#include "base/error.h"
#include "model/batch.h"

/* The order within one container and instant. */
enum edge_step { EDGE_CREATE, EDGE_READING, EDGE_RESET, EDGE_STATE, EDGE_DESTROY };

struct edge_place {
    enum edge_step step;
    int64_t since, until; /* of a state: the earlier, and then the longer, goes first */
};

struct edge {
    struct batch events;
    struct edge_entry *entries;
    size_t count, capacity, given;
};

/* These give the edge's own event, which lasts until the next addition, or NULL. */
struct event *edge_copy(struct edge *edge, const struct event *event, struct edge_place place,
                        struct error *error);
/* With the flag EVENT_EDGE. */
struct event *edge_make(struct edge *edge, enum event_kind kind, int64_t time, uint32_t container,
                        struct edge_place place, struct error *error);

void edge_sort(struct edge *edge);
/* Gives out the sorted events up to the time and container of `limit`, or all of them for NULL. */
MUST_CHECK int edge_give(struct edge *edge, const struct event *limit, struct batch *out,
                         struct error *error);
void edge_release(struct edge *edge);

#endif
