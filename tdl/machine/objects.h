/* Finds the definitions that a description names by a key, and makes those that are new. */
#ifndef TDL_MACHINE_OBJECTS_H
#define TDL_MACHINE_OBJECTS_H

#include "model/definitions.h"
#include "stages/lanes.h"
#include "tdl/values/dictionary.h"

struct machine;

/* What only the reader knows of a channel. */
struct channel_habits {
    unsigned cumulative, correlated, chained;
    enum activity activity;
    uint32_t label_count;
    bool has_numbers;
};

struct objects {
    struct dictionary containers; /* by role, parent and key */
    struct dictionary channels;   /* by kind and name */
    struct dictionary values;     /* by channel, and label or number */
    struct channel_habits *habits;
    unsigned char *lanes; /* a lane_use for each container */
    size_t habit_capacity, lane_capacity;
    bool has_arguments; /* channels for those of collectives */
};

/* Each gives an id, or 0 after an error. */
uint32_t objects_find_container(struct machine *machine, enum role role, uint32_t parent,
                                const struct cell *key);
uint32_t objects_find_channel(struct machine *machine, enum channel_kind kind, const struct cell *name);
uint32_t objects_find_value(struct machine *machine, uint32_t channel, const struct cell *key);
/* As define_channel and define_value. They also add what names mean, and keep the indexes up to date. */
uint32_t objects_define_channel(struct machine *machine, uint32_t id, const struct channel *channel);
uint32_t objects_define_value(struct machine *machine, uint32_t id, const struct value *given,
                              bool states_activity);

/* The container without a parent that text or an integer names. */
MUST_CHECK int objects_resolve(struct machine *machine, const struct cell *key, enum role role, uint32_t *id);
/* Turns a thread's key into its container, and leaves a container as it is. */
MUST_CHECK int objects_container(struct machine *machine, struct cell *cell);
/* A copy in the scratch with a terminator; NULL after an error. */
const char *objects_string(struct machine *machine, const struct cell *value);
const char *objects_name(const struct definitions *definitions, const struct cell *handle);
void objects_release_indexes(struct objects *objects, struct dictionary_budget *budget);
/* The rest. */
void objects_release(struct objects *objects);

#endif
