/* Follows a channel on every row, for the regions or in place of a window. A stack shows its
 * innermost value; an event, a field or a gauge shows its latest. */
#ifndef CARM_BURSTS_CHANNEL_VALUES_H
#define CARM_BURSTS_CHANNEL_VALUES_H

#include "base/map.h"
#include "carm/bursts/labels.h"
#include "carm/bursts/store.h"
#include "layout/activity.h"

struct shown {
    double number;  /* 0 outside every region */
    uint32_t label; /* or 0 */
    uint32_t path;  /* the label too, unless paths are kept */
};

/* Zeroed, it follows nothing. */
struct follower {
    bool *follows;       /* by channel; several may have the name asked for */
    struct shown *rows;  /* by row */
    uint32_t channel;    /* the first of them */
    bool labels_numbers; /* a bare number gets a label */

    const struct definitions *definitions;
    struct labels *labels;
    uint32_t *label_of_value;

    struct burst_store *paths; /* where paths are kept, or NULL */
    struct map path_of_step;
};

/* `name` is a channel's in any letter case, or its Paraver type. If there is none, the error
 * lists those that there are. */
MUST_CHECK int follower_init(struct follower *follower, const char *name, struct labels *labels,
                             const struct definitions *definitions, uint32_t row_count, struct error *error);
void follower_release(struct follower *follower);

extern const char user_function_name[];

/* Whether a follower of `name` might follow the channel. */
bool channel_answers_to(const struct channel *channel, const char *name);
/* The name of the channel that most likely holds the program's regions, or NULL. */
const char *guess_region_channel(const struct definitions *definitions);
/* Whether the channel's values have names, and are not just numbers on a scale. */
bool follower_has_codes(const struct follower *follower);
MUST_CHECK int follower_keep_paths(struct follower *follower, struct burst_store *store, struct error *error);

/* Takes note of any nested event, after `activities` has. */
MUST_CHECK int follower_apply(struct follower *follower, uint32_t row, const struct event *event,
                              const struct activities *activities, struct error *error);

#endif
