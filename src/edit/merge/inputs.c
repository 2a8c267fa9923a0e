#include <stdlib.h>

#include "base/array.h"
#include "base/bits.h"
#include "edit/merge/merger.h"
#include "model/wire.h"

const struct usage *usages_find(const struct usages *usages, uint32_t container, uint32_t channel)
{
    uint32_t track = tracks_find(&usages->tracks, container, channel);
    return track ? &usages->items[track - 1] : NULL;
}

void usages_release(struct usages *usages)
{
    free(usages->items);
    tracks_release(&usages->tracks);
}

static struct usage *add_usage(struct usages *usages, const struct event *event, uint32_t channel)
{
    if (ARRAY_RESERVE(usages->items, usages->capacity, usages->tracks.count + 1))
        return NULL;
    uint32_t track = tracks_add(&usages->tracks, event->container, channel);
    if (!track)
        return NULL;
    usages->items[track - 1] = (struct usage){event->container, channel, INT64_MAX, INT64_MIN, 0, 0, false};
    return &usages->items[track - 1];
}

static bool note_usage(struct usages *usages, const struct event *event, uint32_t channel)
{
    uint32_t track = tracks_find(&usages->tracks, event->container, channel);
    struct usage *usage = track ? &usages->items[track - 1] : add_usage(usages, event, channel);
    if (!usage)
        return false;
    int64_t end = event->kind == EVENT_INTERVAL ? *interval_end(event) : event->time;
    if (event->time < usage->first)
        usage->first = event->time;
    if (end >= usage->last) {
        usage->last = end;
        usage->ends_inside = event->kind == EVENT_PUSH || event->kind == EVENT_SET;
    }
    usage->depth += (event->kind == EVENT_PUSH) - (event->kind == EVENT_POP);
    usage->kinds |= event->flags & EVENT_EDGE ? 0 : 1U << event->kind;
    return true;
}

static bool note_event(struct part *part, struct usages *usages, const struct event *event)
{
    part->is_cut |= undo_cut_is_made(event);
    if (undo_cut_is_made(event) && (event->kind == EVENT_PUSH || event->kind == EVENT_POP))
        *(event->kind == EVENT_PUSH ? &part->opened : &part->closed) +=
            hash_mix(hash_mix(event->container, event->channel), event->value);
    if ((event->channel || event->kind <= EVENT_DESTROY) && !note_usage(usages, event, event->channel))
        return false;
    for (size_t i = 0; !event->channel && i < event->field_count; i++) {
        if (!note_usage(usages, event, event_fields(event)[i].channel))
            return false;
    }
    return true;
}

/* Each piece of the spool is a length and as many bytes. */
static int spool_batch(struct merge *merge, const struct batch *batch, struct error *error)
{
    struct buffer *bytes = &merge->bytes;
    for (const struct event *event = batch_first(batch); event;) {
        uint32_t length = 0;
        bytes->length = 0;
        buffer_append(bytes, &length, sizeof length);
        event = wire_encode(bytes, batch, event, BATCH_TARGET_SIZE / 4);
        if (bytes->failed)
            return fail_memory(error);
        length = (uint32_t)(bytes->length - sizeof length);
        memcpy(bytes->bytes, &length, sizeof length);
        if (spool_append(merge->spool, bytes->bytes, bytes->length, NULL, error))
            return -1;
    }
    return 0;
}

int gather_part(struct merge *merge, struct whole_trace *input, struct part *part, struct usages *usages,
                struct error *error)
{
    part->spool_begin = spool_size(merge->spool);
    int status;
    while ((status = source_next(&input->stage.source, &merge->decoded, error)) > 0) {
        FOR_EACH_EVENT(event, &merge->decoded)
        {
            merge->has_gaps |= (event->flags & EVENT_GAP) != 0;
            if (!note_event(part, usages, event))
                return fail_memory(error);
        }
        if (spool_batch(merge, &merge->decoded, error))
            return -1;
    }
    part->spool_end = spool_size(merge->spool);
    part->facts = input->facts;
    part->is_empty = input->first > input->last;
    part->start = part->is_empty ? input->origin : input->first;
    part->end = part->is_empty ? input->origin : input->last;
    return status;
}
