#include "carm/bursts/bursts.h"

#include <stdlib.h>

#include "carm/bursts/context.h"
#include "carm/bursts/diagnosis.h"
#include "carm/bursts/periods.h"
#include "carm/bursts/readings.h"
#include "carm/bursts/work.h"
#include "stages/observe.h"

/* A trace may be moved by this much, so that nothing nests at time 0. Up to here is its start. */
enum { TRACE_START = 1 };

#define NEVER INT64_MAX

/* From one reading to the next. */
struct stretch {
    struct context context; /* once everything at its start has happened */
    int64_t start;
    int64_t region_change, wait; /* the first times after its start, or NEVER */
    bool is_gap;                 /* it lies between two intervals that carry their counts */
};

/* A row. Its latest reading may still grow, until time moves on and another comes. */
struct track {
    struct reading reading;
    struct stretch closing; /* ends at that reading */
    struct stretch open;    /* starts there */
    bool knows_open_context;
    int64_t set_change; /* when the trace last named a counter set */
};

struct cutter {
    struct analysis *analysis;
    const struct rows *rows;
    struct contexts contexts;
    struct counter_bits bits;
    bool *names_set;         /* by channel; NULL if none does */
    uint32_t sample_channel; /* or 0 */
    struct track *tracks;
    int64_t start; /* of the trace: 0, or TRACE_START if it may have been moved */
    struct diagnosis diagnosis;
    struct arena arena;
};

/* The store fills in the rest, which would cost much to clear for every burst. */
static void begin_burst(struct burst *burst, uint32_t row, int64_t start, int64_t end)
{
    burst->start = start;
    burst->duration = end - start;
    burst->row = row;
    burst->flags = burst->state = burst->region = burst->window_label = 0;
    burst->window_value = 0;
}

static int add_filler(struct cutter *cutter, uint32_t row, int64_t start, int64_t end, struct error *error)
{
    struct burst filler;
    begin_burst(&filler, row, start, end);
    filler.flags = BURST_FILLER;
    return end > start ? store_add(cutter->analysis->store, &filler, 0, NULL, error) : 0;
}

/* Counts that are read when no time has passed belong to no burst. */
static void count_unplaced(struct cutter *cutter, uint64_t slots, const int64_t *counts)
{
    struct plan plan;
    struct work work;
    plan_make(&plan, cutter->analysis->families, slots, 0);
    plan_apply_counts(&plan, counts, &work);
    work_add(&cutter->diagnosis.unplaced, &work);
}

static void diagnose_reading(struct cutter *cutter, const struct verdict *verdict, const struct burst *burst)
{
    struct diagnosis *diagnosis = &cutter->diagnosis;
    diagnosis->slots |= verdict->measured;
    for (uint64_t rest = verdict->garbage; rest; rest &= rest - 1)
        tally_add(&diagnosis->garbage, burst,
                  families_slot_name(cutter->analysis->families, (int)trailing_zeros(rest)));
    if (verdict->has_baseline && !verdict->is_first)
        tally_add(&diagnosis->baselines, burst, NULL);
}

static void diagnose_burst(struct cutter *cutter, const struct stretch *stretch, const struct burst *burst)
{
    struct diagnosis *diagnosis = &cutter->diagnosis;
    int64_t end = burst->start + burst->duration;
    if ((burst->flags & BURST_EDGE_ZERO) && burst->measured)
        tally_add(&diagnosis->edge_zeros, burst, NULL);
    if (activity_is_absent(stretch->context.doing.activity) || !burst->measured)
        return;

    if (stretch->region_change < end)
        tally_add(&diagnosis->straddlers, burst, NULL);
    if (!(burst->flags & BURST_WAITING)) {
        if (stretch->wait < end)
            tally_add(&diagnosis->hidden_waits, burst, NULL);
        return;
    }
    const char *region = contexts_enclosing_region(&cutter->contexts, &stretch->context, burst);
    if (region)
        tally_add(&diagnosis->region_waits, burst, region);
}

/* Makes a burst of the stretch that the row's latest reading ends. */
static int close_stretch(struct cutter *cutter, uint32_t row, bool is_last, struct error *error)
{
    struct track *track = &cutter->tracks[row];
    const struct stretch *stretch = &track->closing;
    int64_t end = track->open.start;
    struct burst burst;
    begin_burst(&burst, row, stretch->start, end);

    track->reading.changes_set |= track->set_change == end;
    struct verdict verdict = reading_close(&track->reading, &cutter->bits, burst.duration);
    diagnose_reading(cutter, &verdict, &burst);
    if (verdict.is_blank && (verdict.is_first || is_last) && !stretch->is_gap && burst.duration > 0) {
        /* Paraver's cutter ends each thread with a reading of zeros, at the trace's very end. */
        burst.flags |= BURST_EDGE_ZERO;
        tally_add(&cutter->diagnosis.blank_edges, &burst, NULL);
        if (!verdict.is_first && burst.start + burst.duration == cutter->analysis->end)
            cutter->analysis->store->is_cut = true;
    }
    bool is_no_time = stretch->is_gap || (verdict.is_first && end <= cutter->start);
    if (is_no_time)
        cutter->analysis->store->rows[row].unplaced |= verdict.measured;
    if (is_no_time && !verdict.is_blank)
        count_unplaced(cutter, verdict.measured, track->reading.counts);
    if (is_no_time || (verdict.is_blank && activity_is_absent(stretch->context.doing.activity)))
        return add_filler(cutter, row, stretch->start, end, error);

    if (contexts_label(&cutter->contexts, &stretch->context, &burst, error) ||
        store_add(cutter->analysis->store, &burst, verdict.measured, track->reading.counts, error))
        return -1;
    work_add(&cutter->analysis->total, &burst.work);
    diagnose_burst(cutter, stretch, &burst);
    return 0;
}

static void settle_open_context(struct cutter *cutter, uint32_t row)
{
    struct track *track = &cutter->tracks[row];
    int64_t time = track->open.start > TRACE_START ? track->open.start : TRACE_START;
    contexts_current(&cutter->contexts, row, time + cutter->rows->origin, &track->open.context);
    track->knows_open_context = true;
}

static int add_counts(struct cutter *cutter, uint32_t row, int64_t time, const struct event *event,
                      struct error *error)
{
    struct track *track = &cutter->tracks[row];
    if (time > track->open.start) {
        track->open.is_gap = event->kind == EVENT_SAMPLE && (event->flags & EVENT_CONTINUES);
        if (track->reading.present && close_stretch(cutter, row, false, error))
            return -1;
        track->closing = track->open;
        track->open.start = time;
        track->open.region_change = track->open.wait = NEVER;
        track->knows_open_context = false;
    }
    reading_add(&track->reading, &cutter->bits, event);
    /* A cut opens with zeros, as after a gap, but closes with its share of the next reading. */
    if (UNLIKELY(event->flags & EVENT_EDGE) && (event->flags & EVENT_CONTINUES) && track->reading.nonzero)
        track->closing.is_gap = false;
    return 0;
}

static bool names_counter_set(const struct cutter *cutter, const struct event *event)
{
    bool found = cutter->names_set[event->channel] && event->kind != EVENT_POP;
    for (size_t i = 0; i < event->field_count; i++)
        found |= cutter->names_set[event_fields(event)[i].channel];
    return found;
}

static int apply_event(struct cutter *cutter, const struct event *event, struct error *error)
{
    uint32_t row = cutter->rows->row_of[event->container];
    if (row == NO_ROW)
        return 0;
    struct track *track = &cutter->tracks[row];
    int64_t time = event->time - cutter->rows->origin;
    if (!track->knows_open_context && time > track->open.start && time > TRACE_START)
        settle_open_context(cutter, row);
    if (event_has_counts(event, &cutter->bits) && add_counts(cutter, row, time, event, error))
        return -1;
    if (cutter->sample_channel)
        cutter->diagnosis.sampled |=
            periods_in_event(cutter->contexts.definitions, &cutter->bits, cutter->sample_channel, event);
    if (cutter->names_set && names_counter_set(cutter, event)) {
        /* The set may be named before or after the counts of the same instant. */
        track->reading.changes_set |= track->set_change == track->open.start;
        track->reading.names_sets = true;
        track->set_change = time;
    }

    int changes = contexts_apply(&cutter->contexts, row, event, error);
    if (changes <= 0 || !track->knows_open_context)
        return changes < 0 ? -1 : 0;
    if ((changes & CHANGES_REGION) && track->open.region_change == NEVER)
        track->open.region_change = time;
    if ((changes & STARTS_WAITING) && track->open.wait == NEVER)
        track->open.wait = time;
    return 0;
}

static int apply_batch(void *cutter, const struct batch *batch, struct error *error)
{
    FOR_EACH_EVENT(event, batch)
    {
        if (apply_event(cutter, event, error))
            return -1;
    }
    return 0;
}

static int init_tracks(struct cutter *cutter, struct error *error)
{
    size_t slots = cutter->bits.slot_count;
    cutter->tracks =
        arena_allocate(&cutter->arena, (cutter->rows->count + (size_t)1) * sizeof *cutter->tracks);
    if (!cutter->tracks)
        return fail_memory(error);
    for (uint32_t row = 0; row < cutter->rows->count; row++) {
        struct track *track = &cutter->tracks[row];
        track->open.region_change = track->open.wait = track->set_change = NEVER;
        track->reading.counts = arena_allocate(&cutter->arena, (slots + 1) * sizeof *track->reading.counts);
        track->reading.channels =
            arena_allocate(&cutter->arena, (slots + 1) * sizeof *track->reading.channels);
        if (!track->reading.counts || !track->reading.channels)
            return fail_memory(error);
    }
    return 0;
}

static int find_set_channels(struct cutter *cutter, const struct definitions *definitions,
                             struct error *error)
{
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        if (!channel_names_counter_set(&definitions->channels[id]))
            continue;
        if (!cutter->names_set)
            cutter->names_set =
                arena_allocate(&cutter->arena, (definitions->channel_count + (size_t)1) * sizeof(bool));
        if (!cutter->names_set)
            return fail_memory(error);
        cutter->names_set[id] = true;
    }
    return 0;
}

static int cut_into_bursts(struct cutter *cutter, struct source *source,
                           const struct analysis_options *options, struct error *error)
{
    const struct definitions *definitions = source->definitions;
    if (counter_bits_init(&cutter->bits, definitions, cutter->analysis->families, error) ||
        find_set_channels(cutter, definitions, error) || init_tracks(cutter, error) ||
        contexts_init(&cutter->contexts, cutter->analysis, cutter->rows, definitions, options, error))
        return -1;

    cutter->sample_channel = periods_channel(definitions);
    cutter->diagnosis.sampled = periods_in_values(definitions, &cutter->bits, cutter->sample_channel);
    if (consume_events(source, apply_batch, cutter, error))
        return -1;
    for (uint32_t row = 0; row < cutter->rows->count; row++) {
        const struct track *track = &cutter->tracks[row];
        if (track->reading.present && close_stretch(cutter, row, true, error))
            return -1;
        if (add_filler(cutter, row, track->open.start, cutter->analysis->end, error))
            return -1;
    }

    struct analysis *analysis = cutter->analysis;
    plan_make(&analysis->plan, analysis->families, cutter->diagnosis.slots, analysis->store->access_bytes);
    if (diagnosis_require_counters(analysis, definitions, error))
        return -1;
    struct diagnosis *diagnosis = &cutter->diagnosis;
    diagnosis->sampled &= diagnosis->slots;
    if (diagnosis->sampled && spread_periods(analysis, diagnosis->sampled, &diagnosis->unplaced, error))
        return -1;
    diagnosis->counts_both = store_drop_partial(analysis->store, &analysis->plan);
    analysis->burst_count = store_count_bursts(analysis->store);
    diagnosis_report(diagnosis, analysis);
    return 0;
}

int find_bursts(struct analysis *analysis, struct source *source, const struct rows *rows,
                const struct analysis_options *options, struct error *error)
{
    struct cutter cutter = {.analysis = analysis, .rows = rows};
    cutter.start = rows->survey->first > rows->origin ? TRACE_START : 0;
    int status = cut_into_bursts(&cutter, source, options, error);
    contexts_release(&cutter.contexts);
    counter_bits_release(&cutter.bits);
    arena_release(&cutter.arena);
    return status;
}
