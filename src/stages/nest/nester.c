#include "stages/nest/nester.h"

#include "base/array.h"

uint32_t nester_add_track(struct nester *nester, uint32_t container, uint32_t channel)
{
    uint32_t track = 0;
    if (!ARRAY_RESERVE(nester->track_states, nester->track_state_capacity, nester->tracks.count + 2))
        track = tracks_add(&nester->tracks, container, channel);
    if (!track) {
        fail_memory(nester->error);
        return 0;
    }
    nester->track_states[track].open.budget = &nester->depth_budget;
    nester->track_states[track].next = nester->lives[container].first_track;
    nester->lives[container].first_track = track;
    return track;
}

int nester_await_instant(struct nester *nester, const struct event *event)
{
    if (nester->instant_is_open)
        return 0;
    nester->instant_is_open = true;
    struct deadline end = {.key = key_of(event->time, event->container, STEP_END_INSTANT)};
    return schedule_add(&nester->schedule, end) ? fail_memory(nester->error) : 0;
}

struct field *nester_split_fields(struct nester *nester, const struct event *event, enum channel_kind kind,
                                  size_t *chosen)
{
    if (ARRAY_RESERVE(nester->fields, nester->field_capacity, event->field_count + 1)) {
        fail_memory(nester->error);
        return NULL;
    }
    const struct channel *channels = nester->stage.source.definitions->channels;
    const struct field *fields = event_fields(event);
    size_t count = event->field_count, others = 0, first = count;
    struct field *out = nester->fields;
    for (const struct field *field = fields; field < fields + count; field++) {
        bool is_chosen = channels[field->channel].kind == kind && field->type < FIELD_VALUE &&
                         !field_is_exempt(nester, field);
        out[is_chosen ? --first : others++] = *field;
    }
    *chosen = count - others;
    for (size_t last = count; first + 1 < last; first++) {
        struct field earlier = out[--last];
        out[last] = out[first];
        out[first] = earlier;
    }
    return out;
}
