/* The machine's view of a binary input. */
#ifndef TDL_SOURCES_BINARY_BYTES_H
#define TDL_SOURCES_BINARY_BYTES_H

#include "io/input.h"
#include "tdl/machine/machine.h"

struct byte_reader {
    struct input *input;
    const char *start, *next, *end; /* of what the input has shown */
    uint64_t base;                  /* the offset of `start` */
    uint64_t limit;                 /* of the innermost `within` */
    uint64_t size;                  /* of a seekable input */
    uint64_t passed;                /* bytes read or skipped, however often */
    bool big_endian, seekable, abandoned;
};

MUST_CHECK int bytes_open(struct byte_reader *reader, struct input *input, bool seekable,
                          struct error *error);
/* Counts what the description never read. */
MUST_CHECK int bytes_close(struct machine *machine);
void bytes_abandon(struct byte_reader *reader);
bool bytes_would_wait(struct byte_reader *reader);

static inline uint64_t bytes_offset(const struct byte_reader *reader)
{
    return reader->base + (uint64_t)(reader->next - reader->start);
}

MUST_CHECK int bytes_read_integer(struct machine *machine, const struct field_syntax *field,
                                  struct cell *result);

#endif
