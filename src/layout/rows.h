/* Lays a trace out as Paraver sees it: rows of threads, nodes with cpus, and a clock from 0.
 * The Paraver writer and CARM both ask here, so that windows fit the converted trace. */
#ifndef LAYOUT_ROWS_H
#define LAYOUT_ROWS_H

#include "layout/survey.h"

#define NO_ROW UINT32_MAX

/* Where what is no thread goes. */
enum meters {
    METERS_AS_NEEDED,  /* on threads in a trace with MPI calls, since Dimemas takes one application only */
    METERS_ON_THREADS, /* on the first thread of its process or node; without one, apart */
    METERS_APART,      /* in one last application */
    METERS_NOWHERE,
    METERS_COUNT,
};

struct row {
    uint32_t container;
    uint32_t application, task, thread; /* Paraver's numbers, from 1 */
    uint32_t node;                      /* from 1; 0 only in a trace that has no nodes */
    uint32_t cpu;                       /* where an event names none; 0 if unknown */
    /* The containers that stand for its task and its application, or 0. */
    uint32_t task_container, application_container;
    const char *name;   /* its container's, after the parent's where it would repeat */
    int64_t begin, end; /* its life, on the events' clock */
    bool is_thread;     /* and not a meter, a network link or the like */
    bool is_placed;     /* laid out by the source */
};

struct node {
    const char *name;
    uint32_t first_cpu, cpu_count;
};

struct cpu {
    const char *name;
    uint32_t node;
};

struct rows {
    struct row *items; /* from 0, by application, task and thread */
    uint32_t count;
    struct node *nodes; /* indexed by number, from 1 */
    struct cpu *cpus;   /* likewise */
    uint32_t node_count, cpu_count;

    /* Indexed by container id. Several containers may share a row. */
    uint32_t *row_of; /* an index into `items`, or NO_ROW */
    bool *is_meter;   /* it is no thread, and has no row of its own: it shares a thread's, or has none */
    uint32_t *cpu_of; /* a cpu's number, or 0 */

    /* Paraver's time is an event's time minus `origin`, and runs from 0 to `duration`, which is
     * at least 1. The origin already holds the shift that keeps entries from nesting at 0. */
    int64_t origin, duration;

    struct survey *survey; /* what the events were seen to use */
    struct arena arena;
};

/* Reads all of `input`, and gives its events in order with `*rows` for the caller to destroy.
 * The definitions are final from then on. Give it events that are not nested yet, and put
 * nest_events and prefetch_events after it. Meters are apart. On failure `*rows` is NULL. */
struct source *lay_out_events(struct source *input, struct rows **rows, struct error *error);
struct source *lay_out_with_meters(struct source *input, enum meters meters, struct rows **rows,
                                   struct error *error);
/* The same, for a caller that has put stages of its own after survey_events. It owns `survey`,
 * even if it fails. */
struct source *lay_out_surveyed(struct source *input, struct survey *survey, enum meters meters,
                                struct rows **rows, struct error *error);
void rows_destroy(struct rows *rows);

#endif
