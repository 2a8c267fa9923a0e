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

static uint64_t queue_key(const struct event *interval)
{
    return (uint64_t)interval->container << QUEUE_SHIFT | interval->value;
}

static int add_open_piece(struct open_pieces *pieces, const struct event *interval, struct error *error)
{
    uint64_t *queue = map_insert(&pieces->queues, queue_key(interval), 0);
    uint64_t *offset =
        queue ? map_insert(&pieces->offsets, queue_key(interval), *queue >> QUEUE_SHIFT) : NULL;
    if (!offset)
        return fail_memory(error);
    *queue += UINT64_C(1) << QUEUE_SHIFT;
    *offset = pieces->intervals.length;
    return batch_put(&pieces->intervals, interval, error);
}

static struct event *take_open_piece(struct open_pieces *pieces, const struct event *piece)
{
    uint64_t *queue = map_find(&pieces->queues, queue_key(piece), 0);
    const uint64_t *offset = queue ? map_find(&pieces->offsets, queue_key(piece), (uint32_t)*queue) : NULL;
    if (!offset)
        return NULL;
    ++*queue;
    return (struct event *)(pieces->intervals.bytes + *offset);
}

static void release_open_pieces(struct open_pieces *pieces)
{
    batch_release(&pieces->intervals);
    map_release(&pieces->queues);
    map_release(&pieces->offsets);
}

static int mend_interval(struct undo_cut *undo, struct event *piece, struct batch *out, struct error *error)
{
    bool continues = undo->joins_start && piece->flags & EVENT_CONTINUES && piece->time == undo->start;
    struct event *earlier = continues ? take_open_piece(&undo->earlier, piece) : NULL;
    if (earlier) {
        /* Makes `piece` the whole so far, and marks `earlier` as taken. */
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
    if (*interval_end(piece) == undo->end)
        return undo->joins_end ? add_open_piece(&undo->later, piece, error) : batch_put(out, piece, error);
    if (!(piece->flags & EVENT_CONTINUES))
        piece->flags &= (uint8_t)~EVENT_EDGE;
    return batch_put(out, piece, error);
}

int undo_cut_mend(struct undo_cut *undo, struct event *event, struct batch *out, struct error *error)
{
    if (event->kind == EVENT_INTERVAL)
        return mend_interval(undo, event, out, error);
    bool is_made = undo_cut_is_made(event);
    if (is_made && undo->joins_start && event->time == undo->start)
        return 0;
    if (is_made && undo->joins_end && event->time == undo->end) {
        /* A container may read one counter twice in an instant, so a share is added to any that waits. */
        return_shares(undo, event);
        return latest_readings_follow(&undo->shares, undo->definitions, CHANNEL_COUNTER, event, error);
    }
    if (undo->joins_start)
        return_shares(undo, event);
    return batch_put(out, event, error);
}

int undo_cut_end_part(struct undo_cut *undo, struct batch *out, struct error *error)
{
    FOR_EACH_EVENT(interval, &undo->earlier.intervals)
    {
        if (interval->container && batch_put(out, interval, error))
            return -1;
    }
    release_open_pieces(&undo->earlier);
    undo->earlier = undo->later;
    undo->later = (struct open_pieces){0};
    if (!undo->joins_end)
        latest_readings_release(&undo->shares);
    return 0;
}

void undo_cut_release(struct undo_cut *undo)
{
    latest_readings_release(&undo->shares);
    release_open_pieces(&undo->earlier);
    release_open_pieces(&undo->later);
}
