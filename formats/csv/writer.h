#ifndef FORMATS_CSV_WRITER_H
#define FORMATS_CSV_WRITER_H

#include "formats/write.h"

MUST_CHECK int write_csv(struct source *source, const struct write_options *options, struct error *error);

#endif
