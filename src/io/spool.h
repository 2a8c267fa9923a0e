/* A scratch file in the run's tmpdir. It has no name, so it cannot outlive the process. */
#ifndef IO_SPOOL_H
#define IO_SPOOL_H

#include "base/run.h"

struct spool;

struct spool *spool_create(const struct run *run, struct error *error);
/* The exception: one that is made under a temporary name (io/temporary.h). */
struct spool *spool_create_named(const struct run *run, const char *path, struct error *error);
void spool_destroy(struct spool *spool);

/* Unbuffered, and safe from several threads at once. `offset` may be NULL. */
MUST_CHECK int spool_append(struct spool *spool, const void *bytes, size_t size, uint64_t *offset,
                            struct error *error);
MUST_CHECK int spool_write(struct spool *spool, uint64_t offset, const void *bytes, size_t size,
                           struct error *error);
/* Reads exactly `size` bytes. */
MUST_CHECK int spool_read(struct spool *spool, uint64_t offset, void *bytes, size_t size,
                          struct error *error);
uint64_t spool_size(const struct spool *spool);

#endif
