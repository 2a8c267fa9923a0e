#ifndef FORMATS_PAJE_WRITER_H
#define FORMATS_PAJE_WRITER_H

#include "formats/write.h"

MUST_CHECK int write_paje(struct source *source, const struct write_options *options, struct error *error);

#endif
