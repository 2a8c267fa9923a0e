/* Builds events from registers, with the fields that were attached before them. */
#ifndef TDL_MACHINE_EMIT_H
#define TDL_MACHINE_EMIT_H

#include "tdl/machine/link.h"
#include "tdl/values/dictionary.h"

struct machine;

struct field_list {
    struct field *items;
    size_t count, capacity;
};

/* Where a cumulative counter's total was last found. It holds until the table of totals grows. */
struct found_total {
    struct cell *total;
    uint32_t container, channel;
};

enum { FOUND_TOTALS = 64 };

/* Attributes go to the next event, and readings wait for a sample or an interval. */
struct pending {
    struct field_list attributes, readings;
    struct buffer texts;
    struct dictionary totals; /* the last reading of a cumulative counter, by container and channel */
    struct found_total found[FOUND_TOTALS];
};

static inline void pending_clear(struct pending *pending)
{
    pending->attributes.count = pending->readings.count = 0;
    pending->texts.length = 0;
}

void pending_forget_totals(struct pending *pending, struct dictionary_budget *budget);
void pending_release(struct pending *pending, struct dictionary_budget *budget);

MUST_CHECK int emit_attach(struct machine *machine, const struct cell *channel, const struct cell *value,
                           bool changes);
/* Gives the batch's last event its fields. `all` gives it the readings too. */
MUST_CHECK int emit_fields(struct machine *machine, struct event *event, bool all);

typedef int emitter(struct machine *machine, const struct linked_event *linked);
emitter *emitter_of(enum event_kind kind);

#endif
