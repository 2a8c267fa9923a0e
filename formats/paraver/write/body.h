/* The records of a .prv. */
#ifndef FORMATS_PARAVER_WRITE_BODY_H
#define FORMATS_PARAVER_WRITE_BODY_H

#include "formats/paraver/write/census.h"
#include "formats/paraver/write/mapping.h"
#include "io/output.h"
#include "layout/rows.h"

/* `source` is laid out as `rows`, nested but for its verbatim channels, and matched.
 * The legend gains the texts that the events bring. */
MUST_CHECK int body_write(struct output *output, struct source *source, const struct rows *rows,
                          struct mapping *mapping, struct census *census, bool one_sided,
                          struct error *error);

#endif
