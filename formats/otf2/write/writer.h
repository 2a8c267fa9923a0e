/* Writes an OTF2 archive: NAME.otf2, NAME.def and the folder NAME. */
#ifndef FORMATS_OTF2_WRITE_WRITER_H
#define FORMATS_OTF2_WRITE_WRITER_H

#include "formats/write.h"

MUST_CHECK int write_otf2(struct source *source, const struct write_options *options, struct error *error);

#endif
