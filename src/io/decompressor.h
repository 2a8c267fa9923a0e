/* gzip and zstd, a step at a time. Members and frames may follow one another. */
#ifndef IO_DECOMPRESSOR_H
#define IO_DECOMPRESSOR_H

#include <sys/types.h>

#include "base/error.h"
#include "io/path.h"

enum { COMPRESSION_MAGIC_SIZE = 4 };

/* From a file's first bytes. Fails for a compression that is recognised but cannot be read. */
MUST_CHECK int compression_detect(struct text start, enum compression *compression, struct error *error);

struct decompressor;

/* `memory` is the run's, which bounds zstd's window. */
struct decompressor *decompressor_create(enum compression compression, size_t memory, struct error *error);
void decompressor_destroy(struct decompressor *decompressor);

/* Consumes from `packed` and gives the bytes made, or -1. 0 means that all of `packed` is used up. */
MUST_CHECK ssize_t decompressor_step(struct decompressor *decompressor, struct text *packed, void *bytes,
                                     size_t size, struct error *error);
/* Whether the data may end here. */
bool decompressor_is_whole(const struct decompressor *decompressor);

#endif
