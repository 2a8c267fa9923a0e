/* The levels of gauges, for nest_events. */
#include "base/array.h"
#include "model/spell.h"
#include "stages/nest/nester.h"

static bool is_gauge(const struct nester *nester, const struct field *field)
{
    return nester->stage.source.definitions->channels[field->channel].kind == CHANNEL_GAUGE &&
           field->type < FIELD_VALUE && !field_is_exempt(nester, field);
}

bool gauges_are_in(const struct nester *nester, const struct event *event)
{
    for (size_t i = 0; i < event->field_count; i++) {
        if (is_gauge(nester, &event_fields(event)[i]))
            return true;
    }
    return false;
}

int gauges_read(struct nester *nester, struct event *event)
{
    struct field *fields = event_fields(event);
    for (struct field *field = fields; field < fields + event->field_count; field++) {
        if (!is_gauge(nester, field))
            continue;
        uint32_t track = nester_track(nester, event->container, field->channel);
        if (!track)
            return -1;
        if (field->type == FIELD_CHANGE) {
            const struct field *level = &nester->track_states[track].level;
            if (!level->channel)
                stage_count_repair(&nester->stage, "variables change before they are set, and start from 0",
                                   event);
            struct decimal sum = decimal_add(field_decimal(level), field_decimal(field));
            field->type = FIELD_NUMBER;
            field->number = sum.mantissa;
            field->exponent = (int16_t)(sum.exponent < INT16_MAX ? sum.exponent : INT16_MAX);
        }
        nester->track_states[track].level = *field;
    }
    return 0;
}

static int mark_changed(struct nester *nester, uint32_t track)
{
    if (nester->track_states[track].level_changed)
        return 0;
    if (ARRAY_RESERVE(nester->changed_gauges, nester->changed_capacity, nester->changed_count + 1))
        return fail_memory(nester->error);
    nester->track_states[track].level_changed = true;
    nester->changed_gauges[nester->changed_count++] = track;
    return 0;
}

int gauges_defer(struct nester *nester, const struct event *sample)
{
    size_t count = 0;
    const struct field *fields = nester_split_fields(nester, sample, CHANNEL_GAUGE, &count);
    if (!fields)
        return -1;
    size_t others = sample->field_count - count;
    for (size_t i = others; i < sample->field_count; i++) {
        if (mark_changed(nester, tracks_find(&nester->tracks, sample->container, fields[i].channel)))
            return -1;
    }
    nester->gauge_cpu = sample->cpu;
    if (others && nester_attach(nester, nester_emit(nester, sample, EVENT_SAMPLE), fields, others, sample))
        return -1;
    return nester_await_instant(nester, sample);
}

int gauges_emit(struct nester *nester, const struct event *place)
{
    size_t count = nester->changed_count;
    nester->changed_count = 0;
    if (ARRAY_RESERVE(nester->fields, nester->field_capacity, count))
        return fail_memory(nester->error);
    for (size_t i = 0; i < count; i++) {
        struct track_state *gauge = &nester->track_states[nester->changed_gauges[i]];
        gauge->level_changed = false;
        nester->fields[i] = gauge->level;
    }
    for (size_t done = 0; done < count; done += UINT16_MAX) {
        size_t part = count - done < UINT16_MAX ? count - done : UINT16_MAX;
        if (nester_attach(nester, nester_emit(nester, place, EVENT_SAMPLE), nester->fields + done, part,
                          place))
            return -1;
    }
    return 0;
}
