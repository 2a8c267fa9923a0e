#include "io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/compressor.h"
#include "io/descriptor.h"
#include "io/guard.h"

/* The page cache takes whole, aligned blocks in large pages, which costs the kernel less. */
enum { BLOCK_SIZE = 128 << 10, PRINTF_ROOM = 256 };

/* These may stand for a regular file, which its opener expects to be added to and not replaced. */
static bool names_a_descriptor(const char *path)
{
    struct text text = text_of(path);
    return text_starts_with(text, text_of("/dev/fd/")) || text_starts_with(text, text_of("/proc/self/fd/")) ||
           text_is(text, "/dev/stderr");
}

bool output_is_direct(const char *path)
{
    struct stat status;
    if (path_is_standard_output(path) || names_a_descriptor(path))
        return true;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static int check_folder_of(const char *path, struct error *error)
{
    char *folder = path_folder(path);
    if (!folder)
        return fail_memory(error);
    int result = access(folder, W_OK | X_OK) ? fail_errno(error, "%s: cannot create", path) : 0;
    free(folder);
    return result;
}

int output_check_path(const char *path, struct error *error)
{
    struct stat status;
    if (path_is_standard_output(path)) {
        if (fstat(STDOUT_FILENO, &status))
            return fail_errno(error, "standard output: cannot write");
        return guard_check(&status, "standard output", error);
    }
    if (stat(path, &status))
        return errno == ENOENT && *path ? check_folder_of(path, error)
                                        : fail_errno(error, "%s: cannot create", path);
    if (S_ISDIR(status.st_mode))
        return fail(error, "%s: is a folder, not a file", path);
    if (guard_check(&status, path, error))
        return -1;
    return access(path, W_OK) ? fail_errno(error, "%s: cannot write", path) : 0;
}

static int open_directly(struct output *output, struct error *error)
{
    struct stat status;
    output->descriptor =
        output->standard ? STDOUT_FILENO : open(output->name, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (output->descriptor < 0 || fstat(output->descriptor, &status))
        return fail_errno(error, "%s: cannot open", output->name);
    output->awaited = !S_ISREG(status.st_mode);
    if (S_ISFIFO(status.st_mode))
        descriptor_widen_pipe(output->descriptor);
    return 0;
}

/* Resolves the folder too, so that two spellings of one path compare equal. */
static char *resolve_path(const char *path)
{
    char *target = realpath(path, NULL);
    if (target)
        return target;
    char *folder = path_folder(path);
    char *resolved = folder ? realpath(folder, NULL) : NULL;
    target = resolved ? path_join(resolved, path_name(path)) : NULL;
    free(resolved);
    free(folder);
    return target;
}

static int create_staged_file(struct output *output, const char *folder, struct error *error)
{
    output->staged = temporary_create(folder, error);
    if (!output->staged)
        return -1;
    output->descriptor = descriptor_open_unnamed(folder, 0666);
    output->unnamed = output->descriptor >= 0;
    if (output->unnamed)
        return 0;
    temporaries_lock();
    output->descriptor = open(output->staged->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int result = output->descriptor < 0 ? fail_errno(error, "%s: cannot create", output->name) : 0;
    temporaries_unlock();
    return result;
}

static int open_staged(struct output *output, struct error *error)
{
    output->target = resolve_path(output->name);
    if (!output->target)
        return fail_errno(error, "%s: cannot create", output->name);
    char *folder = path_folder(output->target);
    int result = folder ? create_staged_file(output, folder, error) : fail_memory(error);
    free(folder);

    /* A private file stays private. Not every file system has modes, so this may fail. */
    struct stat earlier;
    if (result == 0 && stat(output->target, &earlier) == 0)
        (void)fchmod(output->descriptor, earlier.st_mode & 0777);
    return result;
}

static int start_output(struct output *output, const char *path, const struct run *run, struct error *error)
{
    output->standard = path_is_standard_output(path);
    output->name = strdup(output->standard ? "standard output" : path);
    if (!output->name)
        return fail_memory(error);
    if (output_check_path(path, error) ||
        (output_is_direct(path) ? open_directly : open_staged)(output, error))
        return -1;
    output->writeback.descriptor = output->descriptor;
    enum compression compression = path_compression(output->name);
    if (compression == COMPRESSION_NONE)
        return 0;
    output->compressor = compressor_create(compression, output->descriptor, run);
    return output->compressor ? 0 : fail_memory(error);
}

struct output *output_open(const char *path, const struct run *run, struct error *error)
{
    struct output *output = calloc(1, sizeof *output);
    if (!output) {
        fail_memory(error);
        return NULL;
    }
    output->descriptor = -1;
    if (start_output(output, path, run, error)) {
        output_destroy(output);
        return NULL;
    }
    return output;
}

static void note_failure(struct output *output, int number)
{
    if (!output->failure)
        output->failure = number;
}

static void release_output(struct output *output)
{
    compressor_destroy(output->compressor);
    buffer_release(&output->pending);
    if (writeback_finish(&output->writeback))
        note_failure(output, errno);
    if (output->descriptor >= 0 && !output->standard && close(output->descriptor))
        note_failure(output, errno);
    output->compressor = NULL;
    output->descriptor = -1;
    output->closed = true;
}

void output_destroy(struct output *output)
{
    release_output(output);
    temporary_destroy(output->staged);
    free(output->target);
    free(output->name);
    free(output);
}

static void write_through(struct output *output, const void *bytes, size_t size)
{
    if (output->failure)
        return;
    bool failed = output->compressor ? compressor_write(output->compressor, bytes, size)
                                     : descriptor_write(output->descriptor, bytes, size);
    if (failed || (!output->compressor && output->target && writeback_advance(&output->writeback, size)))
        note_failure(output, errno);
}

static void write_pending(struct output *output)
{
    write_through(output, output->pending.bytes, output->pending.length);
    output->pending.length = 0;
}

static char *pending_room(struct output *output, size_t size)
{
    char *room = buffer_room(&output->pending, size);
    if (!room)
        note_failure(output, ENOMEM);
    return room;
}

/* The bytes that fill the room were not counted yet. */
static void commit_room(struct output *output, size_t size)
{
    struct buffer *pending = &output->pending;
    pending->length += size;
    size_t rest = pending->length % BLOCK_SIZE, whole = pending->length - rest;
    if (whole == 0)
        return;
    write_through(output, pending->bytes, whole);
    memmove(pending->bytes, pending->bytes + whole, rest);
    pending->length = rest;
}

void output_write(struct output *output, const void *bytes, size_t size)
{
    for (const char *at = bytes; size > 0;) {
        size_t space = BLOCK_SIZE - output->pending.length, taken = size < space ? size : space;
        if (taken == BLOCK_SIZE) {
            taken = size - size % BLOCK_SIZE;
            write_through(output, at, taken);
        } else if (pending_room(output, taken)) {
            memcpy(output->pending.bytes + output->pending.length, at, taken);
            commit_room(output, taken);
        }
        at += taken;
        size -= taken;
    }
}

void output_string(struct output *output, const char *string)
{
    output_write(output, string, strlen(string));
}

void output_printf(struct output *output, const char *format, ...)
{
    size_t size = PRINTF_ROOM;
    for (char *room = pending_room(output, size); room; room = pending_room(output, size)) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(room, size, format, arguments);
        va_end(arguments);
        if (length < 0) {
            note_failure(output, errno);
            return;
        }
        if ((size_t)length < size) {
            commit_room(output, (size_t)length);
            return;
        }
        size = (size_t)length + 1;
    }
}

bool output_is_stored(const struct output *output)
{
    return !output->awaited && !output->compressor;
}

void output_flush(struct output *output)
{
    if (output->awaited)
        write_pending(output);
}

int output_take_buffer(struct output *output, struct buffer *buffer, struct error *error)
{
    if (buffer->failed)
        return fail_memory(error);
    output_write(output, buffer_text(buffer).bytes, buffer->length);
    buffer->length = 0;
    output_flush(output);
    return output_check(output, error);
}

void output_close(struct output *output)
{
    if (output->closed)
        return;
    write_pending(output);
    if (!output->failure && output->compressor && compressor_finish(output->compressor))
        note_failure(output, errno);
    if (!output->failure && output->unnamed) {
        temporaries_lock();
        if (descriptor_give_name(output->descriptor, output->staged->path))
            note_failure(output, errno);
        temporaries_unlock();
    }
    release_output(output);
}

int output_check(struct output *output, struct error *error)
{
    if (!output->failure)
        return 0;
    errno = output->failure;
    return fail_errno(error, "%s: cannot write", output->name);
}
