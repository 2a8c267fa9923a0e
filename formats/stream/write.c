#include "formats/stream/entries.h"
#include "formats/stream/frame.h"
#include "formats/stream/stream.h"
#include "io/output.h"
#include "model/wire.h"

struct stream_writer {
    struct feed feed;
    struct output *output;
    struct buffer payload, scratch;
    uint32_t serial;
};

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
    writer->payload.length = 0;
}

static void write_definition(struct feed *feed, enum definition_kind kind, uint32_t id)
{
    struct stream_writer *writer = (struct stream_writer *)feed;
    entry_encode(&writer->payload, &writer->scratch, feed, kind, id);
    if (writer->payload.length >= FRAME_TARGET_SIZE)
        write_frame(writer, FRAME_DEFINITIONS);
}

static int flush_frames(struct stream_writer *writer, struct error *error)
{
    output_flush(writer->output);
    return writer->payload.failed ? fail_memory(error) : output_check(writer->output, error);
}

static int write_batch(struct stream_writer *writer, const struct batch *batch, struct error *error)
{
    feed_everything(&writer->feed);
    if (writer->payload.length > 0)
        write_frame(writer, FRAME_DEFINITIONS);
    for (const struct event *event = batch_first(batch); event;) {
        event = wire_encode(&writer->payload, batch, event, FRAME_TARGET_SIZE);
        write_frame(writer, FRAME_EVENTS);
    }
    return flush_frames(writer, error);
}

static int write_frames(struct stream_writer *writer, struct source *source, struct error *error)
{
    char payload[2 * VARINT_ROOM];
    const char *end = varint_put(varint_put(payload, STREAM_VERSION), source->traits);
    buffer_append(&writer->payload, payload, (size_t)(end - payload));
    output_write(writer->output, STREAM_MAGIC, STREAM_MAGIC_SIZE);
    write_frame(writer, FRAME_OPENING);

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
    const char index_offset[8] = {0};
    buffer_append(&writer->payload, index_offset, sizeof index_offset);
    write_frame(writer, FRAME_END);
    return writer->payload.failed ? fail_memory(error) : 0;
}

int write_stream(struct source *source, const struct write_options *options, struct error *error)
{
    if (!source)
        return -1;
    struct stream_writer writer = {.feed = {.definitions = source->definitions, .tell = write_definition}};
    struct outputs *outputs = outputs_create(source->run, error);
    writer.output = outputs ? outputs_add(outputs, options->path, error) : NULL;
    int status = !writer.output || write_frames(&writer, source, error) ? -1 : outputs_commit(outputs, error);
    outputs_destroy(outputs);
    buffer_release(&writer.payload);
    buffer_release(&writer.scratch);
    source_destroy(source);
    return status;
}
