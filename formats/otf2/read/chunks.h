/* Counts the whole records in the files of an archive, by their framing alone.
 *
 * libotf2 does not notice a short read: past the end of a truncated file it decodes whatever its
 * buffer held before, possibly for ever. So it is only asked for records that are known to be there. */
#ifndef FORMATS_OTF2_READ_CHUNKS_H
#define FORMATS_OTF2_READ_CHUNKS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

enum chunk_end {
    CHUNK_CONTINUES, /* in the next one */
    CHUNK_LAST,
    CHUNK_TRUNCATED, /* the file stops without its end mark */
    CHUNK_DAMAGED,   /* later chunks may be intact */
};

struct chunk {
    enum chunk_end end;
    uint64_t first;   /* the position of its first event in the file, from 1 */
    uint64_t records; /* that are whole */
    uint64_t offset;  /* in the file, of the first byte after those */
};

static inline const char *chunk_fault(const struct chunk *chunk)
{
    return chunk->end == CHUNK_TRUNCATED ? "truncated" : "damaged";
}

struct chunk_file {
    const char *path;
    int descriptor;
    bool has_events;
    uint64_t size, chunk_size, offset;
};

/* Gives 1, 0 if there is no such file, or -1. Borrows `path`. */
MUST_CHECK int chunk_file_open(struct chunk_file *file, const char *path, uint64_t chunk_size,
                               bool has_events, struct error *error);
/* Also takes a zeroed or closed file. */
void chunk_file_close(struct chunk_file *file);
MUST_CHECK int chunk_file_next(struct chunk_file *file, struct buffer *scratch, struct chunk *chunk,
                               struct error *error);

/* A file of definitions as one chunk, which ends at the first fault. Gives 1, 0 or -1 likewise. */
MUST_CHECK int chunk_of_definitions(const char *path, uint64_t chunk_size, struct buffer *scratch,
                                    struct chunk *whole, struct error *error);

#endif
