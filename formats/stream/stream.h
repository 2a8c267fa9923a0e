/* The native stream: the whole model in checksummed frames, as travert-stream(5) specifies. */
#ifndef FORMATS_STREAM_STREAM_H
#define FORMATS_STREAM_STREAM_H

#include "formats/write.h"
#include "io/input.h"

/* `head` is the start of an input: its first 8 bytes or more, or all of a shorter one. */
bool stream_recognises(struct text head);

/* Owns `input`, even if it fails. Waits for the stream's first frame, which holds the traits. */
struct source *read_stream(struct input *input, struct run *run, struct error *error);

MUST_CHECK int write_stream(struct source *source, const struct write_options *options, struct error *error);

#endif
