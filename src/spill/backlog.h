/* A queue of batches with holes: records that stand in their place but are only complete later.
 * A batch leaves when it and all before it have no hole. Those that wait too long go to a spool and
 * are patched on their way back, so what comes out does not depend on the memory. */
#ifndef SPILL_BACKLOG_H
#define SPILL_BACKLOG_H

#include "base/buffer.h"
#include "base/run.h"
#include "io/spool.h"
#include "spill/patches.h"

struct held {
    struct batch batch; /* with no bytes while they are in the spool */
    uint64_t offset;    /* in the spool */
    size_t holes;
    struct buffer patches; /* for the bytes in the spool */
};

/* An address is a batch's number in the high half, and an offset in the low half. */
enum { ADDRESS_SHIFT = 32, SPARE_BATCH_LIMIT = 8 };

/* A zeroed one, given `run` and `memory`, is empty. */
struct backlog {
    const struct run *run;
    size_t memory;

    struct held open; /* the batch that the owner is filling, which is number `end` */
    struct held *ring;
    size_t ring_size; /* a power of two */
    uint32_t first, first_resident, end;
    size_t resident; /* bytes */
    bool sealed;     /* set it when the remaining holes will never be filled */

    struct spool *spool;
    uint64_t spool_end;
    size_t patch_size; /* of all the buffers of patches */
    /* Once those are too large, they and all later ones are sorted. The spooled batches then wait until
     * none of them has a hole, and those before `sorted_end` leave with the patches in `sorted`. */
    struct patches sorting, sorted;
    uint32_t sorted_end;
    size_t spooled_holes;
    struct batch spares[SPARE_BATCH_LIMIT];
    size_t spare_count;
};

/* Marks a place in the open batch as a hole, and gives its address. */
static inline uint64_t backlog_open_hole(struct backlog *backlog, const void *place)
{
    backlog->open.holes++;
    return (uint64_t)backlog->end << ADDRESS_SHIFT |
           (size_t)((const char *)place - backlog->open.batch.bytes);
}

static inline struct held *backlog_holder(struct backlog *backlog, uint64_t address)
{
    uint32_t number = (uint32_t)(address >> ADDRESS_SHIFT);
    return number == backlog->end ? &backlog->open : &backlog->ring[number & (backlog->ring_size - 1)];
}

/* The `size` bytes of a hole, in place or else read into `spare`; NULL on failure. */
static inline void *backlog_reach(struct backlog *backlog, uint64_t address, void *spare, size_t size,
                                  struct error *error)
{
    const struct held *held = backlog_holder(backlog, address);
    if (LIKELY(held->batch.bytes))
        return held->batch.bytes + (uint32_t)address;
    return spool_read(backlog->spool, held->offset + (uint32_t)address, spare, size, error) ? NULL : spare;
}

MUST_CHECK int backlog_patch(struct backlog *backlog, uint64_t address, const void *bytes, size_t size,
                             struct error *error);

/* Closes a hole with `bytes`, which may be what backlog_reach gave. */
MUST_CHECK static inline int backlog_fill(struct backlog *backlog, uint64_t address, const void *bytes,
                                          size_t size, struct error *error)
{
    struct held *held = backlog_holder(backlog, address);
    held->holes--;
    if (UNLIKELY(!held->batch.bytes))
        return backlog_patch(backlog, address, bytes, size, error);
    if (bytes != held->batch.bytes + (uint32_t)address)
        memcpy(held->batch.bytes + (uint32_t)address, bytes, size);
    return 0;
}

/* Queues the open batch, and opens an empty one. */
MUST_CHECK int backlog_push(struct backlog *backlog, struct error *error);
/* Exchanges `batch` for the oldest queued one. Gives 1, 0 if none can leave yet, or -1. */
MUST_CHECK int backlog_take(struct backlog *backlog, struct batch *batch, struct error *error);
void backlog_release(struct backlog *backlog);

#endif
