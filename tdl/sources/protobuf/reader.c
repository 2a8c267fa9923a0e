#include "tdl/sources/protobuf/reader.h"

#include <stdlib.h>

#include "base/bits.h"
#include "io/decompressor.h"
#include "model/varint.h"
#include "tdl/sources/structured/extractor.h"

enum { DEPTH_LIMIT = 100, NUMBER_LIMIT = (1 << 29) - 1, HEAD_ROOM = 2 * VARINT_ROOM, READ_SIZE = 64 << 10 };
enum { DECOMPRESSED_LIMIT = 64 << 20, FIELDS_AT_ONCE = 16 << 10 };

/* Text that starts with a line end can look like the start of a message, but hardly of one so long. */
enum { CONVINCING_SIZE = 16 << 10 };

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED_64 = 1, WIRE_SIZED = 2, WIRE_FIXED_32 = 5 };

struct wire_field {
    uint64_t number;
    unsigned type;
    uint64_t value; /* or size */
};

struct open_message {
    uint64_t end; /* an offset in its input */
    bool is_record;
};

struct protobuf_source {
    struct structure_reader reader;
    struct extractor *extractor;
    const struct run *run;
    bool is_delimited;
    struct input *file, *input; /* the second may be of `decompressed` */
    struct buffer decompressed;
    unsigned decompressed_depth; /* of the message that it holds */

    struct open_message messages[DEPTH_LIMIT];
    unsigned depth;
    bool recovers;
};

static void read_value(struct cursor *cursor, struct wire_field *field)
{
    size_t size = field->type == WIRE_FIXED_64 ? 8 : 4;
    if (field->type == WIRE_VARINT || field->type == WIRE_SIZED) {
        field->value = cursor_unsigned(cursor);
    } else if ((size_t)(cursor->end - cursor->at) < size) {
        cursor->at = cursor->end;
        cursor->failed = true;
    } else {
        field->value = load_little(cursor->at, size);
        cursor->at += size;
    }
}

/* Up to the content of a sized field. Gives a fault or NULL; the cursor may fail too. */
static const char *read_field(struct cursor *cursor, struct wire_field *field)
{
    uint64_t tag = cursor_unsigned(cursor);
    *field = (struct wire_field){tag >> 3, tag & 7, 0};
    if (cursor->failed)
        return NULL;
    if (field->number == 0 || field->number > NUMBER_LIMIT)
        return "a field's number is 0 or too large";
    if (field->type > WIRE_SIZED && field->type != WIRE_FIXED_32)
        return "a field has an unknown wire type, or is a group";
    read_value(cursor, field);
    return NULL;
}

/* Takes a path's first step off it. Gives 0 if there is none. */
static uint64_t take_step(struct text *path)
{
    const char *dot = memchr(path->bytes, '.', path->length);
    struct text step = {path->bytes, dot ? (size_t)(dot - path->bytes) : path->length};
    size_t taken = step.length + (dot != NULL);
    uint64_t number = 0;
    *path = (struct text){path->bytes + taken, path->length - taken};
    return parse_unsigned(step, &number) ? number : 0;
}

/* As much of a field's content as there is. */
static struct text take_content(struct cursor *cursor, const struct wire_field *field)
{
    size_t left = (size_t)(cursor->end - cursor->at);
    uint64_t size = field->type == WIRE_SIZED ? field->value : 0;
    struct text content = {cursor->at, size < left ? (size_t)size : left};
    cursor->at += content.length;
    cursor->failed |= size > left;
    return content;
}

/* Whether `text` is a message, or with `is_cut` the start of one. Sets `has_path` if it has the path's field.
 */
static bool is_message(struct text text, bool is_cut, struct text path, unsigned depth, bool *has_path)
{
    struct cursor cursor = cursor_over(text);
    uint64_t wanted = take_step(&path);
    while (cursor.at < cursor.end && !cursor.failed) {
        struct wire_field field;
        if (read_field(&cursor, &field))
            return false;
        struct text content = take_content(&cursor, &field);
        bool is_inside = false;
        if (!wanted || (field.number == wanted && path.length == 0))
            *has_path = true;
        else if (field.number == wanted && depth < DEPTH_LIMIT)
            *has_path |= is_message(content, cursor.failed, path, depth + 1, &is_inside) && is_inside;
    }
    return is_cut || !cursor.failed;
}

bool protobuf_is_series(struct text head, struct text path)
{
    struct cursor cursor = cursor_over(head);
    uint64_t wanted = take_step(&path);
    bool has_path = false;
    while (cursor.at < cursor.end && !cursor.failed) {
        struct wire_field field;
        if (read_field(&cursor, &field) ||
            (!cursor.failed && (field.number != wanted || field.type != WIRE_SIZED)))
            return false;
        struct text message = take_content(&cursor, &field);
        if ((!cursor.failed || message.length >= CONVINCING_SIZE) &&
            !is_message(message, cursor.failed, path, 1, &has_path))
            return false;
    }
    return has_path;
}

/* Gives up the innermost record, if it has a known end. */
static enum walk_status lose(struct protobuf_source *protobuf, const char *cause, struct error *error)
{
    fail(error, "%s", cause);
    for (unsigned i = !protobuf->is_delimited; i < protobuf->depth; i++)
        protobuf->recovers |= protobuf->messages[i].is_record;
    return protobuf->recovers ? WALK_LOST_RECORD : WALK_LOST_REST;
}

static enum walk_status cut_short(struct protobuf_source *protobuf, struct error *error)
{
    if (protobuf->input != protobuf->file)
        return lose(protobuf, "a compressed message is cut short", error);
    fail(error, "the file is cut short");
    return WALK_LOST_REST;
}

static enum walk_status skip_bytes(struct protobuf_source *protobuf, uint64_t size, struct error *error)
{
    for (struct text view; size > 0; size -= view.length) {
        if (input_peek(protobuf->input, 1, &view, error))
            return WALK_FAILED;
        if (view.length == 0)
            return cut_short(protobuf, error);
        view.length = view.length < size ? view.length : (size_t)size;
        input_skip(protobuf->input, view.length);
    }
    return WALK_GOES_ON;
}

static void pop_message(struct protobuf_source *protobuf)
{
    if (--protobuf->depth != protobuf->decompressed_depth || protobuf->input == protobuf->file)
        return;
    input_close(protobuf->input);
    protobuf->input = protobuf->file;
}

static enum walk_status recover(struct protobuf_source *protobuf, struct error *error)
{
    protobuf->recovers = false;
    while (!protobuf->messages[protobuf->depth - 1].is_record)
        pop_message(protobuf);
    extractor_abandon(protobuf->extractor, protobuf->depth - 1);
    protobuf->messages[protobuf->depth - 1].is_record = false;
    uint64_t end = protobuf->messages[protobuf->depth - 1].end;
    enum walk_status status = skip_bytes(protobuf, end - input_offset(protobuf->input), error);
    pop_message(protobuf);
    return status;
}

static struct scalar scalar_of_field(const struct wire_field *field)
{
    enum scalar_kind kind = field->type == WIRE_VARINT     ? SCALAR_VARINT
                            : field->type == WIRE_FIXED_64 ? SCALAR_FIXED_64
                                                           : SCALAR_FIXED_32;
    return (struct scalar){.kind = kind, .integer = (int64_t)field->value};
}

static const char *give_packed(struct extractor *extractor, struct text key, struct text content,
                               unsigned wants)
{
    struct wire_field item = {.type = wants & WANTS_FIXED_64   ? WIRE_FIXED_64
                                      : wants & WANTS_FIXED_32 ? WIRE_FIXED_32
                                                               : WIRE_VARINT};
    for (struct cursor cursor = cursor_over(content); cursor.at < cursor.end;) {
        read_value(&cursor, &item);
        if (cursor.failed)
            return "a packed list is not made of its field's type";
        extractor_scalar(extractor, key, scalar_of_field(&item));
    }
    return NULL;
}

static int decompress(struct protobuf_source *protobuf, struct text content, struct error *error)
{
    struct buffer *out = &protobuf->decompressed;
    enum compression compression = COMPRESSION_NONE;
    if (protobuf->input != protobuf->file)
        return fail(error, "a compressed message holds another");
    if (compression_detect(content, &compression, error))
        return -1;
    struct decompressor *decompressor =
        decompressor_create(compression ? compression : COMPRESSION_GZIP, protobuf->run->memory, error);
    ssize_t size = decompressor ? 1 : -1;
    for (out->length = 0; size > 0 && out->length <= DECOMPRESSED_LIMIT;
         out->length += size > 0 ? (size_t)size : 0) {
        char *room = buffer_room(out, READ_SIZE);
        size = room ? decompressor_step(decompressor, &content, room, READ_SIZE, error) : fail_memory(error);
    }
    if (size > 0)
        size = fail(error, "a compressed message holds more than %d MB", DECOMPRESSED_LIMIT >> 20);
    else if (size == 0 && !decompressor_is_whole(decompressor))
        size = fail(error, "a compressed message is cut short");
    decompressor_destroy(decompressor);
    return (int)size;
}

static enum walk_status enter_decompressed(struct protobuf_source *protobuf, struct text content,
                                           struct error *error)
{
    struct error why;
    if (decompress(protobuf, content, &why))
        return lose(protobuf, why.text, error);
    input_skip(protobuf->input, content.length);
    const struct open_object *outer = protobuf->extractor->record;
    if (!extractor_enter(protobuf->extractor, text_of(DECOMPRESSED_STEP), NODE_OBJECT))
        return WALK_GOES_ON;
    struct input *input = input_from_memory("", buffer_text(&protobuf->decompressed), error);
    if (!input)
        return WALK_FAILED;
    protobuf->input = input;
    protobuf->decompressed_depth = protobuf->depth;
    protobuf->messages[protobuf->depth++] =
        (struct open_message){protobuf->decompressed.length, protobuf->extractor->record != outer};
    return WALK_GOES_ON;
}

static enum walk_status take_sized(struct protobuf_source *protobuf, struct text key, uint64_t size,
                                   struct error *error)
{
    struct extractor *extractor = protobuf->extractor;
    const struct open_object *outer = extractor->record;
    if (protobuf->depth + 2 > DEPTH_LIMIT)
        return lose(protobuf, "messages are nested 100 deep", error);
    unsigned wants = extractor_enter(extractor, key, NODE_MIXED);
    if (!wants)
        return skip_bytes(protobuf, size, error);
    protobuf->messages[protobuf->depth++] =
        (struct open_message){input_offset(protobuf->input) + size, extractor->record != outer};
    struct text content = text_of("");
    if (wants & (WANTS_VALUE | WANTS_DECOMPRESSED)) {
        if (size > VALUE_SIZE_LIMIT)
            return lose(protobuf, "a value is larger than 16 MB", error);
        if (input_peek(protobuf->input, (size_t)size, &content, error))
            return WALK_FAILED;
        if (content.length < size)
            return cut_short(protobuf, error);
        content.length = (size_t)size;
    }
    if (wants & (WANTS_VARINTS | WANTS_FIXED_32 | WANTS_FIXED_64)) {
        extractor_abandon(extractor, --protobuf->depth);
        const char *fault = give_packed(extractor, key, content, wants);
        return fault ? lose(protobuf, fault, error) : skip_bytes(protobuf, size, error);
    }
    if (wants & WANTS_VALUE)
        extractor_value(extractor, scalar_of_text(SCALAR_TEXT, content));
    if (wants & WANTS_DECOMPRESSED)
        return enter_decompressed(protobuf, content, error);
    return wants & WANTS_MEMBERS ? WALK_GOES_ON : skip_bytes(protobuf, size, error);
}

static enum walk_status take_field(struct protobuf_source *protobuf, struct error *error)
{
    uint64_t offset = input_offset(protobuf->input);
    uint64_t left = (protobuf->depth ? protobuf->messages[protobuf->depth - 1].end : UINT64_MAX) - offset;
    struct text view;
    if (protobuf->input == protobuf->file)
        protobuf->extractor->position = (int64_t)offset;
    if (input_peek(protobuf->input, left < HEAD_ROOM ? (size_t)left : HEAD_ROOM, &view, error))
        return WALK_FAILED;
    if (view.length == 0 && protobuf->depth == !protobuf->is_delimited)
        return WALK_ENDED;
    struct cursor cursor =
        cursor_over((struct text){view.bytes, view.length < left ? view.length : (size_t)left});
    struct wire_field field = {.type = WIRE_SIZED};
    const char *fault = NULL;
    if (protobuf->depth)
        fault = read_field(&cursor, &field);
    else
        read_value(&cursor, &field);
    size_t size = (size_t)(cursor.at - view.bytes);
    if (cursor.failed && size == view.length && size < left)
        return cut_short(protobuf, error);
    if (fault || cursor.failed || (field.type == WIRE_SIZED && field.value > left - size))
        return lose(protobuf, fault ? fault : "a field passes the end of its message, or a number 64 bits",
                    error);
    input_skip(protobuf->input, size);
    char room[NUMBER_ROOM];
    struct text key = {room, (size_t)(print_unsigned(room, field.number) - room)};
    if (field.type == WIRE_SIZED)
        return take_sized(protobuf, key, field.value, error);
    extractor_scalar(protobuf->extractor, key, scalar_of_field(&field));
    return WALK_GOES_ON;
}

static enum walk_status walk_protobuf(struct structure_reader *reader, bool may_wait, struct error *error)
{
    struct protobuf_source *protobuf = (struct protobuf_source *)reader;
    if (protobuf->recovers)
        return recover(protobuf, error);
    for (size_t i = 0; i < FIELDS_AT_ONCE && !extractor_is_full(protobuf->extractor); i++) {
        while (protobuf->depth &&
               protobuf->messages[protobuf->depth - 1].end == input_offset(protobuf->input)) {
            extractor_leave(protobuf->extractor);
            pop_message(protobuf);
        }
        if ((i || !may_wait) && !input_ready(protobuf->input))
            return i ? WALK_GOES_ON : WALK_WOULD_WAIT;
        enum walk_status status = take_field(protobuf, error);
        if (status == WALK_ENDED && protobuf->depth)
            extractor_leave(protobuf->extractor);
        if (status != WALK_GOES_ON)
            return status;
    }
    return WALK_GOES_ON;
}

static void destroy_protobuf(struct structure_reader *reader)
{
    struct protobuf_source *protobuf = (struct protobuf_source *)reader;
    if (protobuf->input != protobuf->file)
        input_close(protobuf->input);
    buffer_release(&protobuf->decompressed);
    free(protobuf);
}

struct structure_reader *protobuf_source_open(const struct structure_request *request, struct error *error)
{
    struct protobuf_source *protobuf = malloc(sizeof *protobuf);
    if (!protobuf) {
        fail_memory(error);
        return NULL;
    }
    *protobuf = (struct protobuf_source){.reader = {walk_protobuf, destroy_protobuf},
                                         .extractor = request->extractor,
                                         .run = request->run,
                                         .is_delimited = request->source->declaration->source->is_delimited,
                                         .file = request->input,
                                         .input = request->input};
    /* Otherwise the file is one message. */
    if (!protobuf->is_delimited && extractor_enter(protobuf->extractor, text_of(""), NODE_OBJECT))
        protobuf->messages[protobuf->depth++].end = UINT64_MAX;
    return &protobuf->reader;
}
