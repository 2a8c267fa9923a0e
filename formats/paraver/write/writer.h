/* Writes a Paraver trace: the .prv, its .pcf and .row, and views of it. */
#ifndef FORMATS_PARAVER_WRITE_WRITER_H
#define FORMATS_PARAVER_WRITE_WRITER_H

#include "formats/write.h"

MUST_CHECK int write_paraver(struct source *source, const struct write_options *options, struct error *error);

#endif
