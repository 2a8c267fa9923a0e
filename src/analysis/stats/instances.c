#include "analysis/stats/instances.h"

#include <stdlib.h>

#include "base/array.h"

bool collective_synchronizes(enum collective_operation operation)
{
    return !collective_has_root(operation) && operation != COLLECTIVE_SCAN && operation != COLLECTIVE_EXSCAN;
}

/* Each operation is counted apart, so that a call which a cut has split puts no others out of step. */
static uint64_t series_of(const struct joining *joining)
{
    return (uint64_t)joining->communicator << 32 | joining->application << 8 | joining->operation << 1 |
           joining->blocks;
}

/* A task's first call after a cut cannot belong to an instance that another member has left. */
static uint64_t first_number(const struct instances *instances, const struct joining *joining,
                             uint64_t highest)
{
    if (!instances->is_cut || !joining->blocks || !collective_synchronizes(joining->operation))
        return 1;
    const uint64_t *index = map_find(&instances->indexes, series_of(joining), highest);
    return index && instances->items[*index].first_exit >= joining->arrival.time ? highest : highest + 1;
}

/* 0 when memory runs out. */
static uint64_t next_number(struct instances *instances, const struct joining *joining)
{
    uint64_t series = series_of(joining);
    uint64_t *own = map_insert(&instances->numbers, series, joining->task);
    if (!own)
        return 0;
    const uint64_t *known = map_find(&instances->numbers, series, 0);
    uint64_t highest = known ? *known : 0;
    uint64_t number = *own = *own ? *own + 1 : first_number(instances, joining, highest);
    if (number <= highest)
        return number;
    uint64_t *slot = map_insert(&instances->numbers, series, 0);
    return slot ? *slot = number : 0;
}

uint32_t instances_join(struct instances *instances, const struct joining *joining)
{
    uint64_t number = next_number(instances, joining);
    uint64_t *index = number ? map_insert(&instances->indexes, series_of(joining), number) : NULL;
    if (!index || ARRAY_RESERVE(instances->items, instances->capacity, instances->count + 2))
        return 0;
    if (!*index) {
        *index = instances->unused ? instances->unused : ++instances->count;
        instances->unused = instances->items[*index].next_unused;
        instances->items[*index] =
            (struct instance){.series = series_of(joining), .number = number, .first_exit = INT64_MAX};
    }
    struct instance *instance = &instances->items[*index];
    instance->holders++;
    instance->latest = joining->arrival;
    if (joining->is_root)
        instance->root = joining->arrival;
    return (uint32_t)*index;
}

void instances_let_go(struct instances *instances, uint32_t index)
{
    struct instance *instance = &instances->items[index];
    if (--instance->holders)
        return;
    map_remove(&instances->indexes, instance->series, instance->number);
    instance->next_unused = instances->unused;
    instances->unused = index;
}

void instances_release(struct instances *instances)
{
    free(instances->items);
    map_release(&instances->numbers);
    map_release(&instances->indexes);
}
