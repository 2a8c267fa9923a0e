#include "carm/bursts/periods.h"

#include "base/number.h"
#include "carm/bursts/store.h"
#include "carm/bursts/work.h"

uint32_t periods_channel(const struct definitions *definitions)
{
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        if (strcmp(definitions->channels[id].name, "Sample") == 0)
            return id;
    }
    return 0;
}

static uint64_t slot_named(const struct definitions *definitions, const struct counter_bits *bits,
                           struct text name)
{
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        if (bits->of_channel[id] < bits->slot_count && text_is(name, definitions->channels[id].name))
            return UINT64_C(1) << bits->of_channel[id];
    }
    return 0;
}

uint64_t periods_in_values(const struct definitions *definitions, const struct counter_bits *bits,
                           uint32_t channel)
{
    uint64_t slots = 0;
    for (uint32_t id = 1; channel && id <= definitions->value_count; id++) {
        if (definitions->values[id].channel == channel)
            slots |= slot_named(definitions, bits, text_of(definitions->values[id].label));
    }
    return slots;
}

uint64_t periods_in_event(const struct definitions *definitions, const struct counter_bits *bits,
                          uint32_t channel, const struct event *event)
{
    for (size_t i = 0; i < event->field_count; i++) {
        const struct field *field = &event_fields(event)[i];
        if (field->channel == channel && field->type == FIELD_TEXT)
            return slot_named(definitions, bits, field_text(event, field));
    }
    return 0;
}

struct sample {
    int64_t time, count; /* the time is NO_SAMPLE past a row's last */
};

#define NO_SAMPLE INT64_MAX

/* Reads ahead of the bursts, through one counter's samples in one row. */
struct cursor {
    struct chunk_place place;
    struct buffer scratch;
    struct text records;
    struct sample next;
    int64_t from, to, count, given; /* the present period, and how much of it bursts have had */
    bool is_measured;
};

struct spreader {
    struct analysis *analysis;
    struct burst_store *spread;
    uint64_t slots;
    uint32_t row;
    struct work *unplaced;
    struct cursor cursors[SLOT_LIMIT];
};

static int read_ahead(struct spreader *spreader, unsigned slot, struct error *error)
{
    const struct burst_store *store = spreader->analysis->store;
    struct cursor *cursor = &spreader->cursors[slot];
    struct stored_burst stored;

    cursor->next = (struct sample){NO_SAMPLE, 0};
    while (cursor->records.length || cursor->place.row == spreader->row) {
        if (!cursor->records.length) {
            if (buckets_read(&store->buckets, spreader->row, cursor->place.chunk, &cursor->scratch,
                             &cursor->records, error))
                return -1;
            store_advance(store, &cursor->place);
            continue;
        }
        store_unpack(store, spreader->row, &cursor->records, &stored);
        if (stored.plan->slots >> slot & 1) {
            cursor->next =
                (struct sample){stored.burst.start + stored.burst.duration, (int64_t)stored.counts[slot]};
            break;
        }
    }
    return 0;
}

/* After the last sample, the count is unknown until the next one is well overdue: then it is none. */
static int next_period(struct spreader *spreader, unsigned slot, struct error *error)
{
    struct cursor *cursor = &spreader->cursors[slot];
    int64_t row_end = spreader->analysis->store->rows[spreader->row].end;
    cursor->is_measured =
        cursor->next.time != NO_SAMPLE || (row_end - cursor->to) / 2 > cursor->to - cursor->from;
    cursor->from = cursor->to;
    cursor->to = cursor->next.time;
    cursor->count = cursor->next.count;
    cursor->given = 0;
    return read_ahead(spreader, slot, error);
}

/* A first period began before the trace did, unless it ends much later than the second one lasts. */
static int first_period(struct spreader *spreader, unsigned slot, struct error *error)
{
    const struct analysis *analysis = spreader->analysis;
    struct cursor *cursor = &spreader->cursors[slot];
    *cursor = (struct cursor){.place.row = spreader->row, .scratch = cursor->scratch};
    if (read_ahead(spreader, slot, error) || next_period(spreader, slot, error))
        return -1;
    if ((analysis->store->rows[spreader->row].unplaced >> slot & 1) || cursor->next.time == NO_SAMPLE ||
        cursor->to / 2 > cursor->next.time - cursor->to)
        return 0;

    struct plan plan;
    struct work work;
    double counts[SLOT_LIMIT];
    counts[slot] = (double)cursor->count;
    plan_make(&plan, analysis->families, UINT64_C(1) << slot & analysis->plan.used_slots, 0);
    plan_apply(&plan, counts, &work);
    work_add(spreader->unplaced, &work);
    cursor->is_measured = false;
    return 0;
}

static int spread_burst(void *context, const struct stored_burst *stored, struct error *error)
{
    struct spreader *spreader = context;
    struct burst burst = stored->burst;
    int64_t end = burst.start + burst.duration;
    int64_t counts[SLOT_LIMIT];
    uint64_t slots = stored->plan->slots & ~spreader->slots;

    for (uint64_t rest = slots; rest; rest &= rest - 1)
        counts[trailing_zeros(rest)] = (int64_t)stored->counts[trailing_zeros(rest)];
    bool is_new_row = burst.row != spreader->row;
    spreader->row = burst.row;
    for (uint64_t rest = spreader->slots; rest; rest &= rest - 1) {
        unsigned slot = trailing_zeros(rest);
        struct cursor *cursor = &spreader->cursors[slot];
        if (is_new_row && first_period(spreader, slot, error))
            return -1;
        if (end > cursor->to && next_period(spreader, slot, error))
            return -1;
        if (!cursor->is_measured || (burst.flags & BURST_FILLER))
            continue;
        int64_t due = 0;
        multiply_divide(cursor->count, (uint64_t)(end - cursor->from), (uint64_t)(cursor->to - cursor->from),
                        &due);
        counts[slot] = due - cursor->given;
        cursor->given = due;
        slots |= UINT64_C(1) << slot;
    }
    burst.region = stored->path;
    if (store_add(spreader->spread, &burst, slots, counts, error))
        return -1;
    work_add(&spreader->analysis->total, &burst.work);
    return 0;
}

int spread_periods(struct analysis *analysis, uint64_t slots, struct work *unplaced, struct error *error)
{
    struct burst_store *store = analysis->store;
    struct spreader spreader = {
        .analysis = analysis, .slots = slots, .row = UINT32_MAX, .unplaced = unplaced};
    spreader.spread =
        store_create(analysis->row_count, store->families, store->access_bytes, analysis->run, error);
    if (!spreader.spread)
        return -1;
    analysis->total = (struct work){0};
    int status = store_walk(store, spread_burst, &spreader, error);
    for (unsigned slot = 0; slot < SLOT_LIMIT; slot++)
        buffer_release(&spreader.cursors[slot].scratch);

    analysis->store = spreader.spread;
    analysis->store->is_cut = store->is_cut;
    analysis->store->paths = store->paths;
    analysis->store->path_count = store->path_count;
    analysis->store->path_capacity = store->path_capacity;
    store->paths = NULL;
    store_destroy(store);
    return status;
}
