/* Decodes several locations at once on the run's workers, and delivers them one after another. */
#ifndef FORMATS_OTF2_LANES_H
#define FORMATS_OTF2_LANES_H

#include "formats/otf2/decoder.h"

struct lanes;

/* For the catalogue's locations from `first` up to `end`. */
struct lanes *lanes_create(const struct archive *archive, const struct catalogue *catalogue, size_t first,
                           size_t end, struct error *error);
void lanes_destroy(struct lanes *lanes);

/* Gives 1, 0 at the end or -1. The sheet lasts until the next call. */
MUST_CHECK int lanes_next(struct lanes *lanes, const struct sheet **sheet, struct error *error);

#endif
