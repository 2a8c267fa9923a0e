/* Files that appear together and whole, or not at all. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/buffer.h"
#include "base/run.h"

struct outputs; /* a set of files */
struct output;  /* one of them, owned by its set */

struct outputs *outputs_create(struct run *run, struct error *error);
/* Removes whatever was not committed. */
void outputs_destroy(struct outputs *outputs);

/* NULL or "-" is standard output; that, a FIFO or a device is written directly. A name that ends
 * in .gz or .zst is compressed. Refuses to replace an input. */
struct output *outputs_add(struct outputs *outputs, const char *path, struct error *error);
/* For a library that writes its own files: an empty temporary folder inside `folder`, whose
 * entries move to `folder` at the commit. */
const char *outputs_add_folder(struct outputs *outputs, const char *folder, struct error *error);
/* The commit removes this file of an earlier set, if it is there and is no input. */
MUST_CHECK int outputs_remove(struct outputs *outputs, const char *path, struct error *error);
/* Checks run_check_strict, closes every file and gives it its name. The first file added is the
 * main one: it never stands beside companions from another run. */
MUST_CHECK int outputs_commit(struct outputs *outputs, struct error *error);

/* Writes are buffered. The first failure is kept and later writes do nothing, so call
 * output_check now and then. One thread at a time may use an output. */
void output_write(struct output *output, const void *bytes, size_t size);
void output_string(struct output *output, const char *string);
void output_printf(struct output *output, const char *format, ...) PRINTF_LIKE(2, 3);
/* Whether the bytes go into a regular file as they are, where a reader could seek. */
bool output_is_stored(const struct output *output);
/* Hands buffered bytes on, if a pipe or a terminal is waiting for them. */
void output_flush(struct output *output);
MUST_CHECK int output_check(struct output *output, struct error *error);
/* Writes and empties `buffer`, then flushes and checks. Fails too if the buffer has. */
MUST_CHECK int output_take_buffer(struct output *output, struct buffer *buffer, struct error *error);
/* Gives up the descriptor and the buffer before the commit, for a set of many files. */
void output_close(struct output *output);

/* Whether `path` is written directly, and so has no folder for companions or scratch files. */
bool output_is_direct(const char *path);
/* Fails as outputs_add would for a folder, a guarded input or a place that cannot be written. */
MUST_CHECK int output_check_path(const char *path, struct error *error);

#endif
