#include "layout/activity.h"

#include <stdlib.h>

const struct look activity_looks[ACTIVITY_COUNT] = {
    [ACTIVITY_IDLE] = {"Idle", 0x75c3ff},
    [ACTIVITY_RUNNING] = {"Running", 0x0000ff},
    [ACTIVITY_NOT_CREATED] = {"Not created", 0xffffff},
    [ACTIVITY_RECEIVING] = {"Waiting a message", 0xff0000},
    [ACTIVITY_SENDING] = {"Blocking Send", 0xff00ae},
    [ACTIVITY_SYNCHRONIZING] = {"Synchronization", 0xb30000},
    [ACTIVITY_PROBING] = {"Test/Probe", 0x00ff00},
    [ACTIVITY_SCHEDULING] = {"Scheduling and Fork/Join", 0xffff00},
    [ACTIVITY_WAITING] = {"Wait/WaitAll", 0xeb0000},
    [ACTIVITY_BLOCKED] = {"Blocked", 0x00a200},
    [ACTIVITY_POSTING_SEND] = {"Immediate Send", 0xff00ff},
    [ACTIVITY_POSTING_RECEIVE] = {"Immediate Receive", 0x6464b1},
    [ACTIVITY_IO] = {"I/O", 0xacae29},
    [ACTIVITY_COLLECTIVE] = {"Group Communication", 0xff901a},
    [ACTIVITY_UNTRACED] = {"Tracing Disabled", 0x02ffb1},
    [ACTIVITY_OTHER] = {"Others", 0xc0e000},
    [ACTIVITY_EXCHANGING] = {"Send Receive", 0x424242},
    [ACTIVITY_TRANSFER] = {"Memory transfer", 0xff0060},
    [ACTIVITY_LAUNCHING] = {"Configuring accelerator", 0x76b900},
    [ACTIVITY_ALLOCATING] = {"Allocating memory", 0xff2e00},
};

/* Equal priorities go by the channel, so that the order of the events plays no part. */
static bool outranks(const struct activities *activities, uint32_t a, uint32_t b)
{
    const struct track_key *tracks = activities->tracks->items;
    if (activities->stacks[a].priority != activities->stacks[b].priority)
        return activities->stacks[a].priority > activities->stacks[b].priority;
    if (tracks[a].channel != tracks[b].channel)
        return tracks[a].channel < tracks[b].channel;
    return tracks[a].container > tracks[b].container;
}

static void enlist(struct activities *activities, const struct definitions *definitions, uint32_t stack)
{
    const struct track_key *track = &activities->tracks->items[stack];
    uint32_t row = activities->rows->row_of[track->container];
    activities->stacks[stack].priority = definitions->channels[track->channel].priority;
    if (row == NO_ROW || activities->stacks[stack].priority == 0 ||
        activities->rows->is_meter[track->container])
        return;
    uint32_t *link = &activities->row_stacks[row].first_stack;
    while (*link && outranks(activities, *link, stack))
        link = &activities->stacks[*link].next;
    activities->stacks[stack].next = *link;
    *link = stack;
}

static enum activity outside_of(const struct activities *activities, const struct definitions *definitions,
                                uint32_t stack)
{
    for (; stack; stack = activities->stacks[stack].next) {
        enum activity outside = definitions->channels[activities->tracks->items[stack].channel].outside;
        if (outside != ACTIVITY_UNKNOWN && outside != ACTIVITY_INHERITED)
            return outside;
    }
    return ACTIVITY_IDLE;
}

struct activities *activities_create(const struct rows *rows, const struct definitions *definitions,
                                     struct error *error)
{
    struct activities *activities = calloc(1, sizeof *activities);
    if (activities) {
        activities->rows = rows;
        activities->tracks = &rows->survey->stacks;
        activities->stacks = calloc(activities->tracks->count + 1, sizeof *activities->stacks);
        activities->row_stacks = calloc(rows->count + 1, sizeof *activities->row_stacks);
        activities->meanings = calloc(definitions->value_count + 1, 1);
    }
    if (!activities || !activities->stacks || !activities->row_stacks || !activities->meanings) {
        activities_destroy(activities);
        fail_memory(error);
        return NULL;
    }
    activities->meanings[0] = ACTIVITY_INHERITED;
    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        const struct value *value = &definitions->values[id];
        if (definitions->channels[value->channel].kind == CHANNEL_STATE)
            activities->meanings[id] = (uint8_t)value_activity(value);
    }
    for (uint32_t stack = 1; stack <= activities->tracks->count; stack++)
        enlist(activities, definitions, stack);
    for (uint32_t row = 0; row < activities->rows->count; row++) {
        struct row_stacks *own = &activities->row_stacks[row];
        own->outside = outside_of(activities, definitions, own->first_stack);
    }
    return activities;
}

void activities_destroy(struct activities *activities)
{
    if (!activities)
        return;
    for (uint32_t i = 1; activities->stacks && i <= activities->tracks->count; i++)
        free(activities->stacks[i].open.states);
    free(activities->stacks);
    free(activities->row_stacks);
    free(activities->meanings);
    free(activities);
}

uint32_t activities_top(const struct activities *activities, uint32_t container, uint32_t channel)
{
    const struct open_state *top =
        state_stack_top(&activities->stacks[tracks_find(activities->tracks, container, channel)].open);
    return top ? top->value : 0;
}

bool activities_known(const struct activities *activities, uint32_t row)
{
    return activities->row_stacks[row].first_stack != 0;
}
