/* Anything that events are pulled from: a reader, or a stage around another source. */
#ifndef MODEL_SOURCE_H
#define MODEL_SOURCE_H

#include "base/run.h"
#include "model/batch.h"
#include "model/definitions.h"

/* What a source promises. A stage whose promise is already made returns its input as it is. */
enum source_trait {
    /* By time, then container id, then the order of the trace itself. */
    SOURCE_ORDERED = 1,
    /* Stacks are sound and closed, every pop names the top, and gauges are levels. */
    SOURCE_NESTED = 2,
    /* Sends and receives that belong together have become messages. */
    SOURCE_MATCHED = 4,
};

/* Of all a trace's events and facts; see whole_trace.h. */
struct trace_extent {
    int64_t origin, first, last;
};

/* A reader may read consecutive parts of a trace side by side, and give their batches mixed, if its consumer
 * allows that before the first batch. The trace's own order is then that of the parts. */
struct mixing {
    bool is_allowed;
    uint32_t part; /* of the latest batch */
};

static inline uint32_t mixing_part(const struct mixing *mixing)
{
    return mixing ? mixing->part : 0;
}

/* Embed it first in the struct that holds a reader's or a stage's state. */
struct source {
    /* Fills `batch`, which comes empty and may be swapped for another. Gives 1, 0 at the end (and
     * ever after) or -1. A batch may stay empty. A reader hands over what it has before it waits
     * for a pipe. */
    int (*next)(struct source *source, struct batch *batch, struct error *error);
    void (*destroy)(struct source *source);
    struct definitions *definitions; /* a stage shares its input's */
    struct run *run;
    unsigned traits;
    struct mixing *mixing; /* of a reader, or NULL */
    /* Of a stage that maps batches, and of any run of them: where the lowest keeps its input. Else NULL. */
    struct source **foot;
    struct verifier *verifier; /* in checked builds */

    /* Only a reader of a stored stream has these, for use before its first batch. The first gives false if
     * there is no index. After the second, of the events outside that span it may give only what a cut of it
     * needs. */
    bool (*measure)(struct source *source, struct trace_extent *extent);
    void (*narrow)(struct source *source, int64_t begin, int64_t end);
};

#ifdef CHECKED_BUILD
/* Aborts unless the events keep what the source's traits promise. */
void source_assert_traits(struct source *source, const struct batch *batch, int status);
void source_end_assertions(struct source *source);
#else
#define source_assert_traits(source, batch, status) ((void)0)
#define source_end_assertions(source) ((void)0)
#endif

MUST_CHECK static inline int source_next(struct source *source, struct batch *batch, struct error *error)
{
    batch->length = 0;
    int status = source->next(source, batch, error);
    source_assert_traits(source, batch, status);
    return status;
}

/* A stage owns its input from the call that creates it, even a call that fails, and gives NULL
 * for a NULL input. So stages chain with one check and one destroy. */
static inline void source_destroy(struct source *source)
{
    if (!source)
        return;
    source_end_assertions(source);
    source->destroy(source);
}

#endif
