#include <inttypes.h>
#include <stdlib.h>

#include "formats/stream/entries.h"
#include "formats/stream/frame.h"
#include "formats/stream/index/span.h"
#include "formats/stream/stream.h"
#include "model/verify.h"
#include "model/wire.h"
#include "tdl/meanings.h"

enum { KNOWN_TRAITS = SOURCE_ORDERED | SOURCE_NESTED | SOURCE_MATCHED, SEARCH_SIZE = 64 << 10 };

struct stream_reader {
    struct source source;
    struct input *input;
    struct verifier verifier;
    struct entry_reader entries;
    uint64_t offset;     /* of the current frame */
    uint32_t serial;     /* that the next frame should have */
    uint64_t bytes_lost; /* bounds the number of definitions that are made up */
    bool ended;
    struct stream_span *span; /* once the index is in use */
};

bool stream_recognises(struct text head)
{
    struct text magic = {STREAM_MAGIC, STREAM_MAGIC_SIZE};
    return text_starts_with(head, magic) || (head.length > 0 && text_starts_with(magic, head));
}

static int fail_here(const struct stream_reader *reader, struct error *error)
{
    return fail_at(error, "%s: byte %" PRIu64, input_name(reader->input), reader->offset);
}

/* `error` holds a fault's cause. That ends the run, unless it is to keep going. */
static int tolerate(const struct stream_reader *reader, const char *what, uint64_t count, struct error *error)
{
    fail_here(reader, error);
    if (!reader->source.run->keep_going)
        return -1;
    report_count(reader->source.run->report, FINDING_REPAIRED, what, count, "%s", error->text);
    return 0;
}

static enum frame_outcome peek_frame(struct stream_reader *reader, struct frame *frame, struct text *payload,
                                     struct error *error)
{
    reader->offset = input_offset(reader->input);
    return frame_peek(reader->input, frame, payload, error);
}

/* Moves on to the next sound header, or to where none can follow. */
static int skip_damage(struct stream_reader *reader, struct error *error)
{
    input_skip(reader->input, 1);
    for (;;) {
        struct text view;
        if (input_peek(reader->input, SEARCH_SIZE, &view, error))
            return -1;
        struct frame frame;
        size_t at = 0;
        while (at + FRAME_HEADER_SIZE <= view.length && !frame_decode(&frame, view.bytes + at))
            at++;
        input_skip(reader->input, at);
        if (at + FRAME_HEADER_SIZE <= view.length || view.length < SEARCH_SIZE)
            break;
    }
    reader->bytes_lost += input_offset(reader->input) - reader->offset;
    return 0;
}

static int read_definitions(struct stream_reader *reader, struct text payload, struct error *error)
{
    struct definitions *definitions = reader->source.definitions;
    struct cursor cursor = cursor_over(payload);
    while (cursor.at < cursor.end && !cursor.failed) {
        struct entry entry = entry_decode(&cursor);
        int status = cursor.failed ? fail(error, "a definition is malformed") : 0;
        if ((status || entry_fill_gap(definitions, &entry, &reader->bytes_lost, error) ||
             entry_apply(definitions, &entry, &reader->entries, error)) &&
            tolerate(reader, "definitions of the stream are wrong, and were skipped", 1, error))
            return -1;
    }
    return 0;
}

static int read_events(struct stream_reader *reader, struct text payload, struct batch *batch,
                       struct error *error)
{
    if (wire_decode(payload, batch, error)) {
        batch->length = 0;
        return tolerate(reader, "frames of the stream are malformed, and were skipped", 1, error);
    }
    struct event *wrong = verify_events(&reader->verifier, batch, batch_first(batch), error);
    if (!wrong)
        return 0;

    /* Takes `wrong` and any later wrong events out of the batch. */
    char *kept_end = (char *)wrong;
    while (wrong) {
        if (tolerate(reader, "events of the stream are wrong, and were skipped", 1, error))
            return -1;
        char *sound = (char *)wrong + wrong->size;
        wrong = verify_events(&reader->verifier, batch, batch_after(batch, wrong), error);
        size_t size = (size_t)((wrong ? (char *)wrong : batch->bytes + batch->length) - sound);
        memmove(kept_end, sound, size);
        kept_end += size;
    }
    batch->length = (size_t)(kept_end - batch->bytes);
    return 0;
}

static int read_payload(struct stream_reader *reader, unsigned type, struct text payload, struct batch *batch,
                        struct error *error)
{
    if (type == FRAME_EVENTS && reader->span && !stream_span_wants_events(reader->span))
        return 0;
    if (type == FRAME_EVENTS)
        return read_events(reader, payload, batch, error);
    if (type == FRAME_DEFINITIONS)
        return read_definitions(reader, payload, error);
    if (type == FRAME_END) {
        reader->ended = true;
        return verify_end(&reader->verifier, error) ? fail_here(reader, error) : 0;
    }
    if (type == FRAME_INDEX)
        return 0;
    if (type >= 'a' && type <= 'z') {
        report_count(reader->source.run->report, FINDING_LEFT_OUT,
                     "optional frames of a later travert were skipped", 1, NULL);
        return 0;
    }
    fail(error, "a frame of type %u does not belong here; a later travert may know it", type);
    return tolerate(reader, "frames of the stream are of no known type, and were skipped", 1, error);
}

static int read_sound_frame(struct stream_reader *reader, const struct frame *frame, struct text payload,
                            struct batch *batch, struct error *error)
{
    uint32_t missing = frame->serial - reader->serial;
    bool repeated = missing > INT32_MAX;
    if (missing) {
        fail(error, "frame %" PRIu32 " stands where frame %" PRIu32 " should", frame->serial, reader->serial);
        if (tolerate(reader,
                     repeated ? "frames of the stream repeat, and were skipped"
                              : "frames of the stream are lost",
                     repeated ? 1 : missing, error))
            return -1;
    }
    if (!repeated) {
        reader->serial = frame->serial + 1;
        if (read_payload(reader, frame->type, payload, batch, error))
            return -1;
    }
    input_skip(reader->input, FRAME_HEADER_SIZE + payload.length);
    if (!reader->ended)
        return 0;

    struct text view;
    reader->offset = input_offset(reader->input);
    if (input_peek(reader->input, 1, &view, error))
        return -1;
    if (view.length == 0)
        return 0;
    fail(error, "data follows the stream's end mark; join streams with travert merge");
    return tolerate(reader, "streams go on after their end mark; the rest was not read", 1, error);
}

static int read_frame(struct stream_reader *reader, struct batch *batch, struct error *error)
{
    struct frame frame;
    struct text payload;
    switch (peek_frame(reader, &frame, &payload, error)) {
    case FRAME_SOUND:
        return read_sound_frame(reader, &frame, payload, batch, error);
    case FRAME_DAMAGED:
        fail(error, "a frame is damaged: its checksum is wrong");
        if (tolerate(reader, "places in the stream are damaged, and were skipped", 1, error))
            return -1;
        return skip_damage(reader, error);
    case FRAME_CUT_OFF:
        reader->ended = true;
        fail(error, "the stream is truncated: it has no end mark, so its writer failed or was killed");
        return tolerate(reader, "streams are truncated; their whole frames were read", 1, error);
    default:
        return -1;
    }
}

static int stream_next(struct source *source, struct batch *batch, struct error *error)
{
    struct stream_reader *reader = (struct stream_reader *)source;
    while (!reader->ended && batch->length == 0) {
        if (read_frame(reader, batch, error))
            return -1;
    }
    return batch->length > 0;
}

static int span_next(struct source *source, struct batch *batch, struct error *error)
{
    struct stream_reader *reader = (struct stream_reader *)source;
    while (batch->length == 0) {
        int status = stream_span_seek(reader->span, &reader->serial, error);
        if (status < 0 || (status > 0 && read_frame(reader, batch, error)))
            return -1;
        if (status > 0 && !reader->ended) {
            stream_span_trim(reader->span, batch);
            continue;
        }
        status = stream_span_next_carried(reader->span, batch, error);
        if (status > 0 && verify_events(&reader->verifier, batch, batch_first(batch), error))
            return fail_at(error, "%s: its index", input_name(reader->input));
        return status;
    }
    return 1;
}

/* What --keep-going skips would be missing from the frames and not from the index. */
static bool measure_stream(struct source *source, struct trace_extent *extent)
{
    struct stream_reader *reader = (struct stream_reader *)source;
    if (!reader->span && !source->run->keep_going)
        reader->span = stream_span_open(reader->input, source->run, extent);
    return reader->span != NULL;
}

static void narrow_stream(struct source *source, int64_t begin, int64_t end)
{
    struct stream_reader *reader = (struct stream_reader *)source;
    if (stream_span_choose(reader->span, begin, end)) {
        source->next = span_next;
        source->traits &= SOURCE_MATCHED;
        reader->verifier.traits = source->traits;
    } else {
        stream_span_destroy(reader->span);
        reader->span = NULL;
    }
}

static void stream_destroy(struct source *source)
{
    struct stream_reader *reader = (struct stream_reader *)source;
    stream_span_destroy(reader->span);
    input_close(reader->input);
    verifier_release(&reader->verifier);
    arena_release(&reader->entries.scratch);
    meanings_destroy(reader->entries.meanings);
    definitions_destroy(source->definitions);
    free(reader);
}

/* Without a sound opening frame the stream promises nothing, and read_frame reports what is wrong. */
static int read_opening(struct stream_reader *reader, struct error *error)
{
    struct frame frame;
    struct text payload;
    struct text head;
    if (input_peek(reader->input, STREAM_MAGIC_SIZE, &head, error))
        return -1;
    if (!stream_recognises(head))
        return fail(error, "%s: this is no travert stream", input_name(reader->input));
    input_skip(reader->input, head.length < STREAM_MAGIC_SIZE ? head.length : STREAM_MAGIC_SIZE);

    reader->entries.version = STREAM_VERSION;
    enum frame_outcome outcome = peek_frame(reader, &frame, &payload, error);
    if (outcome != FRAME_SOUND)
        return outcome == FRAME_FAILED ? -1 : 0;
    struct cursor cursor = cursor_over(payload);
    uint64_t version = cursor_unsigned(&cursor);
    uint64_t traits = cursor_unsigned(&cursor);
    if (frame.type != FRAME_OPENING || frame.serial != 0 || cursor.failed)
        return fail(error, "%s: the stream has no opening frame", input_name(reader->input));
    if (version < 1 || version > STREAM_VERSION)
        return fail(error,
                    "%s: the stream is of version %" PRIu64 ", and this travert reads versions up to %d",
                    input_name(reader->input), version, STREAM_VERSION);
    /* Of the promises, only that of order survives the loss of events. */
    reader->source.traits =
        (unsigned)(traits & (reader->source.run->keep_going ? SOURCE_ORDERED : KNOWN_TRAITS));
    reader->verifier.traits = reader->source.traits;
    reader->entries.version = (unsigned)version;
    reader->serial = 1;
    input_skip(reader->input, FRAME_HEADER_SIZE + payload.length);
    return 0;
}

struct source *read_stream(struct input *input, struct run *run, struct error *error)
{
    struct stream_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        input_close(input);
        fail_memory(error);
        return NULL;
    }
    reader->input = input;
    reader->source = (struct source){.next = stream_next,
                                     .destroy = stream_destroy,
                                     .measure = measure_stream,
                                     .narrow = narrow_stream,
                                     .definitions = definitions_create(error),
                                     .run = run};
    reader->verifier = (struct verifier){.definitions = reader->source.definitions, .latest = INT64_MIN};
    if (!reader->source.definitions || read_opening(reader, error)) {
        stream_destroy(&reader->source);
        return NULL;
    }
    return &reader->source;
}
