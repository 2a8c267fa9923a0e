#include "tdl/sources/binary/bytes.h"

#include <inttypes.h>

#include "base/escape.h"
#include "tdl/machine/functions.h"

enum {
    FIELD_SIZE_LIMIT = 16 << 20,
    /* Offsets that lead in a circle would be followed for ever. */
    REREADING_LIMIT = 64,
    STEPS_OF_A_SEEK = 3000,
};

int bytes_open(struct byte_reader *reader, struct input *input, bool seekable, struct error *error)
{
    *reader = (struct byte_reader){.input = input, .limit = NO_LIMIT, .seekable = seekable};
    reader->start = reader->next = reader->end = "";
    return seekable ? input_make_seekable(input, &reader->size, error) : 0;
}

void bytes_abandon(struct byte_reader *reader)
{
    reader->abandoned = true;
}

bool bytes_would_wait(struct byte_reader *reader)
{
    return reader->next == reader->end && !reader->seekable;
}

/* Tries to have `size` bytes in view. */
static int refill_view(struct machine *machine, size_t size)
{
    struct byte_reader *reader = machine->bytes;
    struct text view;
    input_skip(reader->input, (size_t)(reader->next - reader->start));
    reader->base = bytes_offset(reader);
    reader->start = reader->end = reader->next;
    if (input_peek(reader->input, size, &view, machine->error))
        return -1;
    reader->start = reader->next = view.length ? view.bytes : "";
    reader->end = reader->start + view.length;
    return 0;
}

static int refuse_overrun(struct machine *machine, const char *what, const char *edge)
{
    machine->position.number = (int64_t)bytes_offset(machine->bytes);
    return machine_refuse(machine, "the %s ends within `%s`", edge, what ? what : "_");
}

static ALWAYS_INLINE int require_bytes(struct machine *machine, uint64_t size, const char *what)
{
    struct byte_reader *reader = machine->bytes;
    if (UNLIKELY(size > reader->limit - bytes_offset(reader)))
        return refuse_overrun(machine, what, "block");
    if (LIKELY(size <= (size_t)(reader->end - reader->next)))
        return 0;
    if (refill_view(machine, size))
        return -1;
    return size <= (size_t)(reader->end - reader->next) ? 0 : refuse_overrun(machine, what, "file");
}

static ALWAYS_INLINE int read_word(struct machine *machine, const struct field_syntax *field, uint64_t *word)
{
    if (require_bytes(machine, field->width, field->name))
        return -1;
    const struct byte_reader *reader = machine->bytes;
    *word = load_up_to_8(reader->next, field->width);
    if (field->order == ORDER_BIG || (field->order == ORDER_CURRENT && reader->big_endian)) {
        *word = 0;
        for (unsigned i = 0; i < field->width; i++)
            *word = *word << 8 | (unsigned char)reader->next[i];
    }
    bytes_advance(machine, field->width);
    return 0;
}

int bytes_read_any_integer(struct machine *machine, const struct field_syntax *field, struct cell *result)
{
    uint64_t word = 0;
    if (read_word(machine, field, &word))
        return -1;
    *result = bytes_cell_of_word(field, word);
    return 0;
}

/* Infinities and NaN are missing. */
static int read_float(struct machine *machine, const struct field_syntax *field, struct cell *result)
{
    uint64_t word = 0;
    if (read_word(machine, field, &word))
        return -1;
    uint32_t half = (uint32_t)word;
    float single = 0;
    double real = 0;
    memcpy(&single, &half, sizeof single);
    memcpy(&real, &word, sizeof real);
    struct decimal decimal;
    *result = cell_missing();
    if (field->width == sizeof single ? decimal_from_float(single, &decimal)
                                      : decimal_from_double(real, &decimal))
        *result = cell_decimal(decimal);
    return machine_spend(machine, 100);
}

static int read_varint(struct machine *machine, const struct field_syntax *field, struct cell *result)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        if (require_bytes(machine, 1, field->name))
            return -1;
        uint64_t byte = (unsigned char)*machine->bytes->next;
        if (shift == 63 && byte > 1)
            return machine_refuse(machine, "the varint `%s` does not fit 64 bits",
                                  field->name ? field->name : "_");
        bytes_advance(machine, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    *result = field->kind == KIND_VARINT ? cell_unsigned(value)
                                         : cell_integer((int64_t)(value >> 1 ^ (0 - (value & 1))));
    return 0;
}

static int check_size(struct machine *machine, const struct cell *size, const char *what, uint64_t limit,
                      uint64_t *taken)
{
    char room[2 * NUMBER_ROOM];
    *taken = (uint64_t)size->integer;
    if (size->kind == CELL_INTEGER && *taken <= limit)
        return 0;
    struct text text = cell_print(size, room);
    return machine_refuse(machine, "`%s` takes a size from 0 to %" PRIu64 ", not %.*s", what ? what : "_",
                          limit, TEXT_ARGUMENTS(text));
}

static int measure_c_string(struct machine *machine, const struct field_syntax *field, uint64_t *size)
{
    for (*size = 1; *size <= FIELD_SIZE_LIMIT; ++*size) {
        if (require_bytes(machine, *size, field->name))
            return -1;
        if (machine->bytes->next[*size - 1] == '\0')
            return 0;
    }
    return machine_refuse(machine, "the string `%s` is longer than %d MB", field->name ? field->name : "_",
                          FIELD_SIZE_LIMIT >> 20);
}

static int read_text(struct machine *machine, const struct field_syntax *field, const struct cell *given,
                     struct cell *result)
{
    uint64_t size = 0;
    if (field->kind == KIND_C_STRING ? measure_c_string(machine, field, &size)
                                     : check_size(machine, given, field->name, FIELD_SIZE_LIMIT, &size))
        return -1;
    if (require_bytes(machine, size, field->name))
        return -1;
    struct text text = {machine->bytes->next, size};
    const char *nul = field->kind == KIND_BYTES ? NULL : memchr(text.bytes, 0, size);
    text.length = nul ? (size_t)(nul - text.bytes) : size;
    bytes_advance(machine, size);
    return machine_copy_text(machine, text, result);
}

static int read_one(struct machine *machine, const struct field_syntax *field, const struct cell *size,
                    struct cell *result)
{
    if (field->kind == KIND_FLOAT)
        return read_float(machine, field, result);
    if (field->kind == KIND_VARINT || field->kind == KIND_SIGNED_VARINT)
        return read_varint(machine, field, result);
    return field->width ? bytes_read_integer(machine, field, result)
                        : read_text(machine, field, size, result);
}

/* The size of one item, and how many there are in an array. */
static int read_field(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct field_syntax *field = machine->call->detail;
    uint64_t count = 0;
    if (!field->count)
        return read_one(machine, field, &arguments[0], result);
    if (check_size(machine, &arguments[1], field->name, FIELD_SIZE_LIMIT / 4, &count))
        return -1;
    struct cell *items = machine_allocate(machine, count * sizeof *items);
    if (!items || machine_spend(machine, 4 * (int64_t)count))
        return -1;
    for (uint64_t i = 0; i < count; i++)
        if (read_one(machine, field, &arguments[0], &items[i]))
            return -1;
    *result = cell_list(items, count);
    return 0;
}

static void put_constant(struct buffer *out, const struct cell *cell)
{
    char room[2 * NUMBER_ROOM];
    struct text text = cell_print(cell, room);
    text.length = text.length < 64 ? text.length : 64;
    buffer_append_string(out, cell->kind == CELL_TEXT ? "\"" : "");
    escape_terminal(out, text);
    if (cell->kind == CELL_TEXT)
        buffer_append_string(out, "\"");
    else if (cell_is_whole(cell) && (uint64_t)cell->integer > 9)
        buffer_printf(out, " (%#" PRIx64 ")", (uint64_t)cell->integer);
}

static int expect_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    const struct field_syntax *field = machine->call->detail;
    for (const struct expression *constant = field->constants; constant; constant = constant->next)
        if (arithmetic_relate(&constant->literal, &arguments[0], &machine->program->clock) == RELATION_EQUAL)
            return 0;
    struct buffer text = {0};
    put_constant(&text, &arguments[0]);
    for (const struct expression *constant = field->constants; constant; constant = constant->next) {
        buffer_append_string(&text, constant == field->constants ? ", not " : " or ");
        put_constant(&text, &constant->literal);
    }
    machine_refuse(machine, "`%s` is %s", field->name ? field->name : "_", buffer_string(&text));
    buffer_release(&text);
    return -1;
}

/* Skips up to `size` bytes, and leaves in it how many the input lacks. */
static int skip_available(struct machine *machine, uint64_t *size)
{
    const struct byte_reader *reader = machine->bytes;
    while (*size) {
        if (reader->next == reader->end && refill_view(machine, 1))
            return -1;
        size_t step =
            *size < (size_t)(reader->end - reader->next) ? *size : (size_t)(reader->end - reader->next);
        if (step == 0)
            break;
        bytes_advance(machine, step);
        *size -= step;
    }
    return 0;
}

static int skip_exactly(struct machine *machine, uint64_t size, const char *what)
{
    if (size > machine->bytes->limit - bytes_offset(machine->bytes))
        return refuse_overrun(machine, what, "block");
    if (skip_available(machine, &size))
        return -1;
    return size ? refuse_overrun(machine, what, "file") : 0;
}

static int filler_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    uint64_t size = 0;
    return check_size(machine, &arguments[0], "filler", INT64_MAX, &size)
               ? -1
               : skip_exactly(machine, size, "filler");
}

/* Padding may be left out after the last record. */
static int skip_padding(struct machine *machine, uint64_t start, uint64_t unit)
{
    uint64_t offset = bytes_offset(machine->bytes), room = machine->bytes->limit - offset;
    uint64_t padding = unit ? (unit - (offset - start) % unit) % unit : 0;
    padding = padding < room ? padding : room;
    return skip_available(machine, &padding);
}

static int align_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    uint64_t unit = 0;
    return check_size(machine, &arguments[0], "align", FIELD_SIZE_LIMIT, &unit)
               ? -1
               : skip_padding(machine, 0, unit);
}

/* An alignment, the offset of the record, and its largest alignment so far. Gives the new largest. */
static int pad_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    *result = arguments[arguments[0].integer > arguments[2].integer ? 0 : 2];
    return skip_padding(machine, (uint64_t)arguments[1].integer, (uint64_t)arguments[0].integer);
}

static int move_to(struct machine *machine, const struct cell *target)
{
    struct byte_reader *reader = machine->bytes;
    uint64_t offset = (uint64_t)target->integer;
    if (target->kind != CELL_INTEGER || offset > reader->size || offset > reader->limit)
        return machine_refuse(machine, "the offset %" PRId64 " lies outside the %s", target->integer,
                              reader->limit < reader->size ? "block" : "file");
    if (reader->passed / REREADING_LIMIT > reader->size + (64 << 10))
        return machine_refuse(machine, "the offsets lead in a circle, or over the file more than %d times",
                              REREADING_LIMIT);
    if (offset >= reader->base && offset - reader->base <= (size_t)(reader->end - reader->start)) {
        reader->next = reader->start + (offset - reader->base);
        return 0;
    }
    reader->base = offset;
    reader->start = reader->next = reader->end = "";
    return machine_spend(machine, STEPS_OF_A_SEEK) ? -1 : input_seek(reader->input, offset, machine->error);
}

static int seek_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    return move_to(machine, &arguments[0]);
}

/* Gives what "end at" needs to come back. */
static int begin_at(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct cell *saved = machine_allocate(machine, 2 * sizeof *saved);
    if (!saved)
        return -1;
    saved[0] = cell_unsigned(bytes_offset(machine->bytes));
    saved[1] = cell_unsigned(machine->bytes->limit);
    machine->bytes->limit = NO_LIMIT;
    *result = cell_list(saved, 2);
    return move_to(machine, &arguments[0]);
}

static int end_at(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    machine->bytes->limit = (uint64_t)arguments[0].items[1].integer;
    return move_to(machine, &arguments[0].items[0]);
}

/* Gives the enclosing limit. */
static int begin_within(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct byte_reader *reader = machine->bytes;
    uint64_t size = 0;
    if (check_size(machine, &arguments[0], "within", INT64_MAX / 2, &size))
        return -1;
    if (size > reader->limit - bytes_offset(reader))
        return machine_refuse(machine, "a block of %" PRIu64 " bytes does not fit the block around it", size);
    *result = cell_unsigned(reader->limit);
    reader->limit = bytes_offset(reader) + size;
    return 0;
}

static int end_within(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    if (skip_exactly(machine, machine->bytes->limit - bytes_offset(machine->bytes), "within"))
        return -1;
    machine->bytes->limit = (uint64_t)arguments[0].integer;
    return 0;
}

static int more_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments;
    const struct byte_reader *reader = machine->bytes;
    if (reader->limit == NO_LIMIT && reader->next == reader->end && refill_view(machine, 1))
        return -1;
    *result = cell_integer(reader->limit == NO_LIMIT ? reader->next < reader->end
                                                     : bytes_offset(reader) < reader->limit);
    return 0;
}

static int order_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    machine->bytes->big_endian = arguments[0].integer;
    return 0;
}

static int offset_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments;
    *result = cell_unsigned(bytes_offset(machine->bytes));
    return 0;
}

static int remaining_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments;
    const struct byte_reader *reader = machine->bytes;
    *result =
        cell_unsigned((reader->limit == NO_LIMIT ? reader->size : reader->limit) - bytes_offset(reader));
    return 0;
}

int bytes_close(struct machine *machine)
{
    uint64_t unread = UINT64_MAX;
    if (machine->bytes->seekable && !machine->bytes->abandoned)
        return 0;
    machine->position.number = (int64_t)bytes_offset(machine->bytes);
    if (skip_available(machine, &unread))
        return -1;
    machine_count(machine, FINDING_LEFT_OUT, "bytes follow the last record that was read, and are left out",
                  UINT64_MAX - unread);
    return 0;
}

const struct function binary_commands[] = {
    {"read", "AA", 0, read_field},
    {"expect", "A", 0, expect_command},
    {"filler", "A", 0, filler_command},
    {"align", "A", 0, align_command},
    {"pad", "iii", TYPE_INTEGER, pad_command},
    {"seek", "A", 0, seek_command},
    {"at", "A", 0, begin_at},
    {"end at", "l", 0, end_at},
    {"within", "A", 0, begin_within},
    {"end within", "i", 0, end_within},
    {"more", "", TYPE_INTEGER, more_command},
    {"order", "i", 0, order_command},
    {"offset", "", TYPE_INTEGER, offset_command},
    {"remaining", "", TYPE_INTEGER, remaining_command},
    {0},
};
