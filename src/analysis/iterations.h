/* Finds the region whose exits best mark a trace's iterations, in one pass and in bounded memory. It takes
 * each stack's events in the order in which they come. */
#ifndef ANALYSIS_ITERATIONS_H
#define ANALYSIS_ITERATIONS_H

#include "model/source.h"

struct marker {
    uint32_t value;   /* 0 if no region repeats regularly */
    uint64_t exits;   /* on one thread */
    unsigned period;  /* exits in an iteration */
    int64_t duration; /* of the median iteration */
    uint64_t typical; /* the exit, from 1, that two typical iterations follow */
};

struct iterations;

/* Borrows `source`, for its definitions. */
struct iterations *iterations_create(const struct source *source, struct error *error);
void iterations_destroy(struct iterations *iterations);

/* It gives up where it cannot follow the states, and then finds nothing. */
void iterations_follow(struct iterations *iterations, const struct batch *batch);
struct marker iterations_find(struct iterations *iterations);

#endif
