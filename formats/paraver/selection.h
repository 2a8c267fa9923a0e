/* What Paraver's filter, and its cutter's list of tasks, can select. */
#ifndef FORMATS_PARAVER_SELECTION_H
#define FORMATS_PARAVER_SELECTION_H

#include "base/names.h"
#include "edit/filter.h"

struct range {
    int64_t low, high;
};

/* Event types. One with several values has a rule for each. */
struct type_rule {
    struct range types;
    int64_t value; /* or NO_NUMBER */
    int64_t least_duration;
};

/* As it is created, it selects everything. */
struct selection {
    struct criterion criterion;
    bool discards_states, discards_events, discards_messages;

    struct names states; /* none means all */
    int64_t least_state_duration;
    int64_t least_size;

    struct type_rule *rules;
    size_t rule_count, rule_capacity;
    bool rules_discard;

    struct range *tasks;
    size_t task_count, task_capacity;
};

struct selection *selection_create(struct error *error);
/* Call it once the members are filled. */
struct criterion *selection_finish(struct selection *selection);

#endif
