#include "library/activities.h"

#include <stdlib.h>

#include "layout/activity.h"
#include "spill/keys.h"
#include "stages/stage.h"

struct shown_row {
    uint32_t value; /* that is open, or 0 */
    bool is_touched;
};

struct adder {
    struct stage stage;
    struct batch in;
    const struct rows *rows;
    struct activities *activities;
    uint32_t channel, values[ACTIVITY_COUNT];

    /* Only what holds at the end of an instant is shown. */
    int64_t now;
    struct shown_row *shown; /* by row */
    uint32_t *touched;       /* the rows that may have changed in this instant */
    size_t touched_count;
    struct key *milestones; /* where rows begin and end */
    size_t milestone_count, milestones_passed;
};

static void touch_row(struct adder *adder, uint32_t row)
{
    if (row == NO_ROW || adder->shown[row].is_touched || !adder->rows->items[row].is_thread ||
        !activities_known(adder->activities, row))
        return;
    adder->shown[row].is_touched = true;
    adder->touched[adder->touched_count++] = row;
}

static int add_step(struct adder *adder, enum event_kind kind, uint32_t row, struct batch *out)
{
    if (!adder->shown[row].value)
        return 0;
    struct event *step = batch_add(out, kind, adder->now, adder->rows->items[row].container);
    if (!step)
        return -1;
    step->channel = adder->channel;
    step->value = adder->shown[row].value;
    return 0;
}

static int end_instant(struct adder *adder, struct batch *out)
{
    for (size_t i = 0; i < adder->touched_count; i++) {
        uint32_t row = adder->touched[i];
        bool lives = adder->now >= adder->rows->items[row].begin && adder->now < adder->rows->items[row].end;
        uint32_t value =
            lives ? adder->values[activities_current(adder->activities, row, adder->now).activity] : 0;
        adder->shown[row].is_touched = false;
        if (value == adder->shown[row].value)
            continue;
        if (add_step(adder, EVENT_POP, row, out))
            return -1;
        adder->shown[row].value = value;
        if (add_step(adder, EVENT_PUSH, row, out))
            return -1;
    }
    adder->touched_count = 0;
    return 0;
}

/* Ends the instants before `time`. */
static int advance_to(struct adder *adder, int64_t time, struct batch *out)
{
    while (adder->now < time) {
        const struct key *next = adder->milestones + adder->milestones_passed;
        const struct key *end = adder->milestones + adder->milestone_count;
        for (; next < end && next->time <= adder->now; next++, adder->milestones_passed++)
            touch_row(adder, key_position(*next));
        if (end_instant(adder, out))
            return -1;
        adder->now = next < end && next->time < time ? next->time : time;
    }
    return 0;
}

static int adder_next(struct source *source, struct batch *batch, struct error *error)
{
    struct adder *adder = (struct adder *)source;
    int status = source_next(adder->stage.input, &adder->in, error);
    if (status < 0)
        return -1;
    if (status == 0)
        return advance_to(adder, INT64_MAX, batch) ? fail_memory(error) : batch->length > 0;
    FOR_EACH_EVENT(event, &adder->in)
    {
        if (advance_to(adder, event->time, batch))
            return fail_memory(error);
        if (activities_apply(adder->activities, event, error) || batch_put(batch, event, error))
            return -1;
        if (event_changes_stack(event))
            touch_row(adder, adder->rows->row_of[event->container]);
    }
    return 1;
}

static void adder_release(struct stage *stage)
{
    struct adder *adder = (struct adder *)stage;
    batch_release(&adder->in);
    activities_destroy(adder->activities);
    free(adder->shown);
    free(adder->touched);
    free(adder->milestones);
}

static int define_activities(struct adder *adder, struct error *error)
{
    struct definitions *definitions = adder->stage.source.definitions;
    struct channel channel = blank_channel;
    channel.name = "Activity";
    channel.kind = CHANNEL_STATE;
    adder->channel = define_channel(definitions, 0, &channel, error);
    for (unsigned activity = 0; adder->channel && activity < ACTIVITY_COUNT; activity++) {
        struct value value = blank_value;
        value.label = activity_names[activity];
        value.channel = adder->channel;
        value.activity = activity;
        adder->values[activity] = define_value(definitions, 0, &value, error);
        if (!adder->values[activity])
            return -1;
    }
    return adder->channel ? 0 : -1;
}

static int start_adding(struct adder *adder, const struct rows *rows, struct error *error)
{
    adder->rows = rows;
    adder->now = INT64_MIN;
    adder->milestone_count = 2 * (size_t)rows->count;
    adder->shown = calloc(rows->count + (size_t)1, sizeof *adder->shown);
    adder->touched = calloc(rows->count + (size_t)1, sizeof *adder->touched);
    adder->milestones = calloc(2 * adder->milestone_count + 1, sizeof *adder->milestones);
    if (!adder->shown || !adder->touched || !adder->milestones)
        return fail_memory(error);
    for (uint32_t row = 0; row < rows->count; row++) {
        adder->milestones[row] = key_of(rows->items[row].begin, 0, row);
        adder->milestones[rows->count + row] = key_of(rows->items[row].end, 0, row);
    }
    keys_sort(adder->milestones, adder->milestone_count, adder->milestones + adder->milestone_count);
    adder->activities = activities_create(rows, adder->stage.source.definitions, error);
    return adder->activities ? define_activities(adder, error) : -1;
}

struct source *add_activities(struct source *input, const struct rows *rows, struct error *error)
{
    static const struct stage_class class = {sizeof(struct adder), adder_next, adder_release, 0};
    struct adder *adder = stage_create(&class, input, error);
    if (!adder)
        return NULL;
    /* Within an instant, the new events follow those of all containers. */
    adder->stage.source.traits &= ~(unsigned)(SOURCE_ORDERED | SOURCE_NESTED);
    if (start_adding(adder, rows, error) == 0)
        return &adder->stage.source;
    source_destroy(&adder->stage.source);
    return NULL;
}
