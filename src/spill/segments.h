/* Cuts events into segments, each sorted and packed on the workers, and kept in memory or a spool. */
#ifndef SPILL_SEGMENTS_H
#define SPILL_SEGMENTS_H

#include "base/job_queue.h"
#include "base/run.h"
#include "io/spool.h"
#include "model/batch.h"
#include "spill/keys.h"
#include "spill/pack.h"
#include "spill/sorter.h"

/* With a key function, each packed event follows its key:
 *
 *     the codes of the two numbers (1 byte) | the step from the previous major | minor
 *
 * `struct key` then holds major and minor where it otherwise has time and container. */
enum { PACKED_KEY_LIMIT = 1 + 8 + 4, MINOR_CODE_SHIFT = 4 };

/* The most that one event of `size` bytes can take, with a key and the slack. */
static inline size_t packed_event_limit(size_t size)
{
    return PACKED_KEY_LIMIT + packed_size_limit(size);
}

/* Small enough to be sorted within a core's cache. */
enum { FIRST_SEGMENT_SIZE = 384 << 10 };

struct segment {
    struct key first, last; /* their position is the segment's own */
    int64_t first_time;     /* of the first event */
    struct packing packing;
    char *bytes;     /* or NULL if they are in the spool */
    uint64_t offset; /* in the spool */
    uint32_t size;
    uint32_t largest_event;
    uint32_t part;
};

/* A zeroed one, given `run` and `memory`, is empty. */
struct segments {
    const struct run *run;
    size_t memory;                   /* for the segments that are kept and those being made */
    sort_key_function *key_function; /* NULL for time, then container */

    struct segment *items; /* by part, and then in the order in which their events came */
    size_t count, capacity;
    struct spool *spool;
    size_t kept;         /* bytes of segments in memory */
    uint64_t event_size; /* of all events, unpacked */

    uint32_t part;
    struct job_queue packers; /* the vacant one is being filled */
};

/* Leaves `batch` empty, perhaps with another buffer. */
MUST_CHECK int segments_add(struct segments *segments, struct batch *batch, struct error *error);
/* Of the events that follow. */
MUST_CHECK int segments_set_part(struct segments *segments, uint32_t part, struct error *error);
/* Completes `items` after the last addition. */
MUST_CHECK int segments_finish(struct segments *segments, struct error *error);
void segments_release(struct segments *segments);

#endif
