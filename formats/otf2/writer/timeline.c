#include "formats/otf2/writer/timeline.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/mpi.h"

/* State records or user functions may lie above the call, but not many. */
enum { CALL_SEARCH_DEPTH = 8 };

int timeline_init(struct timeline *timeline, const struct layout *layout)
{
    const struct definitions *definitions = layout->lexicon->definitions;
    timeline->pen =
        (struct pen){.attributes = OTF2_AttributeList_New(), .lexicon = layout->lexicon, .layout = layout};
    timeline->totals = calloc(definitions->channel_count + 1U, sizeof(struct total));
    timeline->is_call = calloc(definitions->value_count + 1U, 1);
    return timeline->pen.attributes && timeline->totals && timeline->is_call ? 0 : -1;
}

void timeline_release(struct timeline *timeline)
{
    if (timeline->pen.attributes)
        OTF2_AttributeList_Delete(timeline->pen.attributes);
    calls_release(&timeline->calls);
    free(timeline->totals);
    free(timeline->is_call);
    free(timeline->frames);
}

static bool is_call(struct timeline *timeline, uint32_t value)
{
    struct mpi_call call;
    if (timeline->is_call[value] == 0)
        timeline->is_call[value] =
            1 + mpi_call_find(text_of(timeline->pen.lexicon->definitions->values[value].label), &call);
    return timeline->is_call[value] > 1;
}

static const struct frame *innermost_call(struct timeline *timeline)
{
    for (size_t i = timeline->depth; i > 0 && timeline->depth - i < CALL_SEARCH_DEPTH; i--) {
        if (is_call(timeline, timeline->frames[i - 1].value))
            return &timeline->frames[i - 1];
    }
    return NULL;
}

static void enter_again(struct timeline *timeline)
{
    struct pen *pen = &timeline->pen;
    for (; timeline->open < timeline->depth; timeline->open++) {
        RECORD(pen, Enter, region_of(pen->lexicon, timeline->frames[timeline->open].value));
        pen_omit(pen, OMITTED_NESTING);
    }
}

static void end_instant(struct timeline *timeline)
{
    enter_again(timeline);
    if (timeline->calls.posting_count > 0 || timeline->calls.has_gathered)
        calls_end_instant(&timeline->calls, &timeline->pen, innermost_call(timeline));
}

/* Those that are neither readings nor a collective's arguments. */
static void write_fields(struct timeline *timeline, const struct event *event,
                         void (*write)(struct pen *, const struct event *, const struct field *))
{
    const struct field *fields = event_fields(event);
    for (size_t i = 0; i < event->field_count; i++) {
        if (!is_reading(&timeline->pen, &fields[i]) &&
            !calls_gather(&timeline->calls, &timeline->pen, &fields[i]))
            write(&timeline->pen, event, &fields[i]);
    }
}

static void write_push(struct timeline *timeline, const struct event *event)
{
    struct pen *pen = &timeline->pen;
    if (ARRAY_RESERVE(timeline->frames, timeline->capacity, timeline->depth + 1)) {
        note_no_memory(pen->lexicon);
        return;
    }
    enter_again(timeline);
    timeline->frames[timeline->depth++] = (struct frame){event->value, pen->now};
    timeline->open = timeline->depth;
    write_fields(timeline, event, add_attribute);
    RECORD(pen, Enter, region_of(pen->lexicon, event->value));
}

static void write_pop(struct timeline *timeline, const struct event *event)
{
    struct pen *pen = &timeline->pen;
    size_t level = timeline->depth;
    while (level > 0 && timeline->frames[level - 1].value != event->value)
        level--;
    if (level == 0)
        return;
    struct frame *frame = &timeline->frames[level - 1];
    if (is_call(timeline, frame->value))
        calls_leave(&timeline->calls, pen, frame);
    for (; timeline->open > level; timeline->open--)
        RECORD(pen, Leave, region_of(pen->lexicon, timeline->frames[timeline->open - 1].value));
    bool is_open = timeline->open == level;
    write_fields(timeline, event, is_open ? add_attribute : write_parameter);
    if (is_open) {
        RECORD(pen, Leave, region_of(pen->lexicon, frame->value));
        timeline->open--;
    }
    memmove(frame, frame + 1, (timeline->depth-- - level) * sizeof *frame);
}

static void write_point(struct timeline *timeline, const struct event *event)
{
    struct field own = own_field(event);
    if (event->channel == 0 || calls_gather(&timeline->calls, &timeline->pen, &own)) {
        write_fields(timeline, event, write_parameter);
        return;
    }
    write_fields(timeline, event, add_attribute);
    write_parameter(&timeline->pen, event, &own);
}

static void write_step(struct timeline *timeline, const struct event *event)
{
    enum step step = link_step(event_link(event));
    enter_again(timeline);
    write_fields(timeline, event, add_attribute);
    if (event->value && (step == STEP_SEND || step == STEP_PUT)) {
        struct field own = own_field(event);
        add_attribute(&timeline->pen, event, &own);
    }
    calls_write_step(&timeline->calls, &timeline->pen, innermost_call(timeline), event);
}

void timeline_begin(struct timeline *timeline, OTF2_EvtWriter *events, uint32_t row)
{
    timeline->pen.events = events;
    timeline->pen.row = row;
    timeline->pen.now = 0;
    timeline->depth = timeline->open = 0;
}

void timeline_write(struct timeline *timeline, const struct event *event)
{
    struct pen *pen = &timeline->pen;
    OTF2_TimeStamp now = (OTF2_TimeStamp)(event->time - pen->layout->regrouping->rows->origin);
    if (now != pen->now)
        end_instant(timeline);
    pen->now = now;
    if (event->field_count > 0)
        write_readings(pen, timeline->totals, event);
    if (event->kind == EVENT_PUSH)
        write_push(timeline, event);
    else if (event->kind == EVENT_POP)
        write_pop(timeline, event);
    else if (event->kind == EVENT_POINT)
        write_point(timeline, event);
    else if (event_is_link(event))
        write_step(timeline, event);
    else
        write_fields(timeline, event, write_parameter);
}

uint64_t timeline_end(struct timeline *timeline)
{
    struct pen *pen = &timeline->pen;
    end_instant(timeline);
    uint64_t count = 0;
    check_call(pen->lexicon, OTF2_EvtWriter_GetNumberOfEvents(pen->events, &count));
    if (count > 0)
        return count;
    /* libotf2's global reader, which most tools use, reads freed memory if a location has no event. */
    RECORD(pen, MeasurementOnOff, OTF2_MEASUREMENT_ON);
    return 1;
}
