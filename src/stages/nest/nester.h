/* The state of nest_events, shared by its parts: nest.c follows the input and the containers'
 * lives, stacks.c repairs stacks, intervals.c opens intervals, and gauges.c settles levels. */
#ifndef STAGES_NEST_NESTER_H
#define STAGES_NEST_NESTER_H

#include "base/number.h"
#include "model/open_states.h"
#include "stages/nest.h"
#include "stages/nest/schedule.h"
#include "stages/stage.h"

/* The mark of an open state: an interval's serial number, a bit for a state that was set, and below
 * that how many of its track's `counts` are the interval's. */
enum { MARK_COUNTS = 0xffff, MARK_WAS_SET = 0x10000, MARK_SERIAL_SHIFT = 17 };

/* What one channel holds in one container: a stack, or a gauge's level. */
struct track_state {
    struct state_stack open;
    struct field *counts; /* of the open intervals, outermost first */
    size_t count_total, count_capacity;

    struct field level; /* with channel 0 until it is first given */
    bool level_changed; /* at this instant */

    uint32_t next; /* the container's next track */
};

struct life {
    bool has_events, has_reading, has_destroy;
    bool is_ending, is_over; /* it ends at this instant; it has ended */
    int64_t first_time;
    int64_t last_reading; /* of counters */
    uint32_t first_track;
    uint32_t first_child, next_sibling;
};

struct nester {
    struct stage stage;
    struct batch *out;
    struct error *error;

    exempt_kinds *exempt; /* or NULL */
    const void *context;
    bool has_gauges;
    size_t known_changes;
    uint16_t *exempt_kinds; /* by channel */
    size_t channel_capacity;
    struct life *lives; /* by container */
    size_t life_capacity;
    uint32_t life_count;

    struct tracks tracks;
    struct track_state *track_states; /* by track */
    size_t track_state_capacity;
    struct schedule schedule;
    uint64_t last_serial;
    struct depth_budget depth_budget;
    uint64_t reentry_count;

    /* What waits for the end of one container's instant. */
    bool instant_is_open;
    struct batch intervals;
    struct key *interval_keys;
    size_t interval_key_capacity;
    uint32_t *changed_gauges; /* tracks */
    size_t changed_count, changed_capacity;
    uint32_t gauge_cpu;

    struct field *fields; /* scratch */
    size_t field_capacity;

    struct batch input;
    size_t offset;
    uint64_t input_start, input_end; /* in bytes, among all the events */
    struct batch ahead;              /* what follows `input`, if it was looked at early */
    bool input_ended;
    int64_t last_time;
    uint32_t closed_count; /* of the containers, at the end */
    uint64_t left_open;
};

static inline void note_reading(struct life *life, const struct event *place)
{
    life->has_reading = true;
    life->last_reading = place->time;
}

static inline bool field_is_exempt(const struct nester *nester, const struct field *field)
{
    return nester->exempt_kinds[field->channel] >> EVENT_SAMPLE & 1;
}

/* All of these that can fail fill `nester->error`, and give -1, NULL or track 0. */

uint32_t nester_add_track(struct nester *nester, uint32_t container, uint32_t channel);

static inline uint32_t nester_track(struct nester *nester, uint32_t container, uint32_t channel)
{
    uint32_t track = tracks_find(&nester->tracks, container, channel);
    return LIKELY(track) ? track : nester_add_track(nester, container, channel);
}

/* Has STEP_END_INSTANT come after the container's events at this time. */
MUST_CHECK int nester_await_instant(struct nester *nester, const struct event *event);

/* An event of `kind` at the time, container and cpu of `place`. */
static ALWAYS_INLINE struct event *nester_emit(struct nester *nester, const struct event *place,
                                               enum event_kind kind)
{
    struct event *event = batch_add(nester->out, kind, place->time, place->container);
    if (!event) {
        fail_memory(nester->error);
        return NULL;
    }
    event->cpu = place->cpu;
    return event;
}

/* Gives `count` fields to `event`, which may be NULL. Their text lies in `origin`. */
MUST_CHECK static inline int nester_attach(struct nester *nester, struct event *event,
                                           const struct field *fields, size_t count,
                                           const struct event *origin)
{
    if (!event)
        return -1;
    if (count == 0)
        return 0;
    return batch_attach(nester->out, event, fields, count, event_texts(origin)) ? 0
                                                                                : fail_memory(nester->error);
}

/* Copies `event`'s fields to the scratch array, with the `*chosen` of a kind of channel last. */
struct field *nester_split_fields(struct nester *nester, const struct event *event, enum channel_kind kind,
                                  size_t *chosen);

/* A push, a pop, a set or a reset. */
MUST_CHECK int stacks_apply(struct nester *nester, const struct event *event);
/* Opens a state and gives its push, to which the caller may attach fields. */
struct event *stacks_enter(struct nester *nester, uint32_t track, const struct event *place, uint32_t value,
                           uint64_t mark);
/* Ends the state at `index`, with the fields of `place`. Those above it are entered again. */
MUST_CHECK int stacks_leave(struct nester *nester, uint32_t track, size_t index, const struct event *place);
MUST_CHECK int stacks_leave_all(struct nester *nester, uint32_t track, const struct event *place);

/* Whether leaving and entering `count` states again, on top of all before, would outweigh the trace. */
bool crossings_are_many(struct nester *nester, size_t count);
/* Puts a stack's levels from `first` on in the order of their ends, with the soonest on top. */
MUST_CHECK int crossings_restack(struct nester *nester, uint32_t track, size_t first);

/* `event` lies in the input. */
MUST_CHECK int intervals_gather(struct nester *nester, const struct event *event);
MUST_CHECK int intervals_open(struct nester *nester);
MUST_CHECK int intervals_close(struct nester *nester, const struct deadline *deadline);

bool gauges_are_in(const struct nester *nester, const struct event *event);
/* Turns changes into levels. Those of a sample wait for the end of the instant. */
MUST_CHECK int gauges_read(struct nester *nester, struct event *event);
MUST_CHECK int gauges_defer(struct nester *nester, const struct event *sample);
MUST_CHECK int gauges_emit(struct nester *nester, const struct event *place);

#endif
