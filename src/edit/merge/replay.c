/* Replays the spooled events, with the merge's ids and times. */
#include <stdlib.h>

#include "base/bits.h"
#include "edit/cut.h"
#include "edit/merge/merger.h"
#include "model/wire.h"

/* The part and the instant of a container's latest event. */
struct run_start {
    const struct part *part;
    int64_t time;
};

static uint32_t container_id(const struct merge *merge, const struct part *part, uint32_t id)
{
    return final_id(merge, part->ids[DEFINITION_CONTAINER][id]);
}

static void shift_time(const struct part *part, int64_t *time)
{
    *time = (int64_t)((uint64_t)*time + (uint64_t)part->shift);
}

static void translate_number(const struct merge *merge, const struct part *part, uint32_t channel,
                             int64_t *number)
{
    if (merge->source.definitions->channels[channel].flags & CHANNEL_COMMUNICATORS &&
        (uint64_t)*number <= part->counts[DEFINITION_COMMUNICATOR])
        *number = part->ids[DEFINITION_COMMUNICATOR][*number];
}

static void unfold_if_whole(const struct group *group, struct event *send)
{
    struct {
        struct event event;
        struct link link;
    } message = {*send, *event_link(send)};
    message_unfold(&message.event);
    int64_t first = group->start;
    int64_t last = group->end;
    event_widen_span(&message.event, &first, &last);
    if (first == group->start && last == group->end)
        message_unfold(send);
}

static void translate_link(const struct merge *merge, const struct part *part, struct event *event)
{
    struct link *link = event_link(event);
    shift_time(part, &link->physical);
    link->peer = container_id(merge, part, link->peer);
    link->peer_cpu = container_id(merge, part, link->peer_cpu);
    link->owner = container_id(merge, part, link->owner);
    link->communicator = part->ids[DEFINITION_COMMUNICATOR][link->communicator];
    if (event->kind == EVENT_MESSAGE || event->flags & EVENT_PAIRED || message_is_folded(event)) {
        shift_time(part, &link->arrival.logical);
        shift_time(part, &link->arrival.physical);
    } else if (part->group) {
        /* The halves of different runs must not meet. */
        link->key[0] ^= hash_mix(0, part->group);
    }
    if (message_is_folded(event))
        unfold_if_whole(&merge->groups[part->group], event);
}

static void translate_call(const struct merge *merge, const struct part *part, struct event *event)
{
    const uint32_t *communicators = part->ids[DEFINITION_COMMUNICATOR];
    if (event->kind == EVENT_REQUEST) {
        struct request *request = event_request(event);
        request->peer = container_id(merge, part, request->peer);
        request->communicator = communicators[request->communicator];
        return;
    }
    struct collective *collective = event_collective(event);
    collective->root = container_id(merge, part, collective->root);
    collective->completer = container_id(merge, part, collective->completer);
    collective->communicator = communicators[collective->communicator];
}

static void translate(const struct merge *merge, const struct part *part, struct event *event)
{
    shift_time(part, &event->time);
    event->container = container_id(merge, part, event->container);
    event->cpu = container_id(merge, part, event->cpu);
    event->channel = part->ids[DEFINITION_CHANNEL][event->channel];
    event->value = part->ids[DEFINITION_VALUE][event->value];
    if (event->kind == EVENT_INTERVAL)
        shift_time(part, interval_end(event));
    else if (event->kind == EVENT_POINT)
        translate_number(merge, part, event->channel, point_number(event));
    else if (event_is_link(event))
        translate_link(merge, part, event);
    else if (event->kind >= EVENT_COLLECTIVE)
        translate_call(merge, part, event);
    for (size_t i = 0; i < event->field_count; i++) {
        struct field *field = &event_fields(event)[i];
        field->channel = part->ids[DEFINITION_CHANNEL][field->channel];
        if (field->type == FIELD_VALUE)
            field->number = part->ids[DEFINITION_VALUE][field->number];
        else if (field->type == FIELD_NUMBER)
            translate_number(merge, part, field->channel, &field->number);
    }
}

/* A cut by exits begins and ends each thread on its own, though an earlier or a later part may have it too.
 */
static bool splits_a_life(const struct merge *merge, const struct part *part, const struct event *event)
{
    if (event->kind > EVENT_DESTROY || event->time <= part->start || event->time >= part->end)
        return false;
    bool looks_back = event->kind == EVENT_CREATE;
    if (merge->current == (looks_back ? 0 : merge->part_count - 1))
        return false;
    const struct part *other = looks_back ? part - 1 : part + 1;
    return other->group == part->group && other->start != part->start;
}

static int replay_piece(struct merge *merge, const struct part *part, struct batch *out, struct error *error)
{
    uint32_t length;
    if (spool_read(merge->spool, merge->offset, &length, sizeof length, error))
        return -1;
    merge->bytes.length = 0;
    char *bytes = buffer_room(&merge->bytes, length);
    if (!bytes)
        return fail_memory(error);
    if (spool_read(merge->spool, merge->offset + sizeof length, bytes, length, error))
        return -1;
    merge->offset += sizeof length + length;
    atomic_fetch_add_explicit(&merge->source.run->done, sizeof length + length, memory_order_relaxed);
    merge->decoded.length = 0;
    if (wire_decode((struct text){bytes, length}, &merge->decoded, error))
        return -1;
    FOR_EACH_EVENT(event, &merge->decoded)
    {
        translate(merge, part, event);
        if (UNLIKELY(event->flags & EVENT_EDGE) && splits_a_life(merge, part, event))
            continue;
        if (UNLIKELY(event->flags & EVENT_EDGE) ? undo_cut_mend(&merge->undo_cut, event, out, error)
                                                : batch_put(out, event, error))
            return -1;
    }
    return 0;
}

static bool are_adjacent(const struct part *a, const struct part *b)
{
    return a->group == b->group && a->shift == b->shift && a->start < a->end && a->end == b->start &&
           a->closed == b->opened && a->facts.whole == b->facts.whole;
}

/* Parts that a filter has split as well may not have the same edge twice. */
static bool joins_next(const struct merge *merge, size_t index)
{
    const struct part *part = &merge->parts[index];
    size_t later = merge->part_count - index - 1;
    return later > 0 && are_adjacent(part, part + 1) && (index == 0 || part[-1].end != part->end) &&
           (later == 1 || part[2].start != part->end);
}

static void begin_part(struct merge *merge)
{
    const struct part *part = &merge->parts[merge->current];
    merge->offset = part->spool_begin;
    merge->undo_cut.start = part->start;
    merge->undo_cut.end = part->end;
    merge->undo_cut.joins_start = merge->undo_cut.joins_end;
    merge->undo_cut.joins_end = joins_next(merge, merge->current);
}

/* At a common edge, the earlier part's events come first whatever the order of the inputs. */
static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left;
    const struct part *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

int replay_begin(struct merge *merge, struct error *error)
{
    qsort(merge->parts, merge->part_count, sizeof *merge->parts, compare_parts);
    merge->undo_cut.definitions = merge->source.definitions;
    begin_part(merge);
    run_begin_phase(merge->source.run, "merging", spool_size(merge->spool));
    if (!merge_shares_containers(merge))
        return 0;
    merge->run_starts =
        calloc((size_t)merge->source.definitions->container_count + 1, sizeof *merge->run_starts);
    return merge->run_starts ? 0 : fail_memory(error);
}

/* Cuts by exits overlap, but where they meet in a container, one's events simply follow the other's. */
static bool follows_ragged_cut(const struct part *part, const struct part *earlier)
{
    return earlier && part->is_cut && !part->facts.whole && earlier->start < part->start &&
           part->start < earlier->end;
}

int replay_next(struct source *source, struct batch *batch, struct error *error)
{
    struct merge *merge = (struct merge *)source;
    if (!merge->has_bounds) {
        merge->has_bounds = true;
        return roots_bound(merge, batch, error) ? -1 : 1;
    }
    if (merge->current == merge->part_count)
        return 0;
    const struct part *part = &merge->parts[merge->current];
    bool is_over = merge->offset == part->spool_end;
    if (is_over ? undo_cut_end_part(&merge->undo_cut, batch, error) : replay_piece(merge, part, batch, error))
        return -1;
    if (merge->run_starts) {
        /* A filter counts its gaps anew when an input comes back to an instant. Without gaps, the late events
         * just follow those that came before. */
        FOR_EACH_EVENT(event, batch)
        {
            struct run_start *start = &merge->run_starts[event->container];
            if (start->part == part &&
                (merge->has_gaps ? event->time == start->time : event->time <= start->time))
                continue;
            event->is_marked = !follows_ragged_cut(part, start->part);
            *start = (struct run_start){part, event->time};
        }
    }
    if (is_over && ++merge->current < merge->part_count)
        begin_part(merge);
    return 1;
}
