/* Follows what each row is doing, as nested events go by. */
#ifndef STAGES_ACTIVITY_H
#define STAGES_ACTIVITY_H

#include "stages/rows.h"

struct doing {
    enum activity activity; /* never ACTIVITY_INHERITED */
    uint32_t value;         /* the state that says so, or 0; it names an ACTIVITY_UNKNOWN */
};

/* The members of these four are private. They are here so that the calls for each event can be inline. */
struct activity_level {
    uint32_t value;
    uint32_t speaker; /* the innermost value from here down that has something to say, or 0 */
};

struct activity_stack {
    struct activity_level top; /* zeros when it is empty */
    struct activity_level *beneath;
    size_t depth, capacity;
    uint32_t priority;
    uint32_t next; /* the row's next stack that may speak, by falling priority */
};

struct activity_voice {
    uint32_t first_stack;
    enum activity outside;
};

struct activities {
    const struct rows *rows;
    const struct tracks *tracks;
    struct activity_stack *stacks; /* by track */
    struct activity_voice *voices; /* by row */
    uint8_t *meanings;             /* an activity for each value */
};

/* Borrows both arguments, which come from lay_out_events. */
struct activities *activities_create(const struct rows *rows, const struct definitions *definitions,
                                     struct error *error);
void activities_destroy(struct activities *activities);

MUST_CHECK int activities_deepen(struct activity_stack *stack, struct error *error);

/* Takes note of a push or a pop, and ignores other events. */
MUST_CHECK static inline int activities_apply(struct activities *activities, const struct event *event,
                                              struct error *error)
{
    if (event->kind != EVENT_PUSH && event->kind != EVENT_POP)
        return 0;
    uint32_t track = tracks_find(activities->tracks, event->container, event->channel);
    struct activity_stack *stack = &activities->stacks[track];
    if (event->kind == EVENT_POP) {
        if (stack->depth)
            stack->top = stack->beneath[--stack->depth];
        return 0;
    }
    if (UNLIKELY(!track))
        return 0;
    if (UNLIKELY(stack->depth == stack->capacity) && activities_deepen(stack, error))
        return -1;
    struct activity_level below = stack->top;
    bool is_silent = activities->meanings[event->value] == ACTIVITY_INHERITED;
    stack->beneath[stack->depth++] = below;
    stack->top = (struct activity_level){event->value, is_silent ? below.speaker : event->value};
    return 0;
}

/* By the events so far. `time` only tells whether the row is not created yet, or over and idle. */
static inline struct doing activities_current(const struct activities *activities, uint32_t row, int64_t time)
{
    if (UNLIKELY(time < activities->rows->items[row].begin))
        return (struct doing){ACTIVITY_NOT_CREATED, 0};
    if (UNLIKELY(time >= activities->rows->items[row].end))
        return (struct doing){ACTIVITY_IDLE, 0};
    const struct activity_voice *voice = &activities->voices[row];
    for (uint32_t stack = voice->first_stack; stack; stack = activities->stacks[stack].next) {
        uint32_t speaker = activities->stacks[stack].top.speaker;
        if (speaker)
            return (struct doing){activities->meanings[speaker], speaker};
    }
    return (struct doing){voice->outside, 0};
}

/* The innermost open value of a state channel in a container, or 0. */
uint32_t activities_top(const struct activities *activities, uint32_t container, uint32_t channel);
/* False for a row none of whose channels ever says what it does. */
bool activities_known(const struct activities *activities, uint32_t row);

#endif
