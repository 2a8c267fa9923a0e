/* gzip and zstd on the workers. Pieces have a fixed size, so the result does not depend on threads. */
#ifndef IO_COMPRESSOR_H
#define IO_COMPRESSOR_H

#include "base/run.h"
#include "io/path.h"

struct compressor;

/* Failures set errno. The descriptor stays the caller's. */
struct compressor *compressor_create(enum compression compression, int descriptor, const struct run *run);
void compressor_destroy(struct compressor *compressor);

MUST_CHECK int compressor_write(struct compressor *compressor, const void *bytes, size_t size);
MUST_CHECK int compressor_finish(struct compressor *compressor);

#endif
