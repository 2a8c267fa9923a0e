/* Names and rounded figures, as the summary and the comparison print them. */
#ifndef ANALYSIS_STATS_CELLS_H
#define ANALYSIS_STATS_CELLS_H

#include "base/table.h"

struct figure {
    char text[NUMBER_ROOM];
};

/* "7.508 s", "215.5 ms" */
struct figure figure_of_time(double nanoseconds);
/* "88.22 G", or with a unit "1.204 kJ" */
struct figure figure_of_amount(double amount, const char *unit);
/* Exact up to six digits. */
struct figure figure_of_count(uint64_t count);

/* Adds a cell of at most `width` characters, by leaving out the middle. 0 is no limit. */
void table_elided(struct table *table, const char *text, size_t width);

/* "s" unless `count` is 1. */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Adds ", 3 regions" to a list, unless `count` is 0. */
void list_count(struct buffer *list, size_t count, const char *noun);

#endif
