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
    for (uint32_t row = 0; row < rows->count; row++) {
        struct row_state *state = &writer->states[row];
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
    writer->next_milestone = writer->milestones;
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
