#include "formats/paraver/write/states.h"

#include <stdlib.h>

enum { MILESTONES_OF_A_ROW = 3 };

int states_init(struct state_writer *writer)
{
    const struct rows *rows = writer->rows;
    size_t count = rows->count;
    writer->activities = activities_create(rows, writer->mapping->definitions, writer->builder->error);
    if (!writer->activities)
        return -1;
    writer->states = calloc(count + 1, sizeof *writer->states);
    writer->milestones = calloc(count * 2 * MILESTONES_OF_A_ROW + 1, sizeof *writer->milestones);
    if (!writer->states || !writer->milestones)
        return fail_memory(writer->builder->error);

    const struct tracks *stacks = &rows->survey->stacks;
    for (uint32_t i = 1; i <= stacks->count; i++) {
        const struct channel *channel = &writer->mapping->definitions->channels[stacks->items[i].channel];
        uint32_t row = rows->row_of[stacks->items[i].container];
        if (row == NO_ROW)
            continue;
        writer->states[row].is_recorded |= (channel->flags & CHANNEL_ACTIVITIES) != 0;
        writer->states[row].is_derived |= channel->priority > 0 && !(channel->flags & CHANNEL_VERBATIM);
    }
    const struct mapping *mapping = writer->mapping;
    bool is_hybrid = mapping->has_mpi && legend_find_type(&mapping->legend, TYPE_PARALLEL);
    for (uint32_t row = 0; row < rows->count; row++) {
        const struct row *item = &rows->items[row];
        struct row_state *state = &writer->states[row];
        state->is_worker = is_hybrid && item->is_thread && item->thread > 1 &&
                           mapping->definitions->containers[item->container].role != ROLE_STREAM;
        state->is_derived &= !state->is_recorded;
        state->open.number = state->recorded = NO_STATE;
    }

    struct key *milestone = writer->milestones;
    for (uint32_t row = 0; row < rows->count; row++) {
        *milestone++ = key_of(rows->origin, 0, row);
        *milestone++ = key_of(rows->items[row].begin, 0, row);
        *milestone++ = key_of(rows->items[row].end, 0, row);
    }
    keys_sort(writer->milestones, (size_t)(milestone - writer->milestones), milestone);
    *milestone = key_of(INT64_MAX, 0, 0);
    /* The second half was the sort's scratch. */
    milestone = realloc(writer->milestones, (count * MILESTONES_OF_A_ROW + 1) * sizeof *milestone);
    writer->next_milestone = writer->milestones = milestone ? milestone : writer->milestones;
    return 0;
}

void states_release(struct state_writer *writer)
{
    activities_destroy(writer->activities);
    free(writer->states);
    free(writer->milestones);
}

int states_follow_records(struct state_writer *writer, const struct event *event)
{
    if (activities_apply(writer->activities, event, writer->builder->error))
        return -1;
    uint32_t value = event->kind == EVENT_SET ? event->value : 0;
    if (event->kind == EVENT_PUSH || event->kind == EVENT_POP)
        value = activities_top(writer->activities, event->container, event->channel);
    writer->states[writer->builder->row].recorded =
        value ? (int64_t)writer->mapping->values[value].state : NO_STATE;
    return 0;
}

int states_pause(struct state_writer *writer, struct row_state *state, bool pauses)
{
    struct mapping *mapping = writer->mapping;
    if (LIKELY(pauses == state->is_paused) || !mapping->pause || !state->is_derived)
        return 0;
    state->is_paused = pauses;
    mapping->legend.types[mapping->pause].label = "Pause for Dimemas";
    return builder_add_pair(writer->builder, mapping->pause, pauses);
}

/* Dimemas runs a thread from its first event to its last, so a row that computes beyond them gets Extrae's
 * events for the application. */
static NEVER_INLINE int frame_row(struct state_writer *writer, struct row_state *state, int64_t number)
{
    struct line_builder *builder = writer->builder;
    struct mapping *mapping = writer->mapping;
    int64_t running = extrae_state_of(ACTIVITY_RUNNING);
    bool is_bare = builder->first_line == NO_LINE && !state->is_worker && mapping->application;
    bool ends = builder->time + writer->rows->origin >= writer->rows->items[builder->row].end;
    bool opens = is_bare && !state->is_framed && (ends ? state->open.number : number) == running;
    if (!opens && !(ends && state->is_framed))
        return 0;
    mapping->legend.types[mapping->application].label = "Application";
    state->is_framed = !ends;
    if (opens && builder_add_pair(builder, mapping->application, 1))
        return -1;
    return ends ? builder_add_pair(builder, mapping->application, 0) : 0;
}

static bool may_frame(const struct state_writer *writer, const struct row_state *state, int64_t number)
{
    const struct line_builder *builder = writer->builder;
    if (state->is_framed)
        return builder->time + writer->rows->origin >= writer->rows->items[builder->row].end;
    return number != state->open.number && builder->first_line == NO_LINE;
}

/* prv2dim ignores states, and takes all time outside MPI calls and OpenMP constructs for computation. The
 * exceptions are a pause, and a gap between states that an event ends. An Idle record would do only where no
 * other record shares its time, and Paraver shows a gap as Idle too. */
int states_change_for_replay(struct state_writer *writer, struct row_state *state, int64_t number)
{
    struct line_builder *builder = writer->builder;
    if (number == extrae_state_of(ACTIVITY_IDLE))
        number = NO_STATE;
    bool pauses = number > extrae_state_of(ACTIVITY_NOT_CREATED) &&
                  (!state->open_calls || state->is_interrupted) && !state->open_parallels &&
                  !state->is_worker;
    if (states_pause(writer, state, pauses))
        return -1;
    if (may_frame(writer, state, number) && frame_row(writer, state, number))
        return -1;
    if (number == state->open.number)
        return 0;
    /* A worker's gaps must pass unnoticed, or its team would wait for it as long as in the real run. */
    if (state->open.number == NO_STATE && state->has_begun && !state->is_worker)
        builder_put_state_last(builder);
    state->has_begun = true;
    return builder_change_state(builder, &state->open, number);
}

int states_advance(struct state_writer *writer, int64_t time)
{
    const struct rows *rows = writer->rows;
    for (; writer->next_milestone->time < time; writer->next_milestone++) {
        uint32_t row = key_position(*writer->next_milestone);
        int64_t since_origin = writer->next_milestone->time - rows->origin;
        if (builder_begin_instant(writer->builder, row, rows->items[row].cpu, since_origin) ||
            states_update(writer))
            return -1;
    }
    return 0;
}

int states_show_lives(struct state_writer *writer)
{
    const struct rows *rows = writer->rows;
    struct value exists = blank_value;
    exists.label = "Exists";
    uint32_t state = 0;
    if (palette_add_extrae_states(&writer->mapping->palette) ||
        palette_add_state(&writer->mapping->palette, &exists, &state))
        return fail_memory(writer->builder->error);

    /* A life takes at least 1 ns, since a state cannot be empty. */
    struct key *begins = writer->milestones;
    for (uint32_t row = 0; row < rows->count; row++) {
        int64_t begin = rows->items[row].begin - rows->origin;
        begins[row] = key_of(begin < rows->duration ? begin : rows->duration - 1, 0, row);
    }
    keys_sort(begins, rows->count, begins + rows->count);
    for (uint32_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[key_position(begins[i])];
        int64_t end = row->end - rows->origin;
        if (builder_begin_instant(writer->builder, key_position(begins[i]), row->cpu, begins[i].time) ||
            builder_add_state(writer->builder, state, end > begins[i].time ? end : begins[i].time + 1))
            return -1;
    }
    return 0;
}
