#include "stages/nest/nester.h"

#include "base/array.h"

uint32_t nester_track(struct nester *nester, uint32_t container, uint32_t channel)
{
    uint32_t track = tracks_find(&nester->tracks, container, channel);
    if (track)
        return track;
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

struct event *nester_emit(struct nester *nester, const struct event *place, enum event_kind kind)
{
    struct event *event = batch_add(nester->out, kind, place->time, place->container);
    if (!event) {
        fail_memory(nester->error);
        return NULL;
    }
    event->cpu = place->cpu;
    return event;
}

int nester_attach(struct nester *nester, struct event *event, const struct field *fields, size_t count,
                  const struct event *origin)
{
    if (!event)
        return -1;
    if (count == 0)
        return 0;
    return batch_attach(nester->out, event, fields, count, event_texts(origin)) ? 0
                                                                                : fail_memory(nester->error);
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
    struct field *out = nester->fields;
    *chosen = 0;
    for (int wanted = false; wanted <= true; wanted++) {
        for (const struct field *field = fields; field < fields + event->field_count; field++) {
            bool is_chosen = channels[field->channel].kind == kind && field->type < FIELD_VALUE &&
                             !field_is_exempt(nester, field);
            if (is_chosen == wanted) {
                *out++ = *field;
                *chosen += is_chosen;
            }
        }
    }
    return nester->fields;
}
