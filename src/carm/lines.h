/* The lines of a text file of any length. */
#ifndef CARM_LINES_H
#define CARM_LINES_H

#include "io/input.h"

enum { STOP_VISITING = 1 };

/* Gives 0, STOP_VISITING or -1. */
typedef int line_visitor(void *context, struct text line, struct error *error);

/* Shows each line that is not blank, trimmed. The place goes before the cause of a failure. */
MUST_CHECK int visit_lines(const char *path, struct run *run, line_visitor *visit, void *context,
                           struct error *error);

/* The same for an open input, from where it stands. */
MUST_CHECK int visit_lines_of(struct input *input, line_visitor *visit, void *context, struct error *error);

/* False for anything but a finite number. */
bool parse_real(struct text text, double *value);

#endif
