/* Notes what each row of a .prv holds while the lines are printed, so that views can fit it.
 * Any thread may note, and the result does not depend on their order. */
#ifndef FORMATS_PARAVER_WRITE_CENSUS_H
#define FORMATS_PARAVER_WRITE_CENSUS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

/* Each row has a cell in each column. The watched event types have the columns after these. */
enum census_column {
    COLUMN_UNWATCHED,
    COLUMN_STATES,   /* a census_state_bit for each state */
    COLUMN_SENT,     /* the sizes of messages */
    COLUMN_RECEIVED, /* their count, which stops at about MANY_MESSAGES */
    FIRST_TYPE_COLUMN,
};

/* Their lines cover much of a timeline. */
enum { MANY_MESSAGES = 200 };

/* Any other cell is 0 if nothing was noted, and else 1 more than the highest number. From this
 * number on, and for a negative one, it is UINT64_MAX. */
enum { CENSUS_NUMBER_LIMIT = 1 << 17 };

struct census {
    uint32_t *columns; /* by the index of a type in the legend */
    uint32_t column_count, row_count;
    _Atomic uint64_t *cells;
};

/* `census` is zeroed. Release it even after a failure, which means that memory ran out. */
MUST_CHECK int census_init(struct census *census, uint32_t type_count);
void census_watch(struct census *census, uint32_t type);
/* After the last census_watch. */
MUST_CHECK int census_begin(struct census *census, uint32_t row_count);
void census_release(struct census *census);

/* The highest states share a bit. */
static inline uint64_t census_state_bit(uint32_t state)
{
    return UINT64_C(1) << (state < 63 ? state : 63);
}

static inline _Atomic uint64_t *census_row(const struct census *census, uint32_t row)
{
    return &census->cells[(size_t)row * census->column_count];
}

void census_raise(_Atomic uint64_t *cell, uint64_t number);

/* Cells soon stop changing, so threads seldom write to what they share. */
static inline void census_note_number(_Atomic uint64_t *cell, int64_t number)
{
    if (UNLIKELY((uint64_t)number >= atomic_load_explicit(cell, memory_order_relaxed)))
        census_raise(cell, (uint64_t)number);
}

static inline void census_note_state(_Atomic uint64_t *row, uint32_t state)
{
    if (UNLIKELY(
            !(atomic_load_explicit(&row[COLUMN_STATES], memory_order_relaxed) & census_state_bit(state))))
        atomic_fetch_or(&row[COLUMN_STATES], census_state_bit(state));
}

static inline void census_note_message(const struct census *census, uint32_t from, uint32_t to, int64_t size)
{
    _Atomic uint64_t *received = &census_row(census, to)[COLUMN_RECEIVED];
    census_note_number(&census_row(census, from)[COLUMN_SENT], size);
    if (UNLIKELY(atomic_load_explicit(received, memory_order_relaxed) < MANY_MESSAGES))
        atomic_fetch_add(received, 1);
}

bool census_has_many_messages(const struct census *census);
/* The highest cell of a column, and the states of all rows. */
uint64_t census_highest(const struct census *census, uint32_t column);
uint64_t census_states(const struct census *census);

#endif
