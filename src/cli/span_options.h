/* --begin and --end, for the commands that take a span of time. */
#ifndef CLI_SPAN_OPTIONS_H
#define CLI_SPAN_OPTIONS_H

#include "edit/cut.h"

/* The member is a `struct bound`. */
int option_bound(void *member, const char *argument, struct error *error);
MUST_CHECK int check_span(const struct cut_options *cut, struct error *error);

#endif
