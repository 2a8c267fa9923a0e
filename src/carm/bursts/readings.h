/* Gathers the counters that a row reads at one instant, and separates measurements from what only
 * looks like them: the zeros that start a counter set, and garbage. */
#ifndef CARM_BURSTS_READINGS_H
#define CARM_BURSTS_READINGS_H

#include "carm/counters/families.h"
#include "model/definitions.h"
#include "model/event.h"

/* Each counter is a bit of a mask. Those that the roofline uses have their slot's, and the others
 * share the rest, since all of them show when the set changes. */
struct counter_bits {
    uint8_t *of_channel; /* NO_BIT for a channel that is no counter */
    unsigned slot_count;
    uint64_t slots;
    bool is_device;
    bool skips_baselines; /* a new set has been seen to start with real counts */
};

enum { NO_BIT = UINT8_MAX };

/* Without `families`, it takes the counters of a device and no others. */
MUST_CHECK int counter_bits_init(struct counter_bits *bits, const struct definitions *definitions,
                                 struct families *families, struct error *error);
void counter_bits_release(struct counter_bits *bits);

/* Extrae's event that names the active counter set. */
bool channel_names_counter_set(const struct channel *channel);

/* A row's reading, and what its earlier ones have shown. */
struct reading {
    uint64_t present, nonzero;
    int64_t *counts;    /* by slot; where not `present`, stale */
    uint32_t *channels; /* by slot: which spelling of the counter is taken */
    bool changes_set;   /* the trace says so */
    bool names_sets;    /* it has said so before, and so will at every change */

    uint64_t active;   /* the counters known to be in the set */
    uint64_t previous; /* those of the last reading */
};

static inline bool event_has_counts(const struct event *event, const struct counter_bits *bits)
{
    const struct field *fields = event_fields(event);
    for (size_t i = 0; i < event->field_count; i++) {
        if (bits->of_channel[fields[i].channel] != NO_BIT)
            return true;
    }
    return false;
}

void reading_add(struct reading *reading, const struct counter_bits *bits, const struct event *event);

struct verdict {
    uint64_t measured, garbage; /* slots */
    bool has_baseline;          /* a set starts here */
    bool is_first;              /* of its row */
    bool is_blank;              /* every counter reads 0 */
};

/* Classifies the reading, which ends a burst of `duration`, and empties it but for its counts. */
struct verdict reading_close(struct reading *reading, struct counter_bits *bits, int64_t duration);

#endif
