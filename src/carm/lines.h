/* The lines and CSV cells of CARM's own inputs: roofs, windows and legends. */
#ifndef CARM_LINES_H
#define CARM_LINES_H

#include "io/input.h"

enum { STOP_VISITING = 1 };

/* Gives 0, STOP_VISITING or -1. */
typedef int line_visitor(void *context, struct text line, struct error *error);

/* Visits each line that is not blank, trimmed, from where the input stands. The place goes before the cause
 * of a failure. Unless `malformed` is NULL, a line that the visitor refuses is skipped, and counted in
 * `report` under that text. */
MUST_CHECK int visit_lines(struct input *input, line_visitor *visit, void *context, struct report *report,
                           const char *malformed, struct error *error);

enum { CSV_CELL_LIMIT = 128 };

/* The first cells of a line. They last until the next split. A zeroed row is ready for use. */
struct csv_row {
    struct text cells[CSV_CELL_LIMIT];
    size_t count;
    char separator[2];
    struct csv_splitter *splitter;
};

/* Splits as TDL's text source does, at the first of `separators` that the line holds, or else at the last
 * of them. A blank stands for runs of blanks. A separator at the end of the line starts no cell. */
MUST_CHECK int csv_row_split(struct csv_row *row, struct text line, const char *separators,
                             struct error *error);
/* The index of the first cell that is `title` in any letter case, or -1. */
ptrdiff_t csv_row_find(const struct csv_row *row, const char *title);
void csv_row_release(struct csv_row *row);

/* False for anything but a finite number. */
bool parse_real(struct text text, double *value);

enum { NUMBER_CELL_LIMIT = 64 };

/* A copy in `room` with points for decimal commas; empty if the cell is longer than NUMBER_CELL_LIMIT. */
struct text with_decimal_point(struct text cell, char room[NUMBER_CELL_LIMIT]);

#endif
