/* Bytes from a file or a pipe, decompressed if they are gzip or zstd. */
#ifndef IO_INPUT_H
#define IO_INPUT_H

#include <sys/types.h>

#include "base/run.h"
#include "base/text.h"

struct input;

/* NULL or "-" is standard input. A file is noted so that no output can replace it. */
struct input *input_open(const char *path, struct run *run, struct error *error);
/* Borrows `bytes`. */
struct input *input_from_memory(const char *name, struct text bytes, struct error *error);
void input_close(struct input *input);

/* For messages: the path, or "standard input". */
const char *input_name(const struct input *input);
/* NULL unless the input is a regular file with a name. */
const char *input_path(const struct input *input);

/* Shows at least `size` unread bytes, fewer only at the end, without consuming them.
 * The view lasts until the next call. */
MUST_CHECK int input_peek(struct input *input, size_t size, struct text *view, struct error *error);
/* Consumes bytes that a peek has shown. */
void input_skip(struct input *input, size_t size);
/* Up to `size` bytes, waiting only if there are none yet. 0 is the end, -1 an error. */
MUST_CHECK ssize_t input_read(struct input *input, void *bytes, size_t size, struct error *error);
/* False if a read would have to wait for the other end of a pipe. */
bool input_ready(struct input *input);
/* Decompressed bytes consumed so far. */
uint64_t input_offset(const struct input *input);

/* Whether input_make_seekable needs no copy, and may be called at any time. */
bool input_is_seekable(const struct input *input);
/* Makes input_seek possible, by copying a pipe or compressed data to a spool. Call before reading. */
MUST_CHECK int input_make_seekable(struct input *input, uint64_t *size, struct error *error);
MUST_CHECK int input_seek(struct input *input, uint64_t offset, struct error *error);

/* The name of a file with all the bytes, for a library that opens one itself. A pipe or compressed data is
 * copied to a temporary file, which lasts as long as the input. Call before reading. */
const char *input_as_file(struct input *input, struct error *error);

/* A whole small file with a terminator, for the caller to free. Refuses more than `limit` bytes. */
char *input_read_whole(const char *path, size_t limit, size_t *size, struct error *error);

#endif
