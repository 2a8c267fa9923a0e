/* The resources and policies that every part of one run shares. */
#ifndef BASE_RUN_H
#define BASE_RUN_H

#include <stdatomic.h>

#include "base/error.h"
#include "base/report.h"
#include "base/workers.h"

struct run {
    unsigned threads;
    struct workers *workers; /* may be NULL */
    /* For the whole process. Ordering may hold 3/8 of it, any other stage, reader or writer 1/8. */
    size_t memory;
    const char *tmpdir;
    bool keep_going; /* skip and count malformed records */
    bool strict;     /* repairs are errors */
    struct report *report;

    /* The current phase and how far it is, for a progress display to poll. `total` may be 0. */
    _Atomic(const char *) phase;
    atomic_uint_fast64_t done, total;
};

/* One thread, 256 MB, TMPDIR and no report. */
void run_init(struct run *run);
/* `phase` is a string literal. */
void run_begin_phase(struct run *run, const char *phase, uint64_t total);
/* Fails, naming the first repair, if the run is strict and has repaired anything.
 * Output is committed only after this passes. */
MUST_CHECK int run_check_strict(const struct run *run, struct error *error);

#endif
