#include "tdl/sources/json/reader.h"

#include <stdlib.h>

#include "tdl/sources/json/pieces.h"
#include "tdl/sources/text/encoding.h"

/* After a fault, the next record is sought so far from the start of the damaged one. */
enum { READ_SIZE = 128 << 10, RECOVERY_SIZE = 1 << 20, SMALLEST_PIECE = 16 << 10 };

struct json_source {
    struct structure_reader reader;
    const struct run *run;
    struct recoder recoder;
    struct buffer buffer;
    bool starts_line; /* the buffer does */
    struct json_walker walker;
    bool recovers, needs_more;

    struct json_pieces pieces;
    unsigned piece_depth; /* until the next read, they are tried only where fewer levels are open */
    /* A failure to read waits until the text before it has been walked. */
    bool is_broken;
    struct error breakage;
};

static size_t unread_offset(const struct json_source *json)
{
    return json->buffer.length - json->walker.tokens.unread.length;
}

static void move_to(struct json_source *json, size_t offset)
{
    json->walker.text_length = json->buffer.length;
    json->walker.tokens.unread =
        (struct text){buffer_text(&json->buffer).bytes + offset, json->buffer.length - offset};
}

static bool starts_line(const struct json_source *json, size_t offset)
{
    return offset ? json->buffer.bytes[offset - 1] == '\n' : json->starts_line;
}

/* The start of the line that holds `offset`, if that is near and still in the buffer; or else `offset`. */
static size_t line_start(const struct json_source *json, size_t offset)
{
    for (size_t at = offset; offset - at < READ_SIZE / 64; at--)
        if (starts_line(json, at))
            return at;
        else if (at == 0)
            break;
    return offset;
}

static void drop_read_text(struct json_source *json)
{
    struct buffer *buffer = &json->buffer;
    size_t unread = unread_offset(json);
    json->walker.record.is_open &= unread - json->walker.record.offset < RECOVERY_SIZE;
    size_t kept = line_start(json, json->walker.record.is_open ? json->walker.record.offset : unread);
    if (kept == 0)
        return;
    json->starts_line = buffer->bytes[kept - 1] == '\n';
    json->walker.record.offset -= json->walker.record.is_open ? kept : 0;
    buffer->length -= kept;
    memmove(buffer->bytes, buffer->bytes + kept, buffer->length);
    move_to(json, unread - kept);
}

static int append_input(struct json_source *json, struct error *error)
{
    /* A long token is scanned again after each read, so reads grow with it. */
    size_t unread = unread_offset(json), wanted = READ_SIZE + json->walker.tokens.unread.length;
    char *room = buffer_room(&json->buffer, wanted);
    ssize_t size = -1;
    if (!json->is_broken)
        size =
            room ? recoder_read(&json->recoder, room, wanted, &json->breakage) : fail_memory(&json->breakage);
    json->is_broken = size < 0;
    json->buffer.length += size > 0 ? (size_t)size : 0;
    json->walker.tokens.has_more = size != 0;
    move_to(json, unread);
    if (json->is_broken)
        *error = json->breakage;
    return json->is_broken ? -1 : 0;
}

static enum walk_status read_more(struct json_source *json, bool may_wait, struct error *error)
{
    if (!may_wait && !input_ready(json->recoder.input))
        return WALK_WOULD_WAIT;
    if (json->walker.key.bytes != json->walker.key_copy.bytes) {
        json->walker.key_copy.length = 0;
        buffer_append(&json->walker.key_copy, json->walker.key.bytes, json->walker.key.length);
        json->walker.key = buffer_text(&json->walker.key_copy);
    }
    /* A string that nobody wants may have any length. */
    if (json->walker.tokens.unread.length > VALUE_SIZE_LIMIT) {
        json->walker.extractor->position = (int64_t)json->walker.tokens.lines + 1;
        if (json->walker.tokens.unread.bytes[0] != '"' || json->walker.tokens.scanned < 2) {
            fail(error, "a number is longer than %d MB", VALUE_SIZE_LIMIT >> 20);
            return WALK_LOST_REST;
        }
        size_t offset = unread_offset(json) + json->walker.tokens.scanned - 1;
        json->buffer.bytes[offset] = '"';
        move_to(json, offset);
        json->walker.is_shortened = true;
    }
    drop_read_text(json);
    json->piece_depth = json->pieces.jobs.capacity ? JSON_DEPTH_LIMIT : 0;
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
    struct record_start *record = &json->walker.record;
    size_t line = line_start(json, record->offset), depth = indentation(json, line);
    if (line == record->offset && !starts_line(json, line))
        return 0;
    for (size_t at = record->offset; at - record->offset < RECOVERY_SIZE; at++) {
        while (json->walker.tokens.has_more && at + depth + 2 >= json->buffer.length)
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
    struct json_reader *tokens = &json->walker.tokens;
    json->walker.extractor->position = (int64_t)tokens->lines + 1;
    if (!json->walker.record.is_open && !json->walker.skipped && !tokens->in_object[tokens->depth])
        json->walker.record = (struct record_start){true, unread_offset(json), tokens->lines, tokens->depth};
    int found =
        json->run->keep_going && json->walker.record.is_open && !tokens->in_object[json->walker.record.depth]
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
    extractor_abandon(json->walker.extractor, json->walker.record.depth);
    json->walker.tokens.depth = json->walker.record.depth;
    json->walker.tokens.lines = json->walker.record.lines;
    json->walker.tokens.state = AT_FIRST_ITEM;
    json->walker.skipped = 0;
    json->walker.key = text_of("");
    json->walker.record.is_open = json->recovers = false;
}

/* After a closing bracket: hands whole values to the workers, for as long as there are many. */
static int add_pieces(struct json_source *json, struct error *error)
{
    struct json_reader *tokens = &json->walker.tokens;
    while (!job_queue_is_full(&json->pieces.jobs) && tokens->depth < json->piece_depth) {
        if (tokens->unread.length < READ_SIZE && tokens->has_more && input_ready(json->recoder.input)) {
            drop_read_text(json);
            /* A failure comes again at the next read. */
            (void)append_input(json, error);
        }
        struct text text = {tokens->unread.bytes,
                            tokens->unread.length < 2 * READ_SIZE ? tokens->unread.length : 2 * READ_SIZE};
        struct json_outline outline = json_outline_of(text);
        if (outline.is_closed || outline.length < SMALLEST_PIECE)
            json->piece_depth = tokens->depth;
        size_t line = line_start(json, unread_offset(json));
        struct line_lead lead = {unread_offset(json) - line, starts_line(json, line)};
        if (outline.length >= SMALLEST_PIECE && json_pieces_add(&json->pieces, &json->walker, outline, lead))
            return fail_memory(error);
    }
    return 0;
}

static enum walk_status walk_pieces(struct json_source *json, struct error *error)
{
    struct buffer unwalked = {0};
    struct line_lead lead;
    if (json_pieces_collect(&json->pieces, &json->walker, &unwalked, &lead))
        return add_pieces(json, error) ? WALK_FAILED : WALK_GOES_ON;
    buffer_append(&unwalked, json->walker.tokens.unread.bytes, json->walker.tokens.unread.length);
    buffer_release(&json->buffer);
    json->buffer = unwalked;
    if (unwalked.failed)
        return fail_memory(error);
    json->starts_line = lead.starts_line;
    json->piece_depth = 0;
    move_to(json, lead.length);
    return WALK_GOES_ON;
}

static enum walk_status walk_json(struct structure_reader *reader, bool may_wait, struct error *error)
{
    struct json_source *json = (struct json_source *)reader;
    struct json_walker *walker = &json->walker;
    if (json->pieces.jobs.count)
        return walk_pieces(json, error);
    if (json->recovers)
        recover(json);
    if (json->needs_more) {
        enum walk_status status = read_more(json, may_wait, error);
        json->needs_more = status != WALK_GOES_ON;
        if (json->needs_more)
            return status;
    }
    while (!extractor_is_full(walker->extractor) && json->pieces.jobs.count == 0) {
        enum json_token token = json_walk(walker, json->piece_depth);
        json->needs_more = token == JSON_NEEDS_MORE;
        if (json->needs_more)
            break;
        if (token == JSON_FAILED)
            return meet_fault(json, error);
        if (token == JSON_ENDED) {
            while (walker->extractor->depth)
                extractor_leave(walker->extractor);
            return WALK_ENDED;
        }
        if (walker->skipped || walker->tokens.depth >= json->piece_depth ||
            !extractor_may_fork(walker->extractor))
            continue;
        if (add_pieces(json, error))
            return WALK_FAILED;
    }
    return WALK_GOES_ON;
}

static void destroy_json(struct structure_reader *reader)
{
    struct json_source *json = (struct json_source *)reader;
    buffer_release(&json->buffer);
    json_pieces_release(&json->pieces);
    json_walker_release(&json->walker);
    free(json);
}

struct structure_reader *json_source_open(const struct structure_request *request, struct error *error)
{
    struct json_source *json = malloc(sizeof *json);
    if (!json) {
        fail_memory(error);
        return NULL;
    }
    *json = (struct json_source){
        .reader = {walk_json, destroy_json},
        .run = request->run,
        .starts_line = true,
        .walker = {.extractor = request->extractor,
                   .tokens = {.unread = text_of(""), .has_more = true, .is_lenient = true},
                   .key = text_of("")}};
    if (json_pieces_init(&json->pieces, request->run))
        fail_memory(error);
    else if (recoder_open(&json->recoder, request->input, error) == 0)
        return &json->reader;
    destroy_json(&json->reader);
    return NULL;
}
