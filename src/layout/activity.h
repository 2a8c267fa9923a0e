/* Follows what each row is doing, as nested events go by. */
#ifndef LAYOUT_ACTIVITY_H
#define LAYOUT_ACTIVITY_H

#include "layout/rows.h"
#include "model/open_states.h"

/* As analysts know it from Paraver. Unknown and inherited activities have none. */
struct look {
    const char *label;
    int32_t colour;
};

extern const struct look activity_looks[ACTIVITY_COUNT];

struct doing {
    enum activity activity; /* never ACTIVITY_INHERITED */
    uint32_t value;         /* the state that says so, or 0; it names an ACTIVITY_UNKNOWN */
};

/* The members of these three are private. They are here so that the calls for each event can be inline. */
struct activity_stack {
    /* A state's mark is the innermost value from it outwards whose activity is not inherited, or 0. */
    struct state_stack open;
    uint32_t deciding; /* the mark of the top */
    uint32_t priority;
    uint32_t next; /* the row's next stack, by falling priority */
};

struct row_stacks {
    uint32_t first_stack;
    enum activity outside;
};

struct activities {
    const struct rows *rows;
    const struct tracks *tracks;
    struct activity_stack *stacks; /* by track */
    struct row_stacks *row_stacks; /* by row */
    uint8_t *meanings;             /* an activity for each value */
};

/* Borrows both arguments, which come from lay_out_events. */
struct activities *activities_create(const struct rows *rows, const struct definitions *definitions,
                                     struct error *error);
void activities_destroy(struct activities *activities);

/* Takes note of a push or a pop, and ignores other events. */
MUST_CHECK static inline int activities_apply(struct activities *activities, const struct event *event,
                                              struct error *error)
{
    if (event->kind != EVENT_PUSH && event->kind != EVENT_POP)
        return 0;
    uint32_t track = tracks_find(activities->tracks, event->container, event->channel);
    struct activity_stack *stack = &activities->stacks[track];
    if (event->kind == EVENT_POP) {
        stack->open.depth -= stack->open.depth > 0;
        stack->deciding = stack->open.depth ? (uint32_t)state_stack_top(&stack->open)->mark : 0;
        return 0;
    }
    if (UNLIKELY(!track))
        return 0;
    if (activities->meanings[event->value] != ACTIVITY_INHERITED)
        stack->deciding = event->value;
    return state_stack_push(&stack->open, event, stack->deciding, error);
}

/* By the events so far. `time` only decides whether the row is not created yet, or over and idle. */
static inline struct doing activities_current(const struct activities *activities, uint32_t row, int64_t time)
{
    if (UNLIKELY(time < activities->rows->items[row].begin))
        return (struct doing){ACTIVITY_NOT_CREATED, 0};
    if (UNLIKELY(time >= activities->rows->items[row].end))
        return (struct doing){ACTIVITY_IDLE, 0};
    const struct row_stacks *own = &activities->row_stacks[row];
    for (uint32_t stack = own->first_stack; stack; stack = activities->stacks[stack].next) {
        uint32_t value = activities->stacks[stack].deciding;
        if (value)
            return (struct doing){activities->meanings[value], value};
    }
    return (struct doing){own->outside, 0};
}

/* What is open on a track of the survey's stacks. */
static inline const struct state_stack *activities_stack(const struct activities *activities, uint32_t track)
{
    return &activities->stacks[track].open;
}

/* The innermost open value of a state channel in a container, or 0. */
uint32_t activities_top(const struct activities *activities, uint32_t container, uint32_t channel);
/* False for a row none of whose channels ever says what it does. */
bool activities_known(const struct activities *activities, uint32_t row);

#endif
