/* The machine's view of a binary input. */
#ifndef TDL_SOURCES_BINARY_BYTES_H
#define TDL_SOURCES_BINARY_BYTES_H

#include "io/input.h"
#include "tdl/machine/machine.h"

#define NO_LIMIT UINT64_MAX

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

static inline bool bytes_are_in_view(const struct byte_reader *reader)
{
    return reader->limit == NO_LIMIT && reader->next < reader->end;
}

static ALWAYS_INLINE void bytes_advance(struct machine *machine, size_t size)
{
    machine->bytes->next += size;
    machine->bytes->passed += size;
    machine->credit += STEPS_A_BYTE * size;
}

static ALWAYS_INLINE struct cell bytes_cell_of_word(const struct field_syntax *field, uint64_t word)
{
    uint64_t sign = UINT64_C(1) << (8 * field->width - 1);
    return field->kind == KIND_INTEGER ? cell_integer((int64_t)((word ^ sign) - sign)) : cell_unsigned(word);
}

MUST_CHECK int bytes_read_any_integer(struct machine *machine, const struct field_syntax *field,
                                      struct cell *result);

/* Most have a whole word in view, with their lowest byte first. */
MUST_CHECK static ALWAYS_INLINE int bytes_read_integer(struct machine *machine,
                                                       const struct field_syntax *field, struct cell *result)
{
    const struct byte_reader *reader = machine->bytes;
    if (UNLIKELY(reader->end - reader->next < 8 || reader->limit != NO_LIMIT || reader->big_endian ||
                 field->order == ORDER_BIG))
        return bytes_read_any_integer(machine, field, result);
    uint64_t word = load_little(reader->next, 8) & UINT64_MAX >> (64 - 8 * field->width);
    bytes_advance(machine, field->width);
    *result = bytes_cell_of_word(field, word);
    return 0;
}

#endif
