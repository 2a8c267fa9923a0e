/* A TDL expression as a filter's criterion, over the fields that travert-filter(1) lists. */
#ifndef TDL_WHERE_H
#define TDL_WHERE_H

#include "edit/filter.h"

/* `label` names the expression in errors. */
struct criterion *where_compile(const char *label, const char *expression, struct error *error);

#endif
