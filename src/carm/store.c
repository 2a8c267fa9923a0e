#include "carm/store.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/bits.h"

enum { SET_LIMIT = 4096, FIXED_NUMBERS = 8 };

_Static_assert(8 * (FIXED_NUMBERS + SLOT_LIMIT) <= RECORD_LIMIT, "a burst fits a record");

/* A number's low three bits tell how many more bytes it takes, so neither end has a loop. */
static char *pack(char *out, uint64_t number)
{
    unsigned more = 0;
    for (uint64_t rest = number >> 5; rest; rest >>= 8)
        more++;
    store_little(out, number << 3 | more, 8);
    return out + 1 + more;
}

static uint64_t unpack(const char **at)
{
    uint64_t word = load_little(*at, 8);
    unsigned more = word & 7;
    *at += 1 + more;
    return (word & UINT64_MAX >> (56 - 8 * more)) >> 3;
}

static int add_set(struct burst_store *store, uint64_t slots, size_t *index, struct error *error)
{
    if (store->set_count == SET_LIMIT)
        return fail(error, "the counters are read in more than %d combinations", SET_LIMIT);
    if (ARRAY_RESERVE(store->sets, store->set_capacity, store->set_count + 1))
        return fail_memory(error);
    uint64_t *known = map_insert(&store->set_of_slots, slots, 0);
    struct plan *plan = known ? malloc(sizeof *plan) : NULL;
    if (!plan)
        return fail_memory(error);

    plan_make(plan, store->families, slots, store->access_bytes);
    *index = store->set_count++;
    *known = *index;
    store->sets[*index].plan = plan;
    return 0;
}

static int find_set(struct burst_store *store, uint64_t slots, size_t *index, struct error *error)
{
    const uint64_t *known = map_find(&store->set_of_slots, slots, 0);
    if (!known)
        return add_set(store, slots, index, error);
    *index = (size_t)*known;
    return 0;
}

static int init(struct burst_store *store, uint32_t row_count, const struct run *run, struct error *error)
{
    for (int metric = 0; metric < RANGED_METRICS; metric++)
        store->ranges[0][metric].lowest = store->ranges[1][metric].lowest = INFINITY;
    store->rows = calloc((size_t)row_count + 1, sizeof *store->rows);
    if (!store->rows)
        return fail_memory(error);
    size_t empty;
    if (add_set(store, 0, &empty, error))
        return -1;
    return buckets_init(&store->buckets, row_count, run->memory / 8, run, error);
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
    if (init(store, row_count, run, error)) {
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

static void widen(struct range *range, double value)
{
    range->lowest = value < range->lowest ? value : range->lowest;
    range->highest = value > range->highest ? value : range->highest;
}

static void widen_ranges(struct burst_store *store, const struct burst *burst)
{
    double values[METRIC_COUNT];
    metrics_of(burst, NULL, false, values);
    for (int metric = 0; metric < RANGED_METRICS; metric++) {
        widen(&store->ranges[false][metric], values[metric]);
        widen(&store->ranges[true][metric], burst->flags & BURST_MASKED ? 0 : values[metric]);
    }
}

static void count_burst(struct burst_store *store, const struct burst *burst, struct counter_set *set)
{
    if (burst->flags & BURST_FILLER)
        return;
    store->rows[burst->row].bursts++;
    store->rows[burst->row].counts |= set->plan->slots != 0;
    if (burst->flags & BURST_EDGE_ZERO)
        store->edge_zeros++;
    else
        set->bursts++;
}

static uint64_t count_row_bursts(const struct burst_store *store, bool counts)
{
    uint64_t count = 0;
    for (uint32_t row = 0; row < store->buckets.count; row++)
        count += store->rows[row].counts == counts ? store->rows[row].bursts : 0;
    return count;
}

uint64_t store_count_bursts(const struct burst_store *store)
{
    return count_row_bursts(store, true) - (store->is_cut ? store->edge_zeros : 0);
}

uint64_t store_count_partial(const struct burst_store *store, const struct plan *plan)
{
    uint64_t count = 0;
    for (size_t i = 0; i < store->set_count; i++)
        count += plan_covers(store->sets[i].plan, plan) ? 0 : store->sets[i].bursts;
    return count - count_row_bursts(store, false);
}

struct range store_range(const struct burst_store *store, enum metric metric, bool mask)
{
    return store->ranges[mask][metric];
}

static char *pack_context(char *out, const struct burst *burst)
{
    out = pack(out, burst->flags);
    out = pack(out, (uint64_t)burst->start);
    out = pack(out, (uint64_t)burst->duration);
    out = pack(out, burst->state);
    out = pack(out, burst->region);
    if (!(burst->flags & BURST_IN_WINDOW))
        return out;
    out = pack(out, burst->window_label);
    memcpy(out, &burst->window_value, sizeof burst->window_value);
    return out + sizeof burst->window_value;
}

int store_add(struct burst_store *store, struct burst *burst, uint64_t slots, const int64_t *counts,
              struct error *error)
{
    size_t index = 0;
    if (find_set(store, slots, &index, error))
        return -1;
    size_t size = 8 * ((size_t)FIXED_NUMBERS + families_slot_count(store->families));
    char *out = buckets_room(&store->buckets, burst->row, size, error);
    if (!out)
        return -1;

    double reals[SLOT_LIMIT];
    out = pack(pack_context(out, burst), index);
    for (uint64_t rest = slots; rest; rest &= rest - 1) {
        unsigned slot = trailing_zeros(rest);
        out = pack(out, (uint64_t)counts[slot]);
        reals[slot] = (double)counts[slot];
    }
    buckets_commit(&store->buckets, burst->row, out);

    burst->measured = store->sets[index].plan->flags;
    plan_apply(store->sets[index].plan, reals, &burst->work);
    count_burst(store, burst, &store->sets[index]);
    widen_ranges(store, burst);
    return 0;
}

void store_advance(const struct burst_store *store, struct chunk_place *place)
{
    if (++place->chunk == buckets_chunk_count(&store->buckets, place->row))
        *place = (struct chunk_place){.row = place->row + 1};
}

static const char *unpack_context(const struct burst_store *store, const char *at,
                                  struct stored_burst *stored)
{
    struct burst *burst = &stored->burst;
    burst->flags = (unsigned)unpack(&at);
    burst->start = (int64_t)unpack(&at);
    burst->duration = (int64_t)unpack(&at);
    burst->state = (uint32_t)unpack(&at);
    stored->path = (uint32_t)unpack(&at);
    burst->region = store->paths ? store->paths[stored->path].region : stored->path;
    burst->window_label = 0;
    burst->window_value = 0;
    if (!(burst->flags & BURST_IN_WINDOW))
        return at;
    burst->window_label = (uint32_t)unpack(&at);
    memcpy(&burst->window_value, at, sizeof burst->window_value);
    return at + sizeof burst->window_value;
}

void store_unpack(const struct burst_store *store, uint32_t row, struct text *records,
                  struct stored_burst *stored)
{
    const char *at = unpack_context(store, records->bytes, stored);
    stored->plan = store->sets[unpack(&at)].plan;
    for (uint64_t rest = stored->plan->slots; rest; rest &= rest - 1)
        stored->counts[trailing_zeros(rest)] = (double)(int64_t)unpack(&at);
    *records = (struct text){at, records->length - (size_t)(at - records->bytes)};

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
