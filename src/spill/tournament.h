/* Merges sorted segments. A segment is opened when its first event is due and freed after its last,
 * so only those that overlap hold a buffer. */
#ifndef SPILL_TOURNAMENT_H
#define SPILL_TOURNAMENT_H

#include "spill/segments.h"

enum { SMALLEST_READ_SIZE = 4 << 10 };

struct tournament;

/* Borrows `count` segments from `first` on, and reads those in the spool by `read_size` bytes. */
struct tournament *tournament_create(struct segments *segments, size_t first, size_t count, size_t read_size,
                                     struct error *error);
void tournament_destroy(struct tournament *tournament);

/* Fills an empty batch. Gives 1, 0 at the end, or -1. */
MUST_CHECK int tournament_next(struct tournament *tournament, struct batch *batch, struct error *error);

#endif
