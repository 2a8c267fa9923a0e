/* Making and reading the values of the language. */
#ifndef TDL_VALUES_CELL_H
#define TDL_VALUES_CELL_H

#include "base/number.h"
#include "tdl/records.h"

/* Keeps a decimal's exponent within what an event's field holds. */
enum { EXPONENT_LIMIT = 9999 };

/* "an integer", "text", ... */
extern const char *const cell_kind_names[CELL_KIND_COUNT];

static inline struct cell cell_make(enum cell_kind kind, int64_t integer)
{
    return (struct cell){.integer = integer, .kind = kind};
}

static inline struct cell cell_missing(void)
{
    return cell_make(CELL_MISSING, 0);
}

/* A missing value remembers a conversion that failed, so that it can be counted if it ends up dropped. */
enum conversion_failure {
    FAILED_INTEGER,
    FAILED_NUMBER,
    FAILED_TIME,
    FAILED_RANGE,
    CONVERSION_FAILURE_COUNT
};

static inline struct cell cell_failed(enum conversion_failure failure)
{
    return cell_make(CELL_MISSING, INT64_MIN + failure);
}

/* Of a missing value. CONVERSION_FAILURE_COUNT if it has another cause. */
static inline enum conversion_failure cell_failure(const struct cell *missing)
{
    return missing->integer < INT64_MIN + CONVERSION_FAILURE_COUNT
               ? (enum conversion_failure)(missing->integer - INT64_MIN)
               : CONVERSION_FAILURE_COUNT;
}

static inline struct cell cell_integer(int64_t integer)
{
    return cell_make(CELL_INTEGER, integer);
}

static inline struct cell cell_unsigned(uint64_t integer)
{
    return cell_make(integer > INT64_MAX ? CELL_UNSIGNED : CELL_INTEGER, (int64_t)integer);
}

/* Id 0 is no definition, and so a missing value. */
static inline struct cell cell_handle(enum cell_kind kind, uint32_t id)
{
    return cell_make(id ? kind : CELL_MISSING, id);
}

static inline struct cell cell_text(struct text text)
{
    return (struct cell){.bytes = text.bytes, .length = (uint32_t)text.length, .kind = CELL_TEXT};
}

static inline struct cell cell_list(const struct cell *items, size_t rows)
{
    return (struct cell){.items = items, .length = (uint32_t)rows, .kind = CELL_LIST};
}

/* In two halves, as cells are written: one wide load after two stores would stall. */
static ALWAYS_INLINE void cell_copy(struct cell *to, const struct cell *from)
{
    to->integer = from->integer;
    to->length = from->length;
    to->kind = from->kind;
}

static inline struct text text_of_cell(const struct cell *cell)
{
    return (struct text){cell->length ? cell->bytes : "", cell->length};
}

static inline bool cell_is_whole(const struct cell *cell)
{
    return cell->kind == CELL_INTEGER || cell->kind == CELL_UNSIGNED;
}

static inline bool cell_is_number(const struct cell *cell)
{
    return cell_is_whole(cell) || cell->kind == CELL_DECIMAL;
}

static inline bool cell_is_true(const struct cell *cell)
{
    if (cell->kind == CELL_TEXT || cell->kind == CELL_LIST)
        return cell->length != 0;
    return cell->kind != CELL_MISSING && cell->integer != 0;
}

/* A whole number becomes an integer, so that 2.0 and 2 are one key. Missing past the exponent limit. */
struct cell cell_decimal(struct decimal decimal);
/* Of a number, or of a time in nanoseconds. */
struct decimal decimal_of_cell(const struct cell *cell);

/* These give a missing cell for text that is no such number. */
struct cell cell_parse_integer(struct text text);
struct cell cell_parse_hex(struct text text);
struct cell cell_parse_number(struct text text);

/* Text as it is, a number or a time as printed in `room`, and anything else as the name of its kind. */
struct text cell_print(const struct cell *cell, char room[2 * NUMBER_ROOM]);

#endif
