#ifndef FORMATS_CHROME_WRITER_H
#define FORMATS_CHROME_WRITER_H

#include "formats/write.h"

MUST_CHECK int write_chrome(struct source *source, const struct write_options *options, struct error *error);

#endif
