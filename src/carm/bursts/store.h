/* Bursts, packed by row. They keep their raw counts, from which estimates can be made later. */
#ifndef CARM_BURSTS_STORE_H
#define CARM_BURSTS_STORE_H

#include "base/map.h"
#include "carm/bursts/metrics.h"
#include "spill/buckets.h"

/* Further flags of a burst, which only the store's users see. */
enum stored_flag {
    BURST_FILLER = 8,     /* no burst, but a stretch of a row about which nothing is known */
    BURST_EDGE_ZERO = 16, /* a row's first or last, with nothing but zeros: false if the trace is a cut */
};

struct stored_burst {
    struct burst burst;
    const struct plan *plan; /* of the counters read in it */
    uint32_t path;           /* its region within those around it; see `struct region_path` */
    double counts[SLOT_LIMIT];
};

/* The regions that are open, innermost last. Path 0 is empty. */
struct region_path {
    uint32_t parent, region;
    uint32_t distinct; /* the longest path within it whose last region is no recursion */
};

/* From a path's `distinct` until it gives 0, this leads through each open region once. */
static inline uint32_t path_outside(const struct region_path *paths, uint32_t path)
{
    return paths[paths[path].parent].distinct;
}

struct stored_row {
    uint64_t bursts, edge_zeros;
    int64_t end;       /* of its last burst */
    uint64_t unplaced; /* the slots that were read when no time had passed */
    bool counts;       /* it reads a counter that the roofline uses; otherwise all of it is filler */
};

struct counter_set {
    struct plan *plan;
    uint64_t bursts;
    struct range ranges[2][RANGED_METRICS]; /* without and with the mask */
};

struct burst_store {
    struct buckets buckets;
    struct stored_row *rows;
    bool is_cut;

    struct families *families;
    double access_bytes;
    struct counter_set *sets; /* the first is that of no counters */
    size_t set_count, set_capacity, latest_set;
    struct map set_of_slots;

    /* NULL if only the innermost regions are kept: a path is then its region. */
    struct region_path *paths;
    size_t path_count, path_capacity;
};

struct burst_store *store_create(uint32_t row_count, struct families *families, double access_bytes,
                                 const struct run *run, struct error *error);
void store_destroy(struct burst_store *store);

/* Each row's bursts come in order. `counts` is indexed by slot, and only `slots` are read. Fills
 * in the burst's `measured` and `work`; `region` holds its path. */
MUST_CHECK int store_add(struct burst_store *store, struct burst *burst, uint64_t slots,
                         const int64_t *counts, struct error *error);

/* These are for when every burst has been added. */
/* Takes the intensity from bursts that have only a part of what `whole` counts. Gives whether any
 * burst keeps one. */
bool store_drop_partial(struct burst_store *store, const struct plan *whole);
uint64_t store_count_bursts(const struct burst_store *store);
/* The bursts that lack some of the counters that `plan` uses. */
uint64_t store_count_partial(const struct burst_store *store, const struct plan *plan);
struct range store_range(const struct burst_store *store, enum metric metric, bool mask);

/* As plan_apply, for whole counts. */
void plan_apply_counts(const struct plan *plan, const int64_t *counts, struct work *work);

static inline bool plan_covers(const struct plan *plan, const struct plan *whole)
{
    return (plan->slots & whole->used_slots) == whole->used_slots;
}

/* Where a chunk lies among those of all rows. A zeroed place is the first. */
struct chunk_place {
    uint32_t row;
    size_t chunk;
};

/* Moves to the next chunk. Past the last, `row` is the number of rows. */
void store_advance(const struct burst_store *store, struct chunk_place *place);

/* Takes the first burst, or filler, off a chunk of `row`. */
void store_unpack(const struct burst_store *store, uint32_t row, struct text *records,
                  struct stored_burst *stored);

/* As analysis_walk, but with the fillers and all that is stored. */
MUST_CHECK int store_walk(const struct burst_store *store,
                          int (*visit)(void *context, const struct stored_burst *stored, struct error *error),
                          void *context, struct error *error);

#endif
