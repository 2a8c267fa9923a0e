/* Runs the rules of a block of records on a worker, before the blocks ahead of it have had their turn.
 *
 * A helper, a second machine, reads the leader's tables and definitions and changes none of them. It yields
 * each record that would, or that reads a store which has changed of late. Counts, extremes and findings it
 * postpones. In its turn the leader takes the events, and does all that in order. If it then changes a store
 * that helpers may read, it waits for them first, and their work is void. So the result is that of running in
 * order. */
#ifndef TDL_MACHINE_SPECULATION_H
#define TDL_MACHINE_SPECULATION_H

#include "base/job_queue.h"
#include "model/batch.h"
#include "tdl/program.h"

struct machine;
struct speculation;

/* A batch is a block's events, so that it ends at the same place whichever thread has run the rules. */
enum { HEAD_START_BATCH_LIMIT = 1 << 20 };

/* The work on one block. It starts out zeroed, and serves for block after block. */
struct head_start {
    struct machine *helper;
    uint64_t version;    /* of the leader's state that the helper has */
    uint64_t generation; /* in which its work holds; 0 if it has none */
    bool yields;         /* the current record */

    struct batch events;
    struct postponed *postponed;
    size_t postponed_count, postponed_capacity;
    struct yielded *yielded;
    size_t yielded_count, yielded_capacity;

    /* How far the leader is. */
    const struct cell *next_record, *records_end;
    size_t next_yielded;
};

/* Sets machine->speculation, unless helpers cannot serve. `blocks` are the jobs in which they run. */
void speculation_begin(struct machine *machine, const struct source_plan *source,
                       const struct job_queue *blocks);
/* Once no job runs. */
void speculation_end(struct machine *machine);
void speculation_note_change(struct speculation *speculation, uint32_t store);

/* For each block in turn, while the leader is idle: decides whether it gets a head start. */
void head_start_plan(struct head_start *start, struct machine *machine);
/* On a worker. The cells are as for machine_feed, and last until the leader has had them all. */
void head_start_run(struct head_start *start, const struct cell *cells, size_t count);
/* In place of machine_feed, until it gives 0: gives 1 if it has fed the machine, or -1. */
MUST_CHECK int head_start_feed(struct head_start *start, struct machine *machine,
                               const struct record_plan *plans);
void head_start_release(struct head_start *start);

/* For the helper's instructions. The second fails if the record must be yielded. */
void head_start_yield(struct head_start *start);
bool head_start_postpone(struct head_start *start, uint32_t instruction, const struct cell *value);

#endif
