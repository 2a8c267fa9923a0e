/* Flattens what each row is doing into Paraver's state records. */
#ifndef FORMATS_PARAVER_WRITE_STATES_H
#define FORMATS_PARAVER_WRITE_STATES_H

#include "formats/paraver/extrae.h"
#include "formats/paraver/write/builder.h"
#include "formats/paraver/write/mapping.h"
#include "layout/activity.h"
#include "spill/keys.h"

struct row_state {
    struct state_line open;
    bool is_derived;  /* from its activity */
    bool is_recorded; /* it has a channel of state records, which alone counts */
    int64_t recorded; /* the state that this channel's stack is in, or NO_STATE */

    /* In a trace with MPI calls. */
    uint32_t open_calls, open_parallels;
    bool is_worker;      /* of OpenMP: Dimemas follows its constructs alone */
    bool is_interrupted; /* its open call has had a region within */
    bool is_paused, has_begun, is_framed;
};

struct state_writer {
    const struct rows *rows;
    struct mapping *mapping;
    struct line_builder *builder;
    struct activities *activities;
    struct row_state *states; /* by row */

    /* Where rows begin and end, which no event need mark; and then one after all. */
    struct key *milestones;
    const struct key *next_milestone;
};

/* `writer` is zeroed, but for its rows, mapping and builder. Release it even after a failure. */
MUST_CHECK int states_init(struct state_writer *writer);
void states_release(struct state_writer *writer);

/* For a push, pop, set or reset on a channel of state records. */
MUST_CHECK int states_follow_records(struct state_writer *writer, const struct event *event);

/* Begins or ends a time that Dimemas is not to take for computation, on the builder's row. */
MUST_CHECK int states_pause(struct state_writer *writer, struct row_state *state, bool pauses);
/* Changes the derived state of the builder's row in a trace that Dimemas is to replay. */
MUST_CHECK int states_change_for_replay(struct state_writer *writer, struct row_state *state, int64_t number);

/* Brings the state of the builder's row up to date, at the end of an instant. */
MUST_CHECK static inline int states_update(struct state_writer *writer)
{
    struct line_builder *builder = writer->builder;
    struct row_state *state = &writer->states[builder->row];
    int64_t time = builder->time + writer->rows->origin;
    int64_t number = state->recorded;
    if (state->is_derived) {
        struct doing doing = activities_current(writer->activities, builder->row, time);
        number = doing.activity == ACTIVITY_UNKNOWN ? writer->mapping->values[doing.value].state
                                                    : extrae_state_of(doing.activity);
    }
    if (UNLIKELY(time >= writer->rows->items[builder->row].end))
        number = NO_STATE;
    if (state->is_derived && writer->mapping->has_mpi)
        return states_change_for_replay(writer, state, number);
    return number == state->open.number ? 0 : builder_change_state(builder, &state->open, number);
}

/* Passes the milestones before `time`, on the events' clock. Each is an instant of its own. */
MUST_CHECK int states_advance(struct state_writer *writer, int64_t time);

/* Paraver refuses a trace without records, so each row gets one state over its life. */
MUST_CHECK int states_show_lives(struct state_writer *writer);

#endif
