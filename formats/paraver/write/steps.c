#include "formats/paraver/write/steps.h"

#include <stdlib.h>

int steps_init(struct step_writer *writer, struct state_writer *states)
{
    const struct rows *rows = states->rows;
    *writer = (struct step_writer){states, calloc(rows->count + 1, sizeof *writer->rows)};
    if (!writer->rows)
        return fail_memory(states->builder->error);
    for (uint32_t i = 1; i <= rows->survey->stacks.count; i++) {
        struct track_key track = rows->survey->stacks.items[i];
        uint32_t row = rows->row_of[track.container];
        unsigned flags = states->mapping->channels[track.channel].flags;
        if (row != NO_ROW && !rows->is_meter[track.container] && flags & CHANNEL_REGIONS)
            writer->rows[row].regions = i;
    }
    return 0;
}

void steps_release(struct step_writer *writer)
{
    free(writer->rows);
}

static NEVER_INLINE int label_caller(struct mapping *mapping, uint32_t level, uint32_t id)
{
    static const char *const labels[CALLER_LEVELS] = {"Caller at level 1", "Caller at level 2",
                                                      "Caller at level 3"};
    mapping->values[id].labelled_callers |= (uint8_t)(1U << level);
    mapping->legend.types[mapping->callers[level]].label = labels[level];
    return legend_add_label(&mapping->legend, (struct label){.type = mapping->callers[level],
                                                             .value = mapping->values[id].number,
                                                             .text = mapping->definitions->values[id].label});
}

/* The regions around an MPI call, from the innermost, by the values that they have as regions. */
static NEVER_INLINE int write_callers(struct state_writer *states, const struct state_stack *regions)
{
    struct mapping *mapping = states->mapping;
    uint32_t level = 0;
    for (uint32_t depth = regions->depth; depth-- > 0 && level < CALLER_LEVELS && mapping->callers[level];) {
        uint32_t id = regions->states[depth].value;
        const struct mapped_value *caller = &mapping->values[id];
        if (caller->call != CALL_NONE)
            continue;
        if (UNLIKELY(!(caller->labelled_callers >> level & 1)) && label_caller(mapping, level, id))
            return fail_memory(states->builder->error);
        if (builder_add_pair(states->builder, mapping->callers[level++], caller->number))
            return -1;
    }
    return 0;
}

/* Dimemas skips a collective with no communicator, and needs a root for MPI_Reduce. */
static NEVER_INLINE int write_assumed_arguments(struct state_writer *states, const struct value *call)
{
    struct mapping *mapping = states->mapping;
    bool is_root =
        states->rows->items[states->builder->row].task == 1 && strcmp(call->operation, "MPI_Reduce") == 0;
    const int64_t numbers[ARGUMENT_COUNT] = {
        [ARGUMENT_IS_ROOT] = 1, [ARGUMENT_COMMUNICATOR] = WORLD_COMMUNICATOR};
    for (unsigned argument = ARGUMENT_SENT; argument < ARGUMENT_COUNT; argument++) {
        uint32_t type = mapping->assumed_arguments[argument];
        if (!type || (argument == ARGUMENT_IS_ROOT && !is_root))
            continue;
        mapping->legend.types[type].label = extrae_argument_labels[argument];
        if (builder_add_pair(states->builder, type, numbers[argument]))
            return -1;
    }
    return 0;
}

/* What goes ahead of a step's own events. prv2dim replays a region within an MPI call, and the call up to it,
 * from the last other event: so callers precede their call, and such a region pauses it. */
static int write_prelude(struct step_writer *writer, const struct mapped_value *value, bool enters)
{
    struct state_writer *states = writer->states;
    uint32_t row = states->builder->row;
    if (value->call != CALL_NONE) {
        uint32_t regions = enters ? writer->rows[row].regions : 0;
        return regions ? write_callers(states, activities_stack(states->activities, regions)) : 0;
    }
    if (LIKELY(!states->states[row].open_calls) || states->states[row].is_interrupted ||
        states->mapping->legend.types[value->type].number != TYPE_USER_FUNCTION)
        return 0;
    states->states[row].is_interrupted = true;
    return states_pause(states, &states->states[row], true);
}

/* Whether the value's extra event stands at this entry or exit. */
static bool follow_rule(struct step_writer *writer, enum extra_rule rule, bool enters)
{
    uint32_t row = writer->states->builder->row;
    if (rule == EXTRA_PARALLEL) {
        writer->states->states[row].open_parallels += enters ? 1 : -1U;
        return writer->states->rows->items[row].thread == 1;
    }
    if (rule == EXTRA_OUTERMOST) {
        uint32_t *open = &writer->rows[row].open_gpu_calls;
        return (enters ? (*open)++ : --*open) == 0;
    }
    return rule == EXTRA_ALWAYS || enters;
}

/* prv2dim skips a worker's time between two teams only if an event of OpenMP ends it. Otherwise the team
 * would wait for the worker as long as in the real run. */
static NEVER_INLINE int wake_worker(struct state_writer *states, const struct row_state *row)
{
    struct mapping *mapping = states->mapping;
    bool is_asleep = row->open.number == NO_STATE && !row->open_parallels;
    if (!is_asleep || states->builder->first_line != NO_LINE || !mapping->waking)
        return 0;
    mapping->legend.types[mapping->waking].label = "Executed OpenMP parallel function line and file";
    return builder_add_pair(states->builder, mapping->waking, 1)
               ? -1
               : builder_add_pair(states->builder, mapping->waking, 0);
}

/* Dimemas starts a task only once it is instantiated under the same id, which is here just before. */
static int enter_task(struct state_writer *states, const struct mapped_value *task)
{
    struct mapping *mapping = states->mapping;
    int64_t id = (int64_t)states->builder->row + 1;
    const struct line_pair pairs[] = {
        {task->function_value, mapping->task_instantiation},
        {id, mapping->task_id},
        {0, mapping->task_instantiation},
        {task->function_value, task->function_type},
        {id, mapping->task_id},
    };
    mapping->legend.types[mapping->task_instantiation].label = "Instantiated OpenMP task function";
    mapping->legend.types[mapping->task_id].label = "Task Identifier";
    struct line_pair *room = builder_add_pairs(states->builder, COUNT_OF(pairs));
    if (room)
        memcpy(room, pairs, sizeof pairs);
    return room ? 0 : -1;
}

/* They nest, with the function innermost. */
static NEVER_INLINE int write_extras(struct step_writer *writer, const struct mapped_value *value,
                                     bool enters)
{
    struct line_builder *builder = writer->states->builder;
    const struct mapping *mapping = writer->states->mapping;
    if (enters && mapping->task_id && mapping->task_instantiation &&
        mapping->legend.types[value->function_type].number == TYPE_TASK_FUNCTION)
        return enter_task(writer->states, value);
    bool has_extra = value->extra_type && follow_rule(writer, value->rule, enters);
    if (has_extra && enters && builder_add_pair(builder, value->extra_type, value->extra_value))
        return -1;
    if (value->function_type &&
        builder_add_pair(builder, value->function_type, enters ? value->function_value : 0))
        return -1;
    bool ends_extra = has_extra && (!enters || value->rule == EXTRA_INSTANT);
    return ends_extra ? builder_add_pair(builder, value->extra_type, 0) : 0;
}

int steps_write(struct step_writer *writer, const struct event *event)
{
    struct state_writer *states = writer->states;
    const struct mapping *mapping = states->mapping;
    const struct mapped_value *value = &mapping->values[event->value];
    struct row_state *row = &states->states[states->builder->row];
    bool enters = event->kind == EVENT_PUSH;
    uint32_t type = value->type;
    if (UNLIKELY(states->rows->is_meter[event->container]))
        type = mapping_meter_type(mapping, event->container, type);
    if (UNLIKELY(!type))
        return 0;
    if (UNLIKELY(row->is_worker) && wake_worker(states, row))
        return -1;

    if (write_prelude(writer, value, enters))
        return -1;
    if (UNLIKELY(value->extra_type | value->function_type) && write_extras(writer, value, enters))
        return -1;
    if (builder_add_pair(states->builder, type, value->number & -(int64_t)enters))
        return -1;
    if (value->call == CALL_NONE)
        return 0;
    row->open_calls += enters ? 1 : -1U;
    row->is_interrupted &= row->open_calls > 0;
    if (!enters || value->call != CALL_COLLECTIVE)
        return 0;
    return write_assumed_arguments(states, &mapping->definitions->values[event->value]);
}
