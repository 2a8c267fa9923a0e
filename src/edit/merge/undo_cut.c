#include "edit/merge/undo_cut.h"

#include "base/number.h"

enum { QUEUE_SHIFT = 32 };

static void add_count(struct field *count, const struct field *share)
{
    if (count->exponent == share->exponent) {
        bool were_positive = (count->number >= 0 || count->type == FIELD_UNSIGNED) &&
                             (share->number >= 0 || share->type == FIELD_UNSIGNED);
        count->number = (int64_t)((uint64_t)count->number + (uint64_t)share->number);
        count->type = were_positive && count->number < 0 ? FIELD_UNSIGNED : FIELD_NUMBER;
        return;
    }
    struct decimal sum = decimal_add((struct decimal){count->number, count->exponent},
                                     (struct decimal){share->number, share->exponent});
    count->number = sum.mantissa;
    count->exponent = (int16_t)sum.exponent;
}

static void return_shares(struct undo_cut *undo, struct event *event)
{
    for (size_t i = 0; i < event->field_count; i++) {
        struct field *count = &event_fields(event)[i];
        uint32_t track = tracks_find(&undo->shares.tracks, event->container, count->channel);
        struct field *share = track ? &undo->shares.items[track - 1].reading : NULL;
        if (share && share->number) {
            add_count(count, share);
            share->number = 0;
        }
    }
}

/* A container may read one counter twice in an instant, so a share is added to any that waits. */
static int keep_shares(struct undo_cut *undo, struct event *sample, struct error *error)
{
    return_shares(undo, sample);
    return latest_readings_follow(&undo->shares, undo->definitions, CHANNEL_COUNTER, sample, error);
}

static uint64_t queue_key(const struct event *interval)
{
    return (uint64_t)interval->container << QUEUE_SHIFT | interval->value;
}

static int add_loose_end(struct loose_ends *ends, const struct event *interval, struct error *error)
{
    uint64_t *queue = map_insert(&ends->queues, queue_key(interval), 0);
    uint64_t *offset = queue ? map_insert(&ends->offsets, queue_key(interval), *queue >> QUEUE_SHIFT) : NULL;
    if (!offset)
        return fail_memory(error);
    *queue += UINT64_C(1) << QUEUE_SHIFT;
    *offset = ends->intervals.length;
    return batch_copy(&ends->intervals, interval) ? 0 : fail_memory(error);
}

static struct event *take_loose_end(struct loose_ends *ends, const struct event *piece)
{
    uint64_t *queue = map_find(&ends->queues, queue_key(piece), 0);
    const uint64_t *offset = queue ? map_find(&ends->offsets, queue_key(piece), (uint32_t)*queue) : NULL;
    if (!offset)
        return NULL;
    ++*queue;
    return (struct event *)(ends->intervals.bytes + *offset);
}

static void release_loose_ends(struct loose_ends *ends)
{
    batch_release(&ends->intervals);
    map_release(&ends->queues);
    map_release(&ends->offsets);
}

/* Makes `piece` the whole so far, and marks `earlier` as taken. */
static void join_pieces(const struct undo_cut *undo, struct event *earlier, struct event *piece)
{
    piece->time = earlier->time;
    piece->flags = earlier->flags;
    for (size_t i = 0; i < piece->field_count && i < earlier->field_count; i++) {
        struct field *count = &event_fields(piece)[i];
        const struct field *share = &event_fields(earlier)[i];
        if (count->channel == share->channel && field_is(undo->definitions, count, CHANNEL_COUNTER))
            add_count(count, share);
    }
    earlier->container = 0;
}

static int give(struct batch *out, const struct event *event, struct error *error)
{
    return batch_copy(out, event) ? 0 : fail_memory(error);
}

static int mend_interval(struct undo_cut *undo, struct event *piece, struct batch *out, struct error *error)
{
    bool continues = undo->joins_start && piece->flags & EVENT_CONTINUES && piece->time == undo->start;
    struct event *earlier = continues ? take_loose_end(&undo->earlier, piece) : NULL;
    if (earlier)
        join_pieces(undo, earlier, piece);
    if (*interval_end(piece) == undo->end)
        return undo->joins_end ? add_loose_end(&undo->later, piece, error) : give(out, piece, error);
    if (!(piece->flags & EVENT_CONTINUES))
        piece->flags &= (uint8_t)~EVENT_EDGE;
    return give(out, piece, error);
}

int undo_cut_mend(struct undo_cut *undo, struct event *event, struct batch *out, struct error *error)
{
    if (event->kind == EVENT_INTERVAL)
        return mend_interval(undo, event, out, error);
    bool is_made = undo_cut_is_made(event);
    if (is_made && undo->joins_start && event->time == undo->start)
        return 0;
    if (is_made && undo->joins_end && event->time == undo->end)
        return keep_shares(undo, event, error);
    if (undo->joins_start)
        return_shares(undo, event);
    return give(out, event, error);
}

int undo_cut_end_part(struct undo_cut *undo, struct batch *out, struct error *error)
{
    FOR_EACH_EVENT(interval, &undo->earlier.intervals)
    {
        if (interval->container && give(out, interval, error))
            return -1;
    }
    release_loose_ends(&undo->earlier);
    undo->earlier = undo->later;
    undo->later = (struct loose_ends){0};
    if (!undo->joins_end)
        latest_readings_release(&undo->shares);
    return 0;
}

void undo_cut_release(struct undo_cut *undo)
{
    latest_readings_release(&undo->shares);
    release_loose_ends(&undo->earlier);
    release_loose_ends(&undo->later);
}
