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
    size_t memory;           /* for the whole process; see run_share */
    const char *tmpdir;
    bool keep_going; /* skip and count malformed records */
    bool strict;     /* repairs are errors */
    struct report *report;

    /* The current phase and how far it is, for a progress display to poll. `total` may be 0. */
    _Atomic(const char *) phase;
    atomic_uint_fast64_t done, total;
};

enum { DEFAULT_MEMORY = 256 << 20 };

/* Who may hold what part of the memory, in sixteenths. A conversion has one sorter and two backlogs. What
 * it decodes ahead is freed before it prints or compresses. */
enum memory_share {
    SHARE_SORTER = 6,
    SHARE_BACKLOG = 2,
    SHARE_PENDING_MESSAGES = 1,
    SHARE_DECODING = 2,
    SHARE_HELD_RECORDS = 1,  /* of a structured source, in place of half of that; and deferred ones */
    SHARE_LATE_MESSAGES = 4, /* for sorting them, once nothing is decoded or deferred any more */
    SHARE_CORRELATION = 1,   /* likewise */
    SHARE_PRINTING = 1,
    SHARE_COMPRESSING = 2,
    SHARE_WRITER_SORTER = 2, /* for a writer that sorts again */
    SHARE_INDEX = 1,         /* each of the three others of a stream's index */
    SHARE_BURSTS = 2,
    SHARE_WINDOW = 1,
    SHARE_SERIES = 1, /* each of the overview's */
};

static inline size_t run_share(const struct run *run, enum memory_share share)
{
    return run->memory / 16 * share;
}

/* So many are kept busy by the steps that a conversion always runs side by side. */
enum { BUSY_THREADS = 3 };

static inline bool run_has_spare_threads(const struct run *run)
{
    return run->threads > BUSY_THREADS;
}

/* One thread, 256 MB, TMPDIR and no report. */
void run_init(struct run *run);
/* `phase` is a string literal. */
void run_begin_phase(struct run *run, const char *phase, uint64_t total);
/* Fails, naming the first repair, if the run is strict and has repaired anything.
 * Output is committed only after this passes. */
MUST_CHECK int run_check_strict(const struct run *run, struct error *error);

#endif
