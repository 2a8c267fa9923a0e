/* Reads text in chunks of whole records, which the workers decode and speculate on ahead of the machine. */
#include <stdlib.h>

#include "base/job_queue.h"
#include "tdl/sources/feed.h"
#include "tdl/sources/text/decode.h"
#include "tdl/sources/text/encoding.h"
#include "tdl/sources/text/header.h"

enum { HEADER_SIZE = 128 << 10, CHUNK_SIZE = 64 << 10, RECORD_SIZE_LIMIT = 16 << 20, CHUNK_MEMORY = 1 << 20 };

struct chunk {
    struct job job;
    struct buffer text;
    struct line_decoder decoder;
    struct head_start head_start;
};

struct text_feed {
    struct feed feed;
    struct recoder recoder;
    struct layouts *layouts;
    struct matcher *matcher;
    struct buffer unread; /* the start of the next chunk */
    bool begun, input_ended;
    /* A failure to read waits its turn, so that it is reported with its line and after earlier faults. */
    bool broken;
    struct error breakage;

    bool skips_unmatched;
    struct job_queue chunks;
    struct chunk *current; /* collected, and being fed to the machine; or NULL */
    int64_t lines_before;  /* of the current chunk */
};

static void decode_chunk(struct job *job)
{
    struct chunk *chunk = (struct chunk *)job;
    line_decoder_run(&chunk->decoder);
    head_start_run(&chunk->head_start, chunk->decoder.cells, chunk->decoder.cell_count);
}

static size_t chunk_size(const struct text_feed *text)
{
    return text->begun ? CHUNK_SIZE : HEADER_SIZE;
}

static int read_more(struct text_feed *text, struct error *error)
{
    struct buffer *unread = &text->unread;
    size_t wanted = unread->length + RECODER_SMALLEST_READ <= chunk_size(text)
                        ? chunk_size(text) - unread->length
                        : unread->length;
    char *room = buffer_room(unread, wanted + LINE_PADDING + 1);
    if (!room)
        return fail_memory(error);
    ssize_t size = recoder_read(&text->recoder, room, wanted, error);
    if (size < 0)
        return -1;
    unread->length += (size_t)size;
    text->input_ended = size == 0;
    text->feed.machine->unterminated =
        size == 0 && unread->length && unread->bytes[unread->length - 1] != '\n';
    if (text->feed.machine->unterminated)
        unread->bytes[unread->length++] = '\n';
    memset(unread->bytes + unread->length, '\n', LINE_PADDING);
    return 0;
}

static bool has_full_chunk(const struct text_feed *text)
{
    return text->input_ended || text->unread.length + RECODER_SMALLEST_READ > chunk_size(text);
}

/* Zeros at the end may go on for any length, and the decoder needs only enough to see them. */
static void shorten_hole(struct buffer *unread)
{
    size_t zeros = 0;
    while (zeros < unread->length && unread->bytes[unread->length - 1 - zeros] == 0)
        zeros++;
    unread->length -= zeros > HOLE_SIZE ? zeros - HOLE_SIZE : 0;
}

/* Sets `size` to that of the next chunk, which is 0 at the end or if it would have to wait. */
static int gather_chunk(struct text_feed *text, bool may_wait, size_t *size, struct error *error)
{
    for (;;) {
        bool ready = input_ready(text->recoder.input);
        *size = text->input_ended ? text->unread.length : 0;
        if (!text->input_ended && (has_full_chunk(text) || !ready) &&
            lines_complete(&text->layouts->notation, text->matcher, buffer_text(&text->unread), size, error))
            return -1;
        if (*size || text->input_ended || (!ready && !may_wait))
            return 0;
        shorten_hole(&text->unread);
        if (text->unread.length > RECORD_SIZE_LIMIT)
            return fail(error, "a record is longer than %d MB; is this text, and is every quote closed?",
                        RECORD_SIZE_LIMIT >> 20);
        if (read_more(text, error))
            return -1;
    }
}

/* The chunk takes the buffer, and what follows its last record moves to the chunk's old one. */
static int submit_chunk(struct text_feed *text, size_t size, struct error *error)
{
    struct chunk *chunk = job_queue_vacant(&text->chunks);
    struct buffer rest = chunk->text;
    if (rest.capacity > CHUNK_MEMORY)
        buffer_release(&rest);
    chunk->text = text->unread;
    rest.length = 0;
    char *room = buffer_room(&rest, chunk->text.length - size + LINE_PADDING);
    text->unread = rest;
    if (!room)
        return fail_memory(error);
    text->unread.length = chunk->text.length - size;
    memcpy(room, chunk->text.bytes + size, text->unread.length + LINE_PADDING);
    chunk->decoder.at = chunk->text.bytes;
    chunk->decoder.limit = chunk->text.bytes + size;
    chunk->decoder.line = 0;
    chunk->decoder.hole = NULL;
    chunk->decoder.layouts = text->layouts;
    chunk->decoder.skips_unmatched = text->skips_unmatched;
    head_start_plan(&chunk->head_start, text->feed.machine);
    job_queue_submit(&text->chunks, decode_chunk);
    return 0;
}

static void read_ahead(struct text_feed *text, bool may_wait)
{
    size_t size = 1;
    while (size && !text->broken && !job_queue_is_full(&text->chunks)) {
        text->broken = gather_chunk(text, may_wait && text->chunks.count == 0, &size, &text->breakage) ||
                       (size && submit_chunk(text, size, &text->breakage));
        /* One huge record at a time is enough. */
        if (size > CHUNK_MEMORY)
            return;
    }
}

static void drop_start(struct text_feed *text, size_t size)
{
    const char *start = buffer_text(&text->unread).bytes;
    if (lines_find_hole(start, start + size) < start + size)
        machine_count(text->feed.machine, FINDING_REPAIRED,
                      "runs of zero bytes stand before the first record", 1);
    text->unread.length -= size;
    memmove(text->unread.bytes, text->unread.bytes + size, text->unread.length + LINE_PADDING);
}

static int skip_lines(struct text_feed *text, struct error *error)
{
    for (int64_t left = text->layouts->notation.syntax->skipped_lines;
         left && !(text->input_ended && !text->unread.length);) {
        if (!text->unread.length && read_more(text, error))
            return -1;
        size_t size = 0;
        for (; left && size < text->unread.length; size++)
            left -= text->unread.bytes[size] == '\n';
        drop_start(text, size);
        text->lines_before = text->layouts->notation.syntax->skipped_lines - left;
    }
    return 0;
}

static int read_preamble(struct text_feed *text)
{
    struct machine *machine = text->feed.machine;
    struct error *error = machine->error;
    if (skip_lines(text, error))
        return -1;
    if (text->layouts->notation.syntax->header == HEADER_NONE)
        return layouts_finish(text->layouts, NULL, 0, machine->settings, error);
    do {
        if (read_more(text, error))
            return -1;
    } while (!has_full_chunk(text));
    struct header header;
    int status = header_read(text->layouts, machine->program->clock_assumed, buffer_text(&text->unread),
                             machine->settings, &header, error);
    machine->position.number = text->lines_before + (status ? header.lines : 1);
    if (status)
        return error->kind == ERROR_USAGE ? -1 : machine_reject(machine, NULL);
    machine_count(machine, FINDING_LEFT_OUT, "lines above the header are left out", (uint64_t)header.titles);
    if (header.doubt)
        report_note(machine->run->report, "%s", header.doubt);
    if (header.time_doubt)
        report_note(machine->run->report, "%s", header.time_doubt);
    if (machine->program->notes_table_unit && header.needs_unit && !text->feed.source->declaration->name)
        report_note(machine->run->report, "times are taken as %s; --time-unit sets another unit%s",
                    machine->program->clock.unit,
                    header.may_be_days
                        ? ", and if these are a spreadsheet's day numbers, give --set times=days"
                        : "");
    text->lines_before += header.lines;
    drop_start(text, header.size);
    return 0;
}

static void report_tally(struct text_feed *text, struct tally tally, enum finding_level level,
                         const char *what)
{
    text->feed.machine->position.number = text->lines_before + tally.first_line;
    if (tally.count)
        machine_count(text->feed.machine, level, what, tally.count);
}

static const char unmatched_lines[] = "lines fit no record, and are left out";

static void report_tallies(struct text_feed *text, const struct line_decoder *decoder)
{
    report_tally(text, decoder->surplus, FINDING_REPAIRED,
                 "lines have more cells than their layout declares");
    report_tally(text, decoder->unmatched, FINDING_LEFT_OUT, unmatched_lines);
}

static int refuse_line(struct text_feed *text, struct line_decoder *decoder)
{
    struct machine *machine = text->feed.machine;
    bool ignored = text->layouts->notation.syntax->ignores_unmatched && decoder->mismatch.fault != FAULT_HOLE;
    machine->position.number = text->lines_before + decoder->line + 1;
    if (decoder->mismatch.fault == FAULT_FATAL) {
        *machine->error = decoder->error;
        return machine_reject(machine, &text->feed.source->declaration->place);
    }
    decoder->at = decoder->after_stop;
    decoder->line += decoder->stopped_lines;
    struct buffer cause = {0};
    int status = 0;
    if (decoder->mismatch.fault == FAULT_UNKNOWN) {
        buffer_printf(&cause, "%.*s records are not described, and are left out",
                      TEXT_ARGUMENTS(decoder->mismatch.layout->name));
        machine_count(machine, FINDING_LEFT_OUT, buffer_string(&cause), 1);
    } else if (ignored && !machine->explanation) {
        machine_count(machine, FINDING_LEFT_OUT, unmatched_lines, 1);
    } else {
        const struct place *described = mismatch_explain(decoder, &cause);
        machine_refuse(machine, "%s", buffer_string(&cause));
        status = machine_reject(machine, described);
    }
    buffer_release(&cause);
    return status;
}

/* FEED_ENDED once the chunk has no more. */
static enum feed_status feed_chunk(struct text_feed *text, struct chunk *chunk)
{
    struct machine *machine = text->feed.machine;
    struct line_decoder *decoder = &chunk->decoder;
    machine->position_base = text->lines_before;
    int status = head_start_feed(&chunk->head_start, machine, text->feed.source->records);
    if (status || decoder->at >= decoder->limit)
        return status;
    /* A line that stopped a worker may fit a layout that has been declared since, so it is tried again. */
    line_decoder_run(decoder);
    if (decoder->stopped && decoder->cell_count == 0 && refuse_line(text, decoder))
        return FEED_FAILED;
    report_tallies(text, decoder);
    machine_feed(machine, text->feed.source->records, decoder->cells, decoder->cell_count);
    return FEED_GAVE;
}

static enum feed_status next_records(struct feed *feed, bool may_wait)
{
    struct text_feed *text = (struct text_feed *)feed;
    struct machine *machine = feed->machine;
    if (!text->begun && read_preamble(text))
        return FEED_FAILED;
    text->begun = true;
    if (text->current) {
        enum feed_status status = feed_chunk(text, text->current);
        if (status != FEED_ENDED)
            return status;
        text->lines_before += text->current->decoder.line;
        text->current = NULL;
        if (!may_wait)
            return FEED_WOULD_WAIT;
    }
    read_ahead(text, may_wait);
    struct chunk *chunk = text->current = job_queue_collect(&text->chunks);
    if (!chunk && text->broken) {
        *machine->error = text->breakage;
        machine->position.number = text->lines_before + 1;
        bool is_placed =
            strncmp(text->breakage.text, machine->position.file, strlen(machine->position.file)) == 0;
        return is_placed ? FEED_FAILED : machine_reject(machine, NULL);
    }
    if (!chunk)
        return text->input_ended ? FEED_ENDED : FEED_WOULD_WAIT;
    machine->credit += STEPS_A_BYTE * chunk->text.length;
    report_tallies(text, &chunk->decoder);
    return FEED_GAVE;
}

static void release_chunk(struct job *job)
{
    line_decoder_release(&((struct chunk *)job)->decoder);
    head_start_release(&((struct chunk *)job)->head_start);
    buffer_release(&((struct chunk *)job)->text);
}

static void destroy_text(struct feed *feed)
{
    struct text_feed *text = (struct text_feed *)feed;
    job_queue_release(&text->chunks, release_chunk);
    speculation_end(feed->machine);
    feed->machine->batch_limit = BATCH_TARGET_SIZE;
    feed->machine->layouts = NULL;
    layouts_destroy(text->layouts);
    matcher_destroy(text->matcher);
    buffer_release(&text->unread);
    free(text);
}

struct feed *text_feed_create(struct machine *machine, const struct source_plan *source, struct input *input)
{
    struct text_feed *text =
        feed_allocate(sizeof *text, (struct feed){next_records, destroy_text, machine, source});
    if (!text)
        return NULL;
    const struct run *run = machine->run;
    size_t affordable = 1 + run_share(run, SHARE_DECODING) / CHUNK_MEMORY;
    size_t useful = run->threads > 1 ? 2 * run->threads + 2 : 1;
    text->matcher = matcher_create();
    if (text->matcher && job_queue_init(&text->chunks, run->workers,
                                        useful < affordable ? useful : affordable, sizeof(struct chunk)) == 0)
        text->layouts = layouts_create(source, machine->error);
    else
        fail_memory(machine->error);
    if (!text->layouts || recoder_open(&text->recoder, input, machine->error)) {
        destroy_text(&text->feed);
        return NULL;
    }
    text->skips_unmatched = source->declaration->source->ignores_unmatched && !machine->explanation;
    for (size_t i = 0; i < source->record_count; i++)
        text->skips_unmatched &= !source->records[i].declaration->is_declared;
    machine->layouts = text->layouts;
    machine->batch_limit = HEAD_START_BATCH_LIMIT;
    speculation_begin(machine, source, &text->chunks);
    machine->position = (struct position){input_name(input), 1, false};
    return &text->feed;
}
