#include "tdl/sources/json/reader.h"

#include <stdlib.h>

#include "base/json.h"
#include "tdl/sources/structured/extractor.h"
#include "tdl/sources/text/encoding.h"

/* After a fault, the next record is sought so far from the start of the damaged one. */
enum { READ_SIZE = 128 << 10, RECOVERY_SIZE = 1 << 20 };

/* Where a record began. */
struct record_start {
    bool is_open;
    size_t offset; /* in the buffer */
    uint64_t lines;
    unsigned depth;
};

struct json_source {
    struct structure_reader reader;
    struct extractor *extractor;
    const struct run *run;
    struct recoder recoder;
    struct buffer buffer;
    bool starts_line; /* the buffer does */
    struct json_reader tokens;

    struct text key; /* of the value that comes next */
    struct buffer key_copy, unescaped;
    unsigned skipped;  /* levels within a value that is not wanted */
    bool is_shortened; /* the string that comes next has lost its start */
    struct record_start record;
    bool recovers;
};

static size_t unread_offset(const struct json_source *json)
{
    return json->buffer.length - json->tokens.unread.length;
}

static void move_to(struct json_source *json, size_t offset)
{
    json->tokens.unread =
        (struct text){buffer_text(&json->buffer).bytes + offset, json->buffer.length - offset};
}

/* The start of the line that holds `offset`, if that is near and still in the buffer; or else `offset`. */
static size_t line_start(const struct json_source *json, size_t offset)
{
    for (size_t at = offset; offset - at < READ_SIZE / 64; at--)
        if (at ? json->buffer.bytes[at - 1] == '\n' : json->starts_line)
            return at;
        else if (at == 0)
            break;
    return offset;
}

static void drop_read_text(struct json_source *json)
{
    struct buffer *buffer = &json->buffer;
    size_t unread = unread_offset(json);
    json->record.is_open &= unread - json->record.offset < RECOVERY_SIZE;
    size_t kept = line_start(json, json->record.is_open ? json->record.offset : unread);
    if (kept == 0)
        return;
    json->starts_line = buffer->bytes[kept - 1] == '\n';
    json->record.offset -= json->record.is_open ? kept : 0;
    buffer->length -= kept;
    memmove(buffer->bytes, buffer->bytes + kept, buffer->length);
    move_to(json, unread - kept);
}

static int append_input(struct json_source *json, struct error *error)
{
    /* A long token is scanned again after each read, so reads grow with it. */
    size_t unread = unread_offset(json), wanted = READ_SIZE + json->tokens.unread.length;
    char *room = buffer_room(&json->buffer, wanted);
    ssize_t size = room ? recoder_read(&json->recoder, room, wanted, error) : fail_memory(error);
    if (size < 0)
        return -1;
    json->buffer.length += (size_t)size;
    json->tokens.has_more = size > 0;
    move_to(json, unread);
    return 0;
}

static enum walk_status read_more(struct json_source *json, bool may_wait, struct error *error)
{
    if (!may_wait && !input_ready(json->recoder.input))
        return WALK_WOULD_WAIT;
    if (json->key.bytes != json->key_copy.bytes) {
        json->key_copy.length = 0;
        buffer_append(&json->key_copy, json->key.bytes, json->key.length);
        json->key = buffer_text(&json->key_copy);
    }
    /* A string that nobody wants may have any length. */
    if (json->tokens.unread.length > VALUE_SIZE_LIMIT) {
        json->extractor->position = (int64_t)json->tokens.lines + 1;
        if (json->tokens.unread.bytes[0] != '"' || json->tokens.scanned < 2) {
            fail(error, "a number is longer than %d MB", VALUE_SIZE_LIMIT >> 20);
            return WALK_LOST_REST;
        }
        size_t offset = unread_offset(json) + json->tokens.scanned - 1;
        json->buffer.bytes[offset] = '"';
        move_to(json, offset);
        json->is_shortened = true;
    }
    drop_read_text(json);
    return append_input(json, error) ? WALK_FAILED : WALK_GOES_ON;
}

static size_t indentation(const struct json_source *json, size_t line)
{
    size_t at = line;
    while (at < json->buffer.length && (json->buffer.bytes[at] == ' ' || json->buffer.bytes[at] == '\t'))
        at++;
    return at - line;
}

/* The next record, or the end of its array, starts a line that is indented no deeper than the damaged one.
 * Gives 1 after moving there, 0 or -1. */
static int find_next_record(struct json_source *json, struct error *error)
{
    struct record_start *record = &json->record;
    size_t line = line_start(json, record->offset), depth = indentation(json, line);
    if (line == record->offset && !(line ? json->buffer.bytes[line - 1] == '\n' : json->starts_line))
        return 0;
    for (size_t at = record->offset; at - record->offset < RECOVERY_SIZE; at++) {
        while (json->tokens.has_more && at + depth + 2 >= json->buffer.length)
            if (append_input(json, error))
                return -1;
        if (at + 1 >= json->buffer.length)
            return 0;
        if (json->buffer.bytes[at] != '\n')
            continue;
        record->lines++;
        size_t first = at + 1 + indentation(json, at + 1);
        char byte = first < json->buffer.length && first - at - 1 <= depth ? json->buffer.bytes[first] : '\0';
        if (byte == '{' || byte == '[' || (byte == ']' && record->depth)) {
            move_to(json, first);
            return 1;
        }
    }
    return 0;
}

static enum walk_status meet_fault(struct json_source *json, struct error *error)
{
    struct json_reader *tokens = &json->tokens;
    json->extractor->position = (int64_t)tokens->lines + 1;
    if (!json->record.is_open && !json->skipped && !tokens->in_object[tokens->depth])
        json->record = (struct record_start){true, unread_offset(json), tokens->lines, tokens->depth};
    int found = json->run->keep_going && json->record.is_open && !tokens->in_object[json->record.depth]
                    ? find_next_record(json, error)
                    : 0;
    if (found < 0)
        return WALK_FAILED;
    fail(error, "%s", tokens->fault);
    json->recovers = found;
    return found ? WALK_LOST_RECORD : WALK_LOST_REST;
}

/* Only now, so that the fault was reported with the path at which it was met. */
static void recover(struct json_source *json)
{
    extractor_abandon(json->extractor, json->record.depth);
    json->tokens.depth = json->record.depth;
    json->tokens.lines = json->record.lines;
    json->tokens.state = AT_FIRST_ITEM;
    json->skipped = 0;
    json->key = text_of("");
    json->record.is_open = json->recovers = false;
}

static struct text unescape(const struct json_source *json, struct text text, struct buffer *copy)
{
    if (!json->tokens.has_escapes)
        return text;
    copy->length = 0;
    json_unescape(text, copy);
    json->extractor->queue.tail.failed |= copy->failed;
    return buffer_text(copy);
}

static void open_value(struct json_source *json, enum json_token token)
{
    struct extractor *extractor = json->extractor;
    const struct open_object *outer = extractor->record;
    unsigned wants = extractor_enter(extractor, json->key, token == JSON_OBJECT ? NODE_OBJECT : NODE_ARRAY);
    if (extractor->record != outer)
        json->record =
            (struct record_start){true, unread_offset(json) - 1, json->tokens.lines, json->tokens.depth - 1};
    json->skipped = wants == 0;
}

static void take_token(struct json_source *json, enum json_token token, struct text text)
{
    struct scalar value = {0};
    json->extractor->position = (int64_t)json->tokens.lines + 1;
    switch (token) {
    case JSON_KEY:
        json->key = unescape(json, text, &json->key_copy);
        return;
    case JSON_OBJECT:
    case JSON_ARRAY:
        open_value(json, token);
        return;
    case JSON_CLOSE:
        extractor_leave(json->extractor);
        json->record.is_open &= json->tokens.depth > json->record.depth;
        return;
    case JSON_STRING:
        value = scalar_of_text(SCALAR_TEXT, unescape(json, text, &json->unescaped));
        value.length = json->is_shortened ? UINT32_MAX : value.length;
        break;
    case JSON_NUMBER:
        value = scalar_of_text(SCALAR_DIGITS, text);
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        value = (struct scalar){.kind = SCALAR_BOOLEAN, .integer = token == JSON_TRUE};
        break;
    default:
        break;
    }
    extractor_scalar(json->extractor, json->key, value);
}

static enum walk_status walk_json(struct structure_reader *reader, bool may_wait, struct error *error)
{
    struct json_source *json = (struct json_source *)reader;
    if (json->recovers)
        recover(json);
    for (bool is_first = true; !extractor_is_full(json->extractor); is_first = false) {
        struct text text;
        enum json_token token = json_next(&json->tokens, &text);
        if (token == JSON_NEEDS_MORE)
            return is_first ? read_more(json, may_wait, error) : WALK_GOES_ON;
        if (token == JSON_FAILED)
            return meet_fault(json, error);
        if (token == JSON_ENDED) {
            while (json->extractor->depth)
                extractor_leave(json->extractor);
            return WALK_ENDED;
        }
        if (json->skipped)
            json->skipped += (token == JSON_OBJECT || token == JSON_ARRAY) - (token == JSON_CLOSE);
        else
            take_token(json, token, text);
        if (token != JSON_KEY || json->skipped)
            json->key = (struct text){"", 0};
        json->is_shortened = false;
    }
    return WALK_GOES_ON;
}

static void destroy_json(struct structure_reader *reader)
{
    struct json_source *json = (struct json_source *)reader;
    buffer_release(&json->buffer);
    buffer_release(&json->key_copy);
    buffer_release(&json->unescaped);
    free(json);
}

struct structure_reader *json_source_open(const struct structure_request *request, struct error *error)
{
    struct json_source *json = malloc(sizeof *json);
    if (!json) {
        fail_memory(error);
        return NULL;
    }
    *json = (struct json_source){.reader = {walk_json, destroy_json},
                                 .extractor = request->extractor,
                                 .run = request->run,
                                 .starts_line = true,
                                 .tokens = {.unread = text_of(""), .has_more = true, .is_lenient = true},
                                 .key = text_of("")};
    if (recoder_open(&json->recoder, request->input, error) == 0)
        return &json->reader;
    destroy_json(&json->reader);
    return NULL;
}
