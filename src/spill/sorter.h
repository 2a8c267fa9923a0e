/* Sorts any number of events in bounded memory: by time, then container, then as they came. */
#ifndef SPILL_SORTER_H
#define SPILL_SORTER_H

#include "base/run.h"
#include "model/batch.h"

struct sorter;

struct sorter *sorter_create(struct run *run, size_t memory, struct error *error);
void sorter_destroy(struct sorter *sorter);

/* Leaves `batch` empty, perhaps with another buffer. */
MUST_CHECK int sorter_add(struct sorter *sorter, struct batch *batch, struct error *error);
/* Ends the additions. */
MUST_CHECK int sorter_finish(struct sorter *sorter, struct error *error);
/* The bytes of all the events added. */
uint64_t sorter_size(const struct sorter *sorter);
/* Fills an empty batch. Gives 1, 0 at the end, or -1. */
MUST_CHECK int sorter_next(struct sorter *sorter, struct batch *batch, struct error *error);

#endif
