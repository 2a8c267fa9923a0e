/* What the stages that wrap one source have in common. */
#ifndef STAGES_STAGE_H
#define STAGES_STAGE_H

#include "model/source.h"

/* Embed it first in the struct that holds a stage's state. */
struct stage {
    struct source source;
    struct source *input;
    void (*release)(struct stage *stage);
};

struct stage_class {
    size_t size; /* of the whole state */
    int (*next)(struct source *source, struct batch *batch, struct error *error);
    /* Frees what the state holds, before the input is destroyed. May be NULL. */
    void (*release)(struct stage *stage);
    unsigned traits; /* on top of the input's */
    /* It gives a batch for each that it takes, whose parts may come mixed. It changes no definition, and
     * reports only at the end. */
    bool maps_batches;
};

/* A zeroed state around `input`, which it owns even if it fails. NULL for a NULL input. */
void *stage_create(const struct stage_class *class, struct source *input, struct error *error);

/* Counts one repair, with the event's container and time as its place. */
void stage_count_repair(const struct stage *stage, const char *what, const struct event *event);

#endif
