#include "carm/bursts/store.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/bits.h"

enum { SET_LIMIT = 4096 };

/* A record is this, then a `packed_window` if it is in one, and then each count of its set.
 * Fixed sizes unpack several times faster than numbers of varying length. */
struct packed_burst {
    int64_t start, duration;
    uint32_t state, path;
    uint16_t set;
    uint8_t flags;
    uint8_t count_size; /* bytes */
};

struct packed_window {
    double value;
    uint32_t label;
};

/* Without the padding at their ends. */
enum {
    BURST_SIZE = offsetof(struct packed_burst, count_size) + sizeof(uint8_t),
    WINDOW_SIZE = offsetof(struct packed_window, label) + sizeof(uint32_t),
};

_Static_assert(BURST_SIZE + WINDOW_SIZE + 8 * SLOT_LIMIT <= RECORD_LIMIT, "a burst fits a record");

/* Makes the set of these slots the latest, adding it if it is new. */
static int select_set(struct burst_store *store, uint64_t slots, struct error *error)
{
    const uint64_t *found = map_find(&store->set_of_slots, slots, 0);
    if (found) {
        store->latest_set = (size_t)*found;
        return 0;
    }
    if (store->set_count == SET_LIMIT)
        return fail(error, "the counters are read in more than %d combinations", SET_LIMIT);
    if (ARRAY_RESERVE(store->sets, store->set_capacity, store->set_count + 1))
        return fail_memory(error);
    uint64_t *known = map_insert(&store->set_of_slots, slots, 0);
    struct plan *plan = known ? malloc(sizeof *plan) : NULL;
    if (!plan)
        return fail_memory(error);

    plan_make(plan, store->families, slots, store->access_bytes);
    *known = store->latest_set = store->set_count++;
    struct counter_set *set = &store->sets[store->latest_set];
    set->plan = plan;
    for (int metric = 0; metric < RANGED_METRICS; metric++)
        set->ranges[0][metric].lowest = set->ranges[1][metric].lowest = INFINITY;
    return 0;
}

struct burst_store *store_create(uint32_t row_count, struct families *families, double access_bytes,
                                 const struct run *run, struct error *error)
{
    struct burst_store *store = calloc(1, sizeof *store);
    if (!store) {
        fail_memory(error);
        return NULL;
    }
    store->families = families;
    store->access_bytes = access_bytes;
    store->rows = calloc((size_t)row_count + 1, sizeof *store->rows);
    if (!store->rows)
        fail_memory(error);
    if (!store->rows || select_set(store, 0, error) ||
        buckets_init(&store->buckets, row_count, run_share(run, SHARE_BURSTS), run, error)) {
        store_destroy(store);
        return NULL;
    }
    return store;
}

void store_destroy(struct burst_store *store)
{
    if (!store)
        return;
    for (size_t i = 0; i < store->set_count; i++)
        free(store->sets[i].plan);
    free(store->sets);
    map_release(&store->set_of_slots);
    buckets_release(&store->buckets);
    free(store->rows);
    free(store->paths);
    free(store);
}

static void widen_range(struct range *range, double value)
{
    range->lowest = value < range->lowest ? value : range->lowest;
    range->highest = value > range->highest ? value : range->highest;
}

static void count_burst(struct burst_store *store, const struct burst *burst, struct counter_set *set)
{
    if (burst->flags & BURST_FILLER)
        return;
    store->rows[burst->row].bursts++;
    store->rows[burst->row].end = burst->start + burst->duration;
    store->rows[burst->row].counts |= set->plan->slots != 0;
    bool is_edge_zero = burst->flags & BURST_EDGE_ZERO;
    store->rows[burst->row].edge_zeros += is_edge_zero;
    set->bursts += !is_edge_zero;
}

bool store_drop_partial(struct burst_store *store, const struct plan *whole)
{
    bool has_intensity = false;
    for (size_t i = 0; i < store->set_count; i++) {
        struct plan *plan = store->sets[i].plan;
        plan_drop_partial(plan, whole, store->families);
        has_intensity |= (plan->flags & PLAN_FLOPS) && (plan->flags & PLAN_ACCESSES);
    }
    return has_intensity;
}

uint64_t store_count_bursts(const struct burst_store *store)
{
    uint64_t count = 0;
    for (const struct stored_row *row = store->rows; row < store->rows + store->buckets.count; row++)
        count += row->counts ? row->bursts - (store->is_cut ? row->edge_zeros : 0) : 0;
    return count;
}

uint64_t store_count_partial(const struct burst_store *store, const struct plan *plan)
{
    uint64_t count = 0;
    for (size_t i = 0; i < store->set_count; i++)
        count += plan_covers(store->sets[i].plan, plan) ? 0 : store->sets[i].bursts;
    for (const struct stored_row *row = store->rows; row < store->rows + store->buckets.count; row++)
        count -= row->counts ? 0 : row->bursts - row->edge_zeros;
    return count;
}

struct range store_range(const struct burst_store *store, enum metric metric, bool mask)
{
    struct range range = {INFINITY, 0};
    for (const struct counter_set *set = store->sets; set < store->sets + store->set_count; set++) {
        const struct range *own = &set->ranges[mask][metric];
        bool is_measured = metric == METRIC_GFLOPS || (set->plan->flags & PLAN_ACCESSES);
        if (own->lowest > own->highest)
            continue;
        widen_range(&range, is_measured ? own->lowest : 0);
        widen_range(&range, is_measured ? own->highest : 0);
    }
    return range;
}

static int pack_burst(struct burst_store *store, const struct burst *burst, size_t set, const int64_t *counts,
                      struct error *error)
{
    uint64_t slots = store->sets[set].plan->slots;
    uint64_t all_bits = 0;
    size_t size = BURST_SIZE + WINDOW_SIZE;
    for (uint64_t rest = slots; rest; rest &= rest - 1, size += 8)
        all_bits |= (uint64_t)counts[trailing_zeros(rest)];
    char *out = buckets_room(&store->buckets, burst->row, size, error);
    if (!out)
        return -1;

    unsigned count_size = (bit_width(all_bits) + 7) / 8;
    struct packed_burst packed = {burst->start,  burst->duration,       burst->state,       burst->region,
                                  (uint16_t)set, (uint8_t)burst->flags, (uint8_t)count_size};
    memcpy(out, &packed, BURST_SIZE);
    out += BURST_SIZE;
    if (burst->flags & BURST_IN_WINDOW) {
        struct packed_window window = {burst->window_value, burst->window_label};
        memcpy(out, &window, WINDOW_SIZE);
        out += WINDOW_SIZE;
    }
    for (uint64_t rest = slots; rest; rest &= rest - 1, out += count_size)
        store_little(out, (uint64_t)counts[trailing_zeros(rest)], 8);
    buckets_commit(&store->buckets, burst->row, out);
    return 0;
}

void plan_apply_counts(const struct plan *plan, const int64_t *counts, struct work *work)
{
    double reals[SLOT_LIMIT];
    for (uint64_t rest = plan->slots; rest; rest &= rest - 1)
        reals[trailing_zeros(rest)] = (double)counts[trailing_zeros(rest)];
    plan_apply(plan, reals, work);
}

int store_add(struct burst_store *store, struct burst *burst, uint64_t slots, const int64_t *counts,
              struct error *error)
{
    if (UNLIKELY(store->sets[store->latest_set].plan->slots != slots) && select_set(store, slots, error))
        return -1;
    struct counter_set *set = &store->sets[store->latest_set];
    burst->measured = set->plan->flags;
    plan_apply_counts(set->plan, counts, &burst->work);
    count_burst(store, burst, set);

    double values[RANGED_METRICS];
    struct point point = point_of(&burst->work, burst->measured, (double)burst->duration);
    metrics_of_point(&point, values);
    for (int metric = 0; metric < RANGED_METRICS; metric++) {
        widen_range(&set->ranges[false][metric], values[metric]);
        widen_range(&set->ranges[true][metric], burst->flags & BURST_MASKED ? 0 : values[metric]);
    }

    return pack_burst(store, burst, store->latest_set, counts, error);
}

void store_advance(const struct burst_store *store, struct chunk_place *place)
{
    if (++place->chunk == buckets_chunk_count(&store->buckets, place->row))
        *place = (struct chunk_place){.row = place->row + 1};
}

static const char *unpack_burst(const struct burst_store *store, const char *at, struct stored_burst *stored)
{
    struct packed_burst packed;
    memcpy(&packed, at, BURST_SIZE);
    struct burst *burst = &stored->burst;
    burst->start = packed.start;
    burst->duration = packed.duration;
    burst->flags = packed.flags;
    burst->state = packed.state;
    burst->region = store->paths ? store->paths[packed.path].region : packed.path;
    stored->path = packed.path;
    stored->plan = store->sets[packed.set].plan;

    at += BURST_SIZE;
    struct packed_window window = {0};
    if (burst->flags & BURST_IN_WINDOW) {
        memcpy(&window, at, WINDOW_SIZE);
        at += WINDOW_SIZE;
    }
    burst->window_value = window.value;
    burst->window_label = window.label;
    uint64_t mask = UINT64_MAX >> (64 - 8 * packed.count_size);
    for (uint64_t rest = stored->plan->slots; rest; rest &= rest - 1, at += packed.count_size)
        stored->counts[trailing_zeros(rest)] = (double)(int64_t)(load_little(at, 8) & mask);
    return at;
}

void store_unpack(const struct burst_store *store, uint32_t row, struct text *records,
                  struct stored_burst *stored)
{
    const char *end = unpack_burst(store, records->bytes, stored);
    *records = (struct text){end, records->length - (size_t)(end - records->bytes)};

    /* Neither could be known before the trace's end. */
    struct burst *burst = &stored->burst;
    if (!store->rows[row].counts || (store->is_cut && (burst->flags & BURST_EDGE_ZERO))) {
        burst->flags |= BURST_FILLER;
        stored->plan = store->sets[0].plan;
    }
    burst->flags &= ~(unsigned)BURST_EDGE_ZERO;
    burst->row = row;
    burst->measured = stored->plan->flags;
    plan_apply(stored->plan, stored->counts, &burst->work);
}

int store_walk(const struct burst_store *store,
               int (*visit)(void *context, const struct stored_burst *stored, struct error *error),
               void *context, struct error *error)
{
    struct buffer scratch = {0};
    struct stored_burst stored;
    int status = 0;
    struct chunk_place place = {0};
    for (; status == 0 && place.row < store->buckets.count; store_advance(store, &place)) {
        struct text records = {0};
        status = buckets_read(&store->buckets, place.row, place.chunk, &scratch, &records, error);
        while (status == 0 && records.length > 0) {
            store_unpack(store, place.row, &records, &stored);
            status = visit(context, &stored, error);
        }
    }
    buffer_release(&scratch);
    return status;
}
