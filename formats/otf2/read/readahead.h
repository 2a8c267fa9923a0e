/* Decodes several locations at once on the run's workers, and delivers them one after another. */
#ifndef FORMATS_OTF2_READ_READAHEAD_H
#define FORMATS_OTF2_READ_READAHEAD_H

#include "formats/otf2/read/decoder.h"

struct readahead;

/* What decoding one location at a time takes. */
size_t readahead_least_memory(const struct archive *archive);

/* For the registry's locations from `first` up to `end`. */
struct readahead *readahead_create(const struct archive *archive, const struct registry *registry,
                                   size_t first, size_t end, const struct run *run, struct error *error);
void readahead_destroy(struct readahead *readahead);

/* Gives 1, 0 at the end or -1. The block lasts until the next call. */
MUST_CHECK int readahead_next(struct readahead *readahead, const struct decoded_block **decoded,
                              struct error *error);

#endif
