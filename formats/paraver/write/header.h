/* The lines that open a .prv: its objects, its communicators and its origin. */
#ifndef FORMATS_PARAVER_WRITE_HEADER_H
#define FORMATS_PARAVER_WRITE_HEADER_H

#include "formats/paraver/write/mapping.h"
#include "io/output.h"
#include "layout/rows.h"

MUST_CHECK int header_write(struct output *output, const struct rows *rows, const struct mapping *mapping,
                            struct error *error);
/* Notes what Paraver can only load with an extended build, or only with a loss. */
void header_check_limits(const struct rows *rows, struct report *report);

#endif
