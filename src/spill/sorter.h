/* Sorts any number of events in bounded memory. Events that tie keep their order of arrival. */
#ifndef SPILL_SORTER_H
#define SPILL_SORTER_H

#include "base/run.h"
#include "model/batch.h"

struct sorter;

/* Compared by `major`, then by `minor`. */
struct sort_key {
    int64_t major;
    uint32_t minor;
};

/* Must depend on the event alone: it is called on any thread, and perhaps more than once for an event. */
typedef struct sort_key sort_key_function(const struct event *event);

/* By time, then container. */
struct sorter *sorter_create(const struct run *run, size_t memory, struct error *error);
/* By the key alone. */
struct sorter *sorter_create_keyed(const struct run *run, size_t memory, sort_key_function *key_function,
                                   struct error *error);
void sorter_destroy(struct sorter *sorter);

/* Leaves `batch` empty, perhaps with another buffer. */
MUST_CHECK int sorter_add(struct sorter *sorter, struct batch *batch, struct error *error);
/* The same, but as if the events of lower parts had all arrived before these. */
MUST_CHECK int sorter_add_of_part(struct sorter *sorter, struct batch *batch, uint32_t part,
                                  struct error *error);
/* Ends the additions. */
MUST_CHECK int sorter_finish(struct sorter *sorter, struct error *error);
/* The bytes of all the events added. */
uint64_t sorter_size(const struct sorter *sorter);
/* Fills an empty batch. Gives 1, 0 at the end, or -1. */
MUST_CHECK int sorter_next(struct sorter *sorter, struct batch *batch, struct error *error);
/* For reading one by one: sets `event` to the one at `*offset` in `batch`, which it refills when that is
 * the end. After the last it leaves `event` alone. */
MUST_CHECK int sorter_peek(struct sorter *sorter, struct batch *batch, size_t *offset,
                           const struct event **event, struct error *error);

#endif
