/* Prints blocks of lines on the workers, and writes their text in order. */
#ifndef FORMATS_PARAVER_WRITE_PRINTER_H
#define FORMATS_PARAVER_WRITE_PRINTER_H

#include "formats/paraver/write/census.h"
#include "formats/paraver/write/legend.h"
#include "io/output.h"
#include "layout/rows.h"

struct printer;

/* Notes each line in `census`. */
struct printer *printer_create(const struct rows *rows, const struct legend *legend, struct census *census,
                               struct output *output, struct run *run, struct error *error);
void printer_destroy(struct printer *printer);

/* Exchanges `block` for a spent one. */
MUST_CHECK int printer_add(struct printer *printer, struct batch *block, struct error *error);
MUST_CHECK int printer_finish(struct printer *printer, struct error *error);

#endif
