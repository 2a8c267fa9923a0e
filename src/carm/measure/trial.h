/* Times one kernel on several threads at once. */
#ifndef CARM_MEASURE_TRIAL_H
#define CARM_MEASURE_TRIAL_H

#include "base/error.h"
#include "carm/measure/kernels.h"

struct trial {
    arithmetic_kernel *arithmetic; /* or else: */
    memory_kernel *memory;
    size_t stream_length;
    unsigned stream_count;
};

/* The threads' memory, kept from trial to trial. */
struct team;

/* Each thread gets room for streams of `bytes` in all. */
struct team *team_create(unsigned threads, size_t bytes, struct error *error);
void team_destroy(struct team *team);

/* Passes in a second, as the mean over threads that all ran at the same time. */
MUST_CHECK int team_run(struct team *team, const struct trial *trial, double *rate, struct error *error);

#endif
