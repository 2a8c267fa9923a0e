#include "analysis/stats/useful_time.h"

#include <stdlib.h>

#include "layout/streams.h"

/* The inner span runs from the last exit of MPI_Init to the last entry of MPI_Finalize. Without MPI it is
 * from when any unit but the first begins to run until the last of those ceases. */
enum bound { INNER_BEGIN, INNER_END, BOUND_COUNT };

struct unit {
    int64_t since; /* when it last began or ceased to run */
    int64_t useful, before[BOUND_COUNT];
    uint32_t running_rows;
};

struct useful_time {
    const struct rows *rows;
    const struct definitions *definitions;
    uint32_t *unit_of;  /* by row */
    struct unit *units; /* by their first row */

    /* A bound only ever moves to the present, so a unit can catch up with it when it next changes. */
    int64_t bounds[BOUND_COUNT];
    bool has_mpi, has_inner_span;
    uint32_t further_running_rows;
};

struct useful_time *useful_time_create(const struct rows *rows, const struct definitions *definitions)
{
    struct useful_time *useful = malloc(sizeof *useful);
    if (!useful)
        return NULL;
    *useful = (struct useful_time){.rows = rows,
                                   .definitions = definitions,
                                   .unit_of = efficiency_units(rows, definitions),
                                   .units = calloc((size_t)rows->count + 1, sizeof *useful->units),
                                   .bounds = {rows->origin, rows->origin + rows->duration},
                                   .has_mpi = survey_has_mpi(rows->survey, definitions, 0)};
    if (!useful->unit_of || !useful->units) {
        useful_time_destroy(useful);
        return NULL;
    }
    for (uint32_t row = 0; row < rows->count; row++)
        useful->units[row].since = rows->origin;
    return useful;
}

void useful_time_destroy(struct useful_time *useful)
{
    if (!useful)
        return;
    free(useful->unit_of);
    free(useful->units);
    free(useful);
}

static void advance_unit(const struct useful_time *useful, struct unit *unit, int64_t time)
{
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++) {
        int64_t until = useful->bounds[bound] < time ? useful->bounds[bound] : time;
        if (unit->since <= until)
            unit->before[bound] = unit->useful + (unit->running_rows ? until - unit->since : 0);
    }
    unit->useful += unit->running_rows ? time - unit->since : 0;
    unit->since = time;
}

void useful_time_switch(struct useful_time *useful, uint32_t row, int64_t time, bool runs)
{
    struct unit *unit = &useful->units[useful->unit_of[row]];
    if (!useful->has_mpi && unit != useful->units) {
        if (runs && !useful->has_inner_span && useful->further_running_rows == 0)
            useful->bounds[INNER_BEGIN] = time;
        if (unit->running_rows && time > unit->since) {
            useful->bounds[INNER_END] = time;
            useful->has_inner_span = true;
        }
        useful->further_running_rows += runs ? 1 : -1U;
    }
    advance_unit(useful, unit, time);
    unit->running_rows += runs ? 1 : -1U;
}

bool call_starts_mpi(const struct value *call)
{
    return strcmp(call->operation, "MPI_Init") == 0 || strcmp(call->operation, "MPI_Init_thread") == 0;
}

void useful_time_note_call(struct useful_time *useful, const struct event *event)
{
    const struct value *call = &useful->definitions->values[event->value];
    if (event->kind == EVENT_POP ? call_starts_mpi(call) : strcmp(call->operation, "MPI_Finalize") == 0) {
        useful->bounds[event->kind == EVENT_POP ? INNER_BEGIN : INNER_END] = event->time;
        useful->has_inner_span = true;
    }
}

struct efficiencies useful_time_finish(struct useful_time *useful)
{
    const struct rows *rows = useful->rows;
    struct efficiencies result = {0};
    struct useful_times whole = {0};
    struct useful_times inner = {0};
    for (uint32_t row = 0; row < rows->count; row++) {
        struct unit *unit = &useful->units[row];
        struct stream_numbers numbers;
        if (!unit->useful)
            continue;
        advance_unit(useful, unit, rows->origin + rows->duration);
        useful_times_add(&whole, unit->useful);
        useful_times_add(&inner, unit->before[INNER_END] - unit->before[INNER_BEGIN]);
        result.devices += row_is_stream(&rows->items[row], useful->definitions, &numbers);
    }
    result.threads = whole.count - result.devices;
    if (whole.count)
        result.whole = (struct span_efficiency){0, rows->duration, efficiency_of(&whole, rows->duration)};
    int64_t length = useful->bounds[INNER_END] - useful->bounds[INNER_BEGIN];
    if (useful->has_inner_span && length > 0 && inner.most > 0)
        result.inner = (struct span_efficiency){useful->bounds[INNER_BEGIN] - rows->origin, length,
                                                efficiency_of(&inner, length)};
    return result;
}
