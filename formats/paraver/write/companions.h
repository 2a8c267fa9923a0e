/* The files beside a .prv that name things. */
#ifndef FORMATS_PARAVER_WRITE_COMPANIONS_H
#define FORMATS_PARAVER_WRITE_COMPANIONS_H

#include "formats/paraver/write/mapping.h"
#include "io/output.h"
#include "layout/rows.h"

MUST_CHECK int pcf_write(struct output *output, const struct legend *legend, struct error *error);
MUST_CHECK int row_file_write(struct output *output, const struct rows *rows, const struct mapping *mapping,
                              struct error *error);

/* Ends a line with a label. Paraver would drop a blank one, so `blank` stands in. */
MUST_CHECK int label_write(struct output *output, const char *label, const char *blank, struct error *error);

#endif
