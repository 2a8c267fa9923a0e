#include "tdl/sources/json/pieces.h"

enum { PIECE_MEMORY = 512 << 10 };

struct piece {
    struct job job;
    struct buffer text;
    struct json_outline outline;
    struct line_lead lead;
    struct extractor extractor;
    struct json_walker json;
    bool is_sound;
};

int json_pieces_init(struct json_pieces *pieces, const struct run *run)
{
    size_t useful = 2 * (size_t)run->threads + 2,
           affordable = run_share(run, SHARE_DECODING) / 2 / PIECE_MEMORY;
    if (run->threads < 2 || affordable < 2)
        return 0;
    return job_queue_init(&pieces->jobs, run->workers, useful < affordable ? useful : affordable,
                          sizeof(struct piece));
}

static void release_piece(struct job *job)
{
    struct piece *piece = (struct piece *)job;
    buffer_release(&piece->text);
    extractor_release(&piece->extractor);
    json_walker_release(&piece->json);
}

void json_pieces_release(struct json_pieces *pieces)
{
    job_queue_release(&pieces->jobs, release_piece);
}

static void walk_piece(struct job *job)
{
    enum { RECORDS_LIMIT = 4 * PIECE_MEMORY };
    struct piece *piece = (struct piece *)job;
    struct json_reader *tokens = &piece->json.tokens;
    const struct buffer *records = &piece->extractor.queue.tail;
    unsigned depth = tokens->depth;
    uint64_t lines = tokens->lines + piece->outline.lines;
    enum json_token token = JSON_CLOSE;
    while (token == JSON_CLOSE && tokens->depth >= depth && !records->failed &&
           records->length < RECORDS_LIMIT)
        token = json_walk(&piece->json, depth);
    piece->is_sound = token == JSON_NEEDS_MORE && tokens->unread.length == 0 && tokens->depth == depth &&
                      tokens->lines == lines;
}

int json_pieces_add(struct json_pieces *pieces, struct json_walker *json, struct json_outline outline,
                    struct line_lead lead)
{
    struct piece *piece = job_queue_vacant(&pieces->jobs);
    struct text *unread = &json->tokens.unread;
    piece->text.length = 0;
    buffer_append(&piece->text, unread->bytes - lead.length, lead.length + outline.length);
    if (piece->text.failed)
        return -1;
    *unread = (struct text){unread->bytes + outline.length, unread->length - outline.length};
    if (!piece->extractor.source)
        extractor_init(&piece->extractor, json->extractor->source, json->extractor->queue.run);
    extractor_fork(&piece->extractor, json->extractor, pieces->values);
    json->record.is_open = false;
    piece->outline = outline;
    piece->lead = lead;
    piece->json.extractor = &piece->extractor;
    piece->json.tokens = json->tokens;
    piece->json.tokens.unread = (struct text){piece->text.bytes + lead.length, outline.length};
    piece->json.tokens.has_more = true;
    piece->json.tokens.lines += pieces->lines;
    piece->json.text_length = outline.length;
    piece->json.key = text_of("");
    piece->json.skipped = 0;
    pieces->values += outline.values;
    pieces->lines += outline.lines;
    job_queue_submit(&pieces->jobs, walk_piece);
    return 0;
}

bool json_pieces_collect(struct json_pieces *pieces, struct json_walker *json, struct buffer *unwalked,
                         struct line_lead *lead)
{
    const struct piece *piece = job_queue_collect(&pieces->jobs);
    if (piece->is_sound && extractor_join(json->extractor, &piece->extractor, piece->outline.values)) {
        json->tokens.lines += piece->outline.lines;
        pieces->values -= piece->outline.values;
        pieces->lines -= piece->outline.lines;
        return true;
    }
    *lead = piece->lead;
    buffer_append(unwalked, piece->text.bytes, piece->text.length);
    while ((piece = job_queue_collect(&pieces->jobs)))
        buffer_append(unwalked, piece->text.bytes + piece->lead.length, piece->outline.length);
    pieces->values = pieces->lines = 0;
    return false;
}
