#include "layout/survey.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/digits.h"
#include "base/number.h"
#include "layout/first_uses.h"
#include "stages/stage.h"

struct surveyor {
    struct stage stage;
    struct survey *survey;
    uint32_t part;
    struct first_uses stacks, readings;
};

struct survey *survey_create(struct error *error)
{
    struct survey *survey = calloc(1, sizeof *survey);
    if (!survey) {
        fail_memory(error);
        return NULL;
    }
    survey->first = INT64_MAX;
    survey->last = INT64_MIN;
    return survey;
}

void survey_destroy(struct survey *survey)
{
    if (!survey)
        return;
    free(survey->containers);
    free(survey->channels);
    free(survey->values_used);
    free(survey->openings);
    tracks_release(&survey->stacks);
    tracks_release(&survey->readings);
    free(survey->gauge_sums);
    tracks_release(&survey->changed_gauges);
    free(survey);
}

static void note_decimal(struct channel_use *use, const struct field *field)
{
    if (field->number == 0)
        return;
    if (-field->exponent > use->decimals) {
        int32_t decimals = -decimal_reduce((struct decimal){field->number, field->exponent}).exponent;
        use->decimals = decimals > use->decimals ? decimals : use->decimals;
    }
    int32_t allowed = use->digits - field->exponent;
    for (; allowed < 0 || (allowed <= SAFE_DIGITS && magnitude_of(field->number) >= powers_of_ten[allowed]);
         allowed++)
        use->digits++;
}

static struct gauge_sum *find_gauge_sum(struct survey *survey, const struct event *event, uint32_t channel)
{
    struct tracks *tracks = &survey->changed_gauges;
    uint32_t track = tracks_find(tracks, event->container, channel);
    if (track)
        return &survey->gauge_sums[track];
    if (ARRAY_RESERVE(survey->gauge_sums, survey->gauge_sum_capacity, tracks->count + 2) ||
        !tracks_add(tracks, event->container, channel))
        return NULL;
    survey->gauge_sums[tracks->count].time = event->time;
    return &survey->gauge_sums[tracks->count];
}

/* Changes that come out of order might all add up before any is taken back. */
static int note_change(struct survey *survey, const struct event *event, const struct field *field)
{
    struct gauge_sum *gauge = find_gauge_sum(survey, event, field->channel);
    if (!gauge)
        return -1;
    double change = decimal_to_double((struct decimal){field->number, field->exponent});
    gauge->is_shuffled |= event->time < gauge->time;
    gauge->time = event->time;
    gauge->travel += change < 0 ? -change : change;
    gauge->sum += change;
    gauge->lowest = gauge->sum < gauge->lowest ? gauge->sum : gauge->lowest;
    gauge->highest = gauge->sum > gauge->highest ? gauge->sum : gauge->highest;

    struct channel_use *use = &survey->channels[field->channel];
    double swing = gauge->is_shuffled ? gauge->travel : gauge->highest - gauge->lowest;
    use->swing = swing > use->swing ? swing : use->swing;
    return 0;
}

static int note_unusual_field(struct survey *survey, const struct event *event, const struct field *field)
{
    if (field->type == FIELD_VALUE)
        survey->values_used[field->number] = true;
    else if (field->type == FIELD_NUMBER || field->type == FIELD_CHANGE)
        note_decimal(&survey->channels[field->channel], field);
    return field->type == FIELD_CHANGE ? note_change(survey, event, field) : 0;
}

static int note_readings(struct surveyor *surveyor, const struct event *sample)
{
    struct tracks *readings = &surveyor->survey->readings;
    for (size_t i = 0; i < sample->field_count; i++) {
        struct track_key key = {sample->container, event_fields(sample)[i].channel};
        uint32_t track = tracks_find(readings, key.container, key.channel);
        if (track)
            first_uses_note(&surveyor->readings, track, surveyor->part);
        else if (!first_uses_add(&surveyor->readings, readings, key, surveyor->part))
            return -1;
    }
    return 0;
}

static int note_fields(struct surveyor *surveyor, const struct definitions *definitions,
                       const struct event *event)
{
    struct survey *survey = surveyor->survey;
    bool is_thread = definitions->containers[event->container].role == ROLE_THREAD;
    if (!is_thread && event->kind == EVENT_SAMPLE && note_readings(surveyor, event))
        return -1;
    struct channel_use *channels = survey->channels;
    const struct field *field = event_fields(event);
    for (const struct field *end = field + event->field_count; field < end; field++) {
        struct channel_use *use = &channels[field->channel];
        use->used = true;
        use->is_read_by_threads |= is_thread;
        if (LIKELY(field->type == FIELD_NUMBER && field->exponent == 0))
            use->integer_bits |= magnitude_of(field->number);
        else if (note_unusual_field(survey, event, field))
            return -1;
    }
    return 0;
}

/* Follows what nest_events will do: intervals of one instant are entered last, empty ones first. */
static void note_opening(struct opening *opening, const struct event *event)
{
    if (opening->time != event->time)
        *opening = (struct opening){.time = event->time, .channel = opening->channel};
    if (event->kind == EVENT_PUSH)
        opening->depth++;
    else if (event->kind == EVENT_POP)
        opening->depth -= opening->depth > 0;
    else if (event->kind != EVENT_INTERVAL)
        opening->depth = event->kind == EVENT_SET;
    else if (*interval_end(event) > event->time)
        opening->intervals++;
    else
        opening->has_empty_interval = true;
    opening->is_reopened |= event->flags & EVENT_EDGE;
    opening->nests |= opening->depth > 1;
}

bool survey_has_mpi(const struct survey *survey, const struct definitions *definitions,
                    unsigned ignored_flags)
{
    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        const struct value *value = &definitions->values[id];
        const struct channel *channel = &definitions->channels[value->channel];
        if (value->paradigm == PARADIGM_MPI && survey->values_used[id] && channel->kind == CHANNEL_STATE &&
            !(channel->flags & ignored_flags))
            return true;
    }
    return false;
}

bool survey_nests_at(const struct survey *survey, const struct definitions *definitions, int64_t time)
{
    for (uint32_t i = 1; i <= survey->stacks.count; i++) {
        const struct opening *opening = &survey->openings[i];
        uint32_t intervals = opening->intervals ? opening->intervals : opening->has_empty_interval;
        bool is_flat = definitions->channels[opening->channel].flags & CHANNEL_ACTIVITIES;
        bool counts = !(definitions->channels[opening->channel].flags & CHANNEL_CODED) ||
                      (opening->is_reopened && !is_flat);
        if (counts && opening->time == time && (opening->nests || opening->depth + intervals > 1))
            return true;
    }
    return false;
}

static uint32_t add_stack(struct surveyor *surveyor, const struct event *event)
{
    struct survey *survey = surveyor->survey;
    if (ARRAY_RESERVE(survey->openings, survey->opening_capacity, survey->stacks.count + 2))
        return 0;
    survey->containers[event->container].flags |= USE_STATES;
    survey->channels[event->channel].used = true;
    survey->channels[event->channel].is_flat |= event->kind == EVENT_SET;
    survey->openings[survey->stacks.count + 1].channel = event->channel;
    return first_uses_add(&surveyor->stacks, &survey->stacks,
                          (struct track_key){event->container, event->channel}, surveyor->part);
}

static inline int note_state(struct surveyor *surveyor, const struct event *event)
{
    struct survey *survey = surveyor->survey;
    uint32_t stack = tracks_find(&survey->stacks, event->container, event->channel);
    if (UNLIKELY(!stack)) {
        stack = add_stack(surveyor, event);
        if (!stack)
            return -1;
    }
    first_uses_note(&surveyor->stacks, stack, surveyor->part);
    if (UNLIKELY(event->time <= survey->first))
        note_opening(&survey->openings[stack], event);
    return 0;
}

static void note_link(struct survey *survey, const struct definitions *definitions, const struct event *event)
{
    if (definitions->values[event->value].flags & VALUE_WIRING)
        return;
    survey->containers[event->container].flags |= USE_LINKS;
    if (event->kind == EVENT_MESSAGE)
        survey->containers[event_link(event)->peer].flags |= USE_LINKS;
}

static void note_other(struct survey *survey, const struct definitions *definitions,
                       const struct event *event)
{
    struct container_use *use = &survey->containers[event->container];
    if (event->kind == EVENT_SAMPLE) {
        bool is_gauge =
            event->field_count && definitions->channels[event_fields(event)->channel].kind == CHANNEL_GAUGE;
        use->flags |= is_gauge ? USE_GAUGES : USE_OTHER_DATA;
    } else if (event->kind == EVENT_POINT) {
        use->flags |= USE_OTHER_DATA;
        survey->channels[event->channel].integer_bits |= magnitude_of(*point_number(event));
    } else if (event->kind == EVENT_CREATE) {
        use->flags |= USE_CREATED;
    } else if (event->kind == EVENT_DESTROY) {
        use->flags |= USE_DESTROYED;
        use->destroyed = event->time < use->destroyed ? event->time : use->destroyed;
    } else {
        use->flags |= USE_OTHER_DATA;
    }
}

static int note_batch(struct surveyor *surveyor, const struct definitions *definitions,
                      const struct batch batch)
{
    struct survey *survey = surveyor->survey;
    struct container_use *containers = survey->containers;
    bool *values_used = survey->values_used;
    FOR_EACH_EVENT(event, &batch)
    {
        if (UNLIKELY(event->time < containers[event->container].first))
            containers[event->container].first = event->time;
        values_used[event->value] = true;
        if (LIKELY(event->kind >= EVENT_PUSH && event->kind <= EVENT_INTERVAL)) {
            event_widen_span(event, &survey->first, &survey->last);
            if (note_state(surveyor, event))
                return -1;
        } else {
            event_widen_span(event, &survey->first, &survey->last);
            survey->channels[event->channel].used = true;
            if (event_is_link(event))
                note_link(survey, definitions, event);
            else
                note_other(survey, definitions, event);
        }
        if (event->field_count && note_fields(surveyor, definitions, event))
            return -1;
    }
    return 0;
}

static void surveyor_release(struct stage *stage)
{
    first_uses_release(&((struct surveyor *)stage)->stacks);
    first_uses_release(&((struct surveyor *)stage)->readings);
}

static int surveyor_next(struct source *source, struct batch *batch, struct error *error)
{
    struct surveyor *surveyor = (struct surveyor *)source;
    int status = source_next(surveyor->stage.input, batch, error);
    if (status < 0)
        return -1;
    struct survey *survey = surveyor->survey;
    const struct definitions *definitions = source->definitions;
    size_t known = survey->container_capacity;
    if (ARRAY_RESERVE(survey->containers, survey->container_capacity, definitions->container_count + 1) ||
        ARRAY_RESERVE(survey->channels, survey->channel_capacity, definitions->channel_count + 1) ||
        ARRAY_RESERVE(survey->values_used, survey->value_capacity, definitions->value_count + 1))
        return fail_memory(error);
    for (size_t i = known; i < survey->container_capacity; i++)
        survey->containers[i].first = survey->containers[i].destroyed = INT64_MAX;
    surveyor->part = mixing_part((*source->foot)->mixing);
    if (status)
        return note_batch(surveyor, definitions, *batch) ? fail_memory(error) : 1;
    bool failed = first_uses_renumber(&surveyor->stacks, &survey->stacks) ||
                  first_uses_renumber(&surveyor->readings, &survey->readings);
    surveyor_release(&surveyor->stage);
    return failed ? fail_memory(error) : 0;
}

struct source *survey_events(struct source *input, struct survey *survey, struct error *error)
{
    static const struct stage_class class = {sizeof(struct surveyor), surveyor_next, surveyor_release,
                                             .maps_batches = true};
    struct surveyor *surveyor = stage_create(&class, input, error);
    if (!surveyor)
        return NULL;
    surveyor->survey = survey;
    return &surveyor->stage.source;
}
