#include "formats/paraver/write/census.h"

#include <stdlib.h>

int census_init(struct census *census, uint32_t type_count)
{
    census->column_count = FIRST_TYPE_COLUMN;
    census->columns = calloc(type_count, sizeof *census->columns);
    return census->columns ? 0 : -1;
}

void census_watch(struct census *census, uint32_t type)
{
    if (census->columns[type] == COLUMN_UNWATCHED)
        census->columns[type] = census->column_count++;
}

int census_begin(struct census *census, uint32_t row_count)
{
    census->row_count = row_count;
    census->cells = calloc(row_count, census->column_count * sizeof *census->cells);
    return census->cells ? 0 : -1;
}

void census_release(struct census *census)
{
    free(census->columns);
    free((void *)census->cells);
}

void census_raise(_Atomic uint64_t *cell, uint64_t number)
{
    uint64_t raised = number < CENSUS_NUMBER_LIMIT ? number + 1 : UINT64_MAX;
    uint64_t seen = atomic_load(cell);
    while (seen < raised && !atomic_compare_exchange_weak(cell, &seen, raised))
        continue;
}

bool census_has_many_messages(const struct census *census)
{
    uint64_t count = 0;
    for (uint32_t row = 0; row < census->row_count; row++)
        count += census_row(census, row)[COLUMN_RECEIVED];
    return count >= MANY_MESSAGES;
}

uint64_t census_highest(const struct census *census, uint32_t column)
{
    uint64_t highest = 0;
    for (uint32_t row = 0; row < census->row_count; row++) {
        uint64_t cell = census_row(census, row)[column];
        highest = cell > highest ? cell : highest;
    }
    return highest;
}

uint64_t census_states(const struct census *census)
{
    uint64_t states = 0;
    for (uint32_t row = 0; row < census->row_count; row++)
        states |= census_row(census, row)[COLUMN_STATES];
    return states;
}
