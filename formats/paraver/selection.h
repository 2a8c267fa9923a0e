/* What Paraver's filter can select. */
#ifndef FORMATS_PARAVER_SELECTION_H
#define FORMATS_PARAVER_SELECTION_H

#include "base/names.h"
#include "edit/filter.h"

struct range {
    int64_t low, high;
};

/* "7" or "1-4". */
bool range_parse(struct text text, struct range *range);

static inline bool range_holds(struct range range, int64_t number)
{
    return number >= range.low && number <= range.high;
}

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
};

struct selection *selection_create(struct error *error);
/* Call it once the members are filled. */
struct criterion *selection_finish(struct selection *selection);

#endif
