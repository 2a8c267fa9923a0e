/* Follows each unit's useful time, over the whole run and without its start-up and shut-down. */
#ifndef ANALYSIS_STATS_USEFUL_TIME_H
#define ANALYSIS_STATS_USEFUL_TIME_H

#include "analysis/efficiency.h"

struct span_efficiency {
    int64_t begin, length; /* from the origin; the length is 0 if there is no such span */
    struct efficiency efficiency;
};

struct efficiencies {
    uint32_t threads, devices; /* the units that count */
    struct span_efficiency whole, inner;
};

bool call_starts_mpi(const struct value *call);

struct useful_time;

/* Borrows both. NULL when memory runs out. */
struct useful_time *useful_time_create(const struct rows *rows, const struct definitions *definitions);
void useful_time_destroy(struct useful_time *useful);

/* These two come in order of time. A row begins or ceases to run. */
void useful_time_switch(struct useful_time *useful, uint32_t row, int64_t time, bool runs);
/* A push or a pop of an MPI call. */
void useful_time_note_call(struct useful_time *useful, const struct event *event);

/* Once no row runs any more. */
struct efficiencies useful_time_finish(struct useful_time *useful);

#endif
