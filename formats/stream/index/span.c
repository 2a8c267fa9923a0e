#include "formats/stream/index/span.h"

#include <stdlib.h>

#include "formats/stream/frame.h"
#include "formats/stream/index/carried.h"
#include "formats/stream/index/directory.h"
#include "model/wire.h"

struct stream_span {
    struct input *input;
    const struct run *run;
    struct directory directory;
    uint32_t first_mark, last_mark; /* around the span; 0, or one past the last, for none */
    int64_t from, until;            /* their times; the second is outside */
    size_t stretch;
    struct sorter *carried;
    struct batch batch;
};

static bool peek_at(struct input *input, uint64_t offset, unsigned type, struct text *payload)
{
    struct error ignored;
    struct frame frame;
    return input_seek(input, offset, &ignored) == 0 &&
           frame_peek(input, &frame, payload, &ignored) == FRAME_SOUND && frame.type == type;
}

static bool read_directory(struct stream_span *span)
{
    enum { END_SIZE = FRAME_HEADER_SIZE + INDEX_OFFSET_SIZE };
    struct error ignored;
    struct text payload;
    uint64_t size = 0;
    if (input_make_seekable(span->input, &size, &ignored) || size < END_SIZE ||
        !peek_at(span->input, size - END_SIZE, FRAME_END, &payload) || payload.length != INDEX_OFFSET_SIZE)
        return false;
    /* The directory stands just before the end mark, unless several streams have been joined. */
    uint64_t offset = load_little(payload.bytes, INDEX_OFFSET_SIZE);
    return peek_at(span->input, offset, FRAME_INDEX, &payload) &&
           offset + FRAME_HEADER_SIZE + payload.length == size - END_SIZE &&
           directory_decode(&span->directory, payload);
}

struct stream_span *stream_span_open(struct input *input, const struct run *run, struct trace_extent *extent)
{
    struct stream_span *span = input_is_seekable(input) ? calloc(1, sizeof *span) : NULL;
    if (!span)
        return NULL;
    struct error ignored;
    uint64_t start = input_offset(input);
    span->input = input;
    span->run = run;
    bool is_read = read_directory(span);
    *extent = span->directory.extent;
    if (input_seek(input, start, &ignored) == 0 && is_read)
        return span;
    stream_span_destroy(span);
    return NULL;
}

void stream_span_destroy(struct stream_span *span)
{
    if (!span)
        return;
    directory_release(&span->directory);
    sorter_destroy(span->carried);
    batch_release(&span->batch);
    free(span);
}

static bool is_carried_in(const struct stream_span *span, const struct event *event)
{
    const struct field *fields = event_fields(event);
    int64_t mark = event->time < span->from ? span->first_mark : span->last_mark;
    return (event->time < span->from || event->time >= span->until) &&
           fields[CARRIED_FIRST_MARK].number <= mark && mark <= fields[CARRIED_LAST_MARK].number;
}

static bool read_carried(struct stream_span *span, uint32_t home, struct batch *kept)
{
    struct error ignored;
    struct text payload;
    for (uint64_t at = span->directory.offsets[home]; at < span->directory.offsets[home + 1];
         at += FRAME_HEADER_SIZE + payload.length) {
        span->batch.length = 0;
        if (!peek_at(span->input, at, FRAME_INDEX, &payload) || payload.length > EVENTS_FRAME_LIMIT ||
            wire_decode(payload, &span->batch, &ignored))
            return false;
        FOR_EACH_EVENT(event, &span->batch)
        {
            if (event->field_count < CARRIED_FIELDS ||
                (is_carried_in(span, event) && !batch_copy(kept, event)))
                return false;
        }
        if (sorter_add(span->carried, kept, &ignored))
            return false;
    }
    return true;
}

bool stream_span_choose(struct stream_span *span, int64_t begin, int64_t end)
{
    const struct marks *marks = &span->directory.marks;
    struct error ignored;
    span->first_mark = marks_up_to(marks, begin);
    span->last_mark = marks_up_to(marks, end) + 1;
    span->from = span->first_mark ? marks->times[span->first_mark] : INT64_MIN;
    span->until = span->last_mark <= marks->count ? marks->times[span->last_mark] : INT64_MAX;
    span->carried =
        sorter_create_keyed(span->run, run_share(span->run, SHARE_INDEX), carried_serial, &ignored);
    uint64_t start = input_offset(span->input);
    struct batch kept = {0};
    bool is_read = span->carried != NULL;
    for (uint32_t home = 1; home <= marks->count && is_read; home++)
        if (mark_is_under(span->first_mark, home) || mark_is_under(span->last_mark, home))
            is_read = read_carried(span, home, &kept);
    batch_release(&kept);
    return input_seek(span->input, start, &ignored) == 0 && is_read &&
           sorter_finish(span->carried, &ignored) == 0;
}

bool stream_span_wants_events(const struct stream_span *span)
{
    const struct stretch *stretch = &span->directory.stretches[span->stretch];
    return stretch->last >= span->from && stretch->first < span->until;
}

int stream_span_seek(struct stream_span *span, uint32_t *serial, struct error *error)
{
    const struct directory *directory = &span->directory;
    uint64_t offset = input_offset(span->input);
    for (; span->stretch < directory->stretch_count; span->stretch++) {
        const struct stretch *stretch = &directory->stretches[span->stretch];
        uint64_t end =
            span->stretch + 1 < directory->stretch_count ? stretch[1].offset : directory->offsets[1];
        if (offset >= end || !(stretch->has_definitions || stream_span_wants_events(span)))
            continue;
        if (offset >= stretch->offset)
            return 1;
        struct text header;
        struct frame frame;
        if (input_seek(span->input, stretch->offset, error) ||
            input_peek(span->input, FRAME_HEADER_SIZE, &header, error))
            return -1;
        if (header.length >= FRAME_HEADER_SIZE && frame_decode(&frame, header.bytes))
            *serial = frame.serial;
        return 1;
    }
    return 0;
}

void stream_span_trim(const struct stream_span *span, struct batch *batch)
{
    size_t kept = 0;
    for (size_t at = 0, size = 0; at < batch->length; at += size) {
        const struct event *event = (const struct event *)(batch->bytes + at);
        size = event->size;
        if (event->time < span->from || event->time >= span->until)
            continue;
        if (kept < at)
            memmove(batch->bytes + kept, event, size);
        kept += size;
    }
    batch->length = kept;
}

int stream_span_next_carried(struct stream_span *span, struct batch *batch, struct error *error)
{
    span->stretch = span->directory.stretch_count;
    span->batch.length = 0;
    int status = sorter_next(span->carried, &span->batch, error);
    FOR_EACH_EVENT(event, &span->batch)
    {
        if (carried_restore(batch, event))
            return fail_memory(error);
    }
    return status;
}
