/* Uses a stream's index to find the frames of one span of time, and the events carried into it. */
#ifndef FORMATS_STREAM_INDEX_SPAN_H
#define FORMATS_STREAM_INDEX_SPAN_H

#include "io/input.h"
#include "model/source.h"

struct stream_span;

/* These two leave the input where it was. They give NULL or false if there is no sound index, and a reading
 * of the whole stream then finds what is wrong. */
struct stream_span *stream_span_open(struct input *input, const struct run *run, struct trace_extent *extent);
bool stream_span_choose(struct stream_span *span, int64_t begin, int64_t end);
void stream_span_destroy(struct stream_span *span);

/* Moves the input to the next frame that is needed. If it jumps, it sets `serial` to that frame's. Gives 1, 0
 * after the last, or -1. */
MUST_CHECK int stream_span_seek(struct stream_span *span, uint32_t *serial, struct error *error);
/* Whether that frame matters even if it holds events. */
bool stream_span_wants_events(const struct stream_span *span);
/* Takes the events out that lie beyond the span's marks. */
void stream_span_trim(const struct stream_span *span, struct batch *batch);
/* Fills an empty batch. Gives 1, 0 at the end, or -1. */
MUST_CHECK int stream_span_next_carried(struct stream_span *span, struct batch *batch, struct error *error);

#endif
