#include "formats/otf2/write/timeline.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/spell.h"

/* State records or user functions may lie above the call, but not many. */
enum { CALL_SEARCH_DEPTH = 8 };

int timeline_init(struct timeline *timeline, const struct layout *layout)
{
    const struct definitions *definitions = layout->global_defs->definitions;
    timeline->location = (struct location_writer){
        .attributes = OTF2_AttributeList_New(), .global_defs = layout->global_defs, .layout = layout};
    timeline->totals = calloc(definitions->channel_count + 1U, sizeof(struct total));
    return timeline->location.attributes && timeline->totals ? 0 : -1;
}

void timeline_release(struct timeline *timeline)
{
    if (timeline->location.attributes)
        OTF2_AttributeList_Delete(timeline->location.attributes);
    calls_release(&timeline->calls);
    free(timeline->totals);
    free(timeline->frames);
}

static bool is_call(const struct timeline *timeline, uint32_t value)
{
    return timeline->location.global_defs->definitions->values[value].paradigm == PARADIGM_MPI;
}

static const struct frame *innermost_call(struct timeline *timeline)
{
    for (size_t i = timeline->depth; i > 0 && timeline->depth - i < CALL_SEARCH_DEPTH; i--) {
        if (is_call(timeline, timeline->frames[i - 1].value))
            return &timeline->frames[i - 1];
    }
    return NULL;
}

static void enter_up_to(struct timeline *timeline, size_t level)
{
    struct location_writer *location = &timeline->location;
    while (timeline->open < level) {
        struct frame *frame = &timeline->frames[timeline->open++];
        RECORD(location, Enter, region_of(location->global_defs, frame->value));
        if (frame->was_entered)
            location_omit(location, OMITTED_NESTING);
        frame->was_entered = true;
    }
}

static void leave_above(struct timeline *timeline, size_t level)
{
    struct location_writer *location = &timeline->location;
    while (timeline->open > level)
        RECORD(location, Leave, region_of(location->global_defs, timeline->frames[--timeline->open].value));
}

static void end_instant(struct timeline *timeline)
{
    enter_up_to(timeline, timeline->depth);
    if (timeline->calls.posting_count > 0)
        calls_end_instant(&timeline->calls, &timeline->location, innermost_call(timeline));
}

/* Those that are not readings. */
static void write_fields(struct timeline *timeline, const struct event *event,
                         void (*write)(struct location_writer *, const struct event *, const struct field *))
{
    const struct field *fields = event_fields(event);
    for (size_t i = 0; i < event->field_count; i++) {
        if (!is_reading(&timeline->location, &fields[i]))
            write(&timeline->location, event, &fields[i]);
    }
}

static bool is_state_record(const struct timeline *timeline, uint32_t value)
{
    const struct definitions *definitions = timeline->location.global_defs->definitions;
    return definitions->channels[definitions->values[value].channel].flags & CHANNEL_ACTIVITIES;
}

/* States that only give an activity ignore the regions. They stay innermost, so that they are split and
 * the regions are not. */
static void write_push(struct timeline *timeline, const struct event *event)
{
    struct location_writer *location = &timeline->location;
    if (ARRAY_RESERVE(timeline->frames, timeline->capacity, timeline->depth + 1)) {
        note_no_memory(location->global_defs);
        return;
    }
    bool is_record = is_state_record(timeline, event->value);
    size_t level = timeline->depth;
    if (!is_record && level > 0 && is_state_record(timeline, timeline->frames[level - 1].value))
        level--;
    leave_above(timeline, level);
    enter_up_to(timeline, level);
    struct frame *frame = &timeline->frames[level];
    memmove(frame + 1, frame, (timeline->depth++ - level) * sizeof *frame);
    *frame = (struct frame){.value = event->value, .entered = location->now};
    write_fields(timeline, event, is_record ? write_parameter : add_attribute);
    if (!is_record)
        enter_up_to(timeline, level + 1);
}

static void write_pop(struct timeline *timeline, const struct event *event)
{
    struct location_writer *location = &timeline->location;
    size_t level = timeline->depth;
    while (level > 0 && timeline->frames[level - 1].value != event->value)
        level--;
    if (level == 0)
        return;
    struct frame *frame = &timeline->frames[level - 1];
    if (is_call(timeline, frame->value))
        calls_leave(&timeline->calls, location, frame);
    leave_above(timeline, level);
    write_fields(timeline, event, timeline->open == level ? add_attribute : write_parameter);
    leave_above(timeline, level - 1);
    memmove(frame, frame + 1, (timeline->depth-- - level) * sizeof *frame);
}

void timeline_begin(struct timeline *timeline, OTF2_EvtWriter *events, uint32_t row)
{
    timeline->location.events = events;
    timeline->location.row = row;
    timeline->location.now = 0;
    timeline->depth = timeline->open = 0;
}

void timeline_write(struct timeline *timeline, const struct event *event)
{
    struct location_writer *location = &timeline->location;
    OTF2_TimeStamp now = (OTF2_TimeStamp)(event->time - location->layout->steps->rows->origin);
    if (now != location->now)
        end_instant(timeline);
    location->now = now;
    if (event->field_count > 0)
        write_readings(location, timeline->totals, event);
    if (event->kind == EVENT_PUSH) {
        write_push(timeline, event);
    } else if (event->kind == EVENT_POP) {
        write_pop(timeline, event);
    } else if (event->kind == EVENT_POINT && event->channel) {
        struct field own = point_as_field(event);
        write_fields(timeline, event, add_attribute);
        write_parameter(location, event, &own);
    } else if (event->kind >= EVENT_SEND) {
        enter_up_to(timeline, timeline->depth);
        write_fields(timeline, event, add_attribute);
        if (event->value && event->kind == EVENT_SEND) {
            struct field own = point_as_field(event);
            add_attribute(location, event, &own);
        }
        calls_write_step(&timeline->calls, location, innermost_call(timeline), event);
    } else {
        write_fields(timeline, event, write_parameter);
    }
}

uint64_t timeline_end(struct timeline *timeline)
{
    struct location_writer *location = &timeline->location;
    end_instant(timeline);
    uint64_t count = 0;
    check_call(location->global_defs, OTF2_EvtWriter_GetNumberOfEvents(location->events, &count));
    if (count > 0)
        return count;
    /* libotf2's global reader, which most tools use, reads freed memory if a location has no event. */
    RECORD(location, MeasurementOnOff, OTF2_MEASUREMENT_ON);
    return 1;
}
