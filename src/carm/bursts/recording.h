/* A copy of a trace's events, so that even one from a pipe can be gone through again. */
#ifndef CARM_BURSTS_RECORDING_H
#define CARM_BURSTS_RECORDING_H

#include "io/spool.h"
#include "model/source.h"

struct recording {
    struct source *reader; /* kept for its definitions */
    struct spool *spool;   /* each batch after its length */
};

/* A stage that copies what passes. `*recording` takes `input` over and outlives the stage. It is
 * the caller's to destroy, even after a failure. */
struct source *record_events(struct source *input, struct recording **recording, struct error *error);
void recording_destroy(struct recording *recording);

/* Fills the empty `batch` from *offset, which starts at 0. Gives 1, 0 at the end or -1. */
MUST_CHECK int recording_read(const struct recording *recording, uint64_t *offset, struct batch *batch,
                              struct error *error);

#endif
