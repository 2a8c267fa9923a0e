#include "edit/whole_trace.h"
#include "formats/stream/entries.h"
#include "formats/stream/frame.h"
#include "formats/stream/index/indexer.h"
#include "formats/stream/stream.h"
#include "io/output.h"
#include "model/wire.h"

struct stream_writer {
    struct feed feed;
    struct output *output;
    struct buffer payload, scratch;
    uint32_t serial;
    uint64_t offset;
    struct whole_trace *whole;
    struct indexer *indexer; /* while there is to be an index */
    struct error index_fault;
};

/* The stream is whole without it. */
static void give_up_index(struct stream_writer *writer)
{
    report_note(writer->whole->stage.source.run->report,
                "the stream gets no index, so a cut will read all of it: %s", writer->index_fault.text);
    indexer_destroy(writer->indexer);
    writer->indexer = NULL;
}

static void note_frame(struct stream_writer *writer, const struct event *first, const struct event *end)
{
    if (writer->indexer &&
        indexer_note_frame(writer->indexer, writer->offset, first, end, &writer->index_fault))
        give_up_index(writer);
}

static void write_frame(struct stream_writer *writer, enum frame_type type)
{
    if (writer->payload.failed)
        return;
    struct text payload = buffer_text(&writer->payload);
    struct frame frame = {type, (uint32_t)payload.length, writer->serial++, frame_checksum(payload)};
    char header[FRAME_HEADER_SIZE];
    frame_encode(&frame, header);
    output_write(writer->output, header, sizeof header);
    output_write(writer->output, payload.bytes, payload.length);
    writer->offset += sizeof header + payload.length;
    writer->payload.length = 0;
}

static void write_definitions(struct stream_writer *writer)
{
    note_frame(writer, NULL, NULL);
    write_frame(writer, FRAME_DEFINITIONS);
}

static void write_definition(struct feed *feed, enum definition_kind kind, uint32_t id)
{
    struct stream_writer *writer = (struct stream_writer *)feed;
    entry_encode(&writer->payload, &writer->scratch, feed, kind, id);
    if (writer->payload.length >= FRAME_TARGET_SIZE)
        write_definitions(writer);
}

static int flush_frames(struct stream_writer *writer, struct error *error)
{
    output_flush(writer->output);
    return writer->payload.failed ? fail_memory(error) : output_check(writer->output, error);
}

static int write_batch(struct stream_writer *writer, struct batch *batch, struct error *error)
{
    feed_everything(&writer->feed);
    if (writer->payload.length > 0)
        write_definitions(writer);
    for (const struct event *event = batch_first(batch); event;) {
        const struct event *next = wire_encode(&writer->payload, batch, event, FRAME_TARGET_SIZE);
        note_frame(writer, event, next ? next : (const struct event *)(batch->bytes + batch->length));
        write_frame(writer, FRAME_EVENTS);
        event = next;
    }
    if (writer->indexer && indexer_add(writer->indexer, batch, &writer->index_fault))
        give_up_index(writer);
    return flush_frames(writer, error);
}

/* Those of one mark lie together, in frames of their own. */
static int write_carried(struct stream_writer *writer, struct error *error)
{
    struct directory *directory = &writer->indexer->directory;
    struct batch sorted = {0}, frame = {0};
    size_t offset = 0;
    int status = 0;
    directory->offsets[1] = writer->offset;
    for (uint32_t mark = 1; mark <= directory->marks.count && status == 0;) {
        const struct event *event = NULL;
        status = sorter_peek(writer->indexer->carried.sorter, &sorted, &offset, &event, error);
        bool belongs = event && carried_home(event).major == mark;
        if (belongs) {
            status = batch_put(&frame, event, error);
            offset += event->size;
        }
        if (frame.length && (!belongs || batch_is_full(&frame))) {
            wire_encode(&writer->payload, &frame, batch_first(&frame), EVENTS_FRAME_LIMIT);
            write_frame(writer, FRAME_INDEX);
            frame.length = 0;
        }
        if (!belongs)
            directory->offsets[++mark] = writer->offset;
    }
    batch_release(&sorted);
    batch_release(&frame);
    return status;
}

/* Gives the offset of its directory, or 0. */
static uint64_t write_index(struct stream_writer *writer)
{
    const struct whole_trace *whole = writer->whole;
    if (writer->indexer && (indexer_finish(writer->indexer, &whole->stage.source, &writer->index_fault) ||
                            write_carried(writer, &writer->index_fault)))
        give_up_index(writer);
    if (!writer->indexer || writer->indexer->directory.marks.count == 0)
        return 0;
    uint64_t offset = writer->offset;
    writer->indexer->directory.extent = (struct trace_extent){whole->origin, whole->first, whole->last};
    directory_encode(&writer->indexer->directory, &writer->payload);
    write_frame(writer, FRAME_INDEX);
    return offset;
}

static int write_frames(struct stream_writer *writer, struct source *source, struct error *error)
{
    char payload[2 * VARINT_ROOM];
    const char *end = varint_put(varint_put(payload, STREAM_VERSION), source->traits);
    buffer_append(&writer->payload, payload, (size_t)(end - payload));
    output_write(writer->output, STREAM_MAGIC, STREAM_MAGIC_SIZE);
    writer->offset = STREAM_MAGIC_SIZE;
    write_frame(writer, FRAME_OPENING);
    if (output_is_stored(writer->output) && !(writer->indexer = indexer_create(source->run, error)))
        return -1;

    struct batch batch = {0};
    int status = flush_frames(writer, error) ? -1 : 1;
    while (status > 0) {
        status = source_next(source, &batch, error);
        if (status >= 0 && write_batch(writer, &batch, error))
            status = -1;
    }
    batch_release(&batch);
    /* The end mark tells the next program that this one succeeded. */
    if (status < 0 || run_check_strict(source->run, error))
        return -1;
    char index_offset[INDEX_OFFSET_SIZE];
    store_little(index_offset, write_index(writer), sizeof index_offset);
    buffer_append(&writer->payload, index_offset, sizeof index_offset);
    write_frame(writer, FRAME_END);
    return writer->payload.failed ? fail_memory(error) : 0;
}

int write_stream(struct source *source, const struct write_options *options, struct error *error)
{
    struct whole_trace *whole = whole_trace_create(source, error);
    if (!whole)
        return -1;
    source = &whole->stage.source;
    struct stream_writer writer = {.feed = {.definitions = source->definitions, .tell = write_definition},
                                   .whole = whole};
    struct outputs *outputs = outputs_create(source->run, error);
    writer.output = outputs ? outputs_add(outputs, options->path, error) : NULL;
    int status = !writer.output || write_frames(&writer, source, error) ? -1 : outputs_commit(outputs, error);
    outputs_destroy(outputs);
    indexer_destroy(writer.indexer);
    buffer_release(&writer.payload);
    buffer_release(&writer.scratch);
    source_destroy(source);
    return status;
}
