#include "io/input.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "io/decompressor.h"
#include "io/descriptor.h"
#include "io/guard.h"
#include "io/spool.h"
#include "io/temporary.h"

enum { READ_SIZE = 64 << 10, COPY_SIZE = 1 << 20 };

static const char reading_phase[] = "reading";

struct input {
    char *name;
    struct run *run;
    int descriptor; /* -1 for memory */
    bool standard, regular;
    bool ended;
    bool failed; /* while reading ahead; `failure` waits for the next read */
    struct error *failure;

    struct text memory;
    uint64_t start, size; /* of a regular file, which as standard input may be open at any offset */
    struct spool *spool;
    struct temporary *copy;
    uint64_t fetched; /* the offset of the next read from memory or the spool */

    struct decompressor *decompressor;
    struct buffer packed;
    struct text unpacking; /* the rest of `packed` */
    uint64_t packed_size;

    struct buffer ahead;
    size_t consumed; /* of `ahead` */
    uint64_t offset;
};

static size_t smaller(size_t a, uint64_t b)
{
    return a < b ? a : (size_t)b;
}

static void advance_progress(const struct input *input, uint64_t done, uint64_t total)
{
    if (!input->run || atomic_load(&input->run->phase) != reading_phase)
        return;
    atomic_fetch_add(&input->run->done, done);
    atomic_fetch_add(&input->run->total, total);
}

/* At the end of a file. Those of /sys end before their size too, but keep it. */
static int check_not_shrunk(const struct input *input, struct error *error)
{
    struct stat status;
    off_t end = (off_t)(input->start + input->size);
    if (!input->regular || lseek(input->descriptor, 0, SEEK_CUR) >= end ||
        fstat(input->descriptor, &status) || status.st_size == end)
        return 0;
    if (!input->run || !input->run->keep_going)
        return fail(error, "%s: shrank from %" PRId64 " bytes while it was being read", input->name,
                    (int64_t)end);
    report_count(input->run->report, FINDING_REPAIRED,
                 "files shrank while they were being read, and lose the rest", 1, "%s", input->name);
    return 0;
}

static ssize_t read_descriptor(struct input *input, void *bytes, size_t size, struct error *error)
{
    ssize_t count = descriptor_read(input->descriptor, bytes, size);
    if (count < 0)
        return fail_errno(error, "%s: cannot read", input->name);
    advance_progress(input, (uint64_t)count, 0);
    return count ? count : check_not_shrunk(input, error);
}

/* Nothing after damage can be decompressed, but what came before it can be saved. */
static int stop_at_damage(struct input *input, struct error *error)
{
    uint64_t place = input->packed_size - input->unpacking.length;
    if (!input->run || !input->run->keep_going || input->fetched == 0)
        return fail_at(error, "%s: compressed byte %" PRIu64, input->name, place);
    report_count(input->run->report, FINDING_REPAIRED,
                 "compressed files are damaged or cut short, and lose the rest", 1,
                 "%s: compressed byte %" PRIu64 ": %s", input->name, place, error->text);
    return 0;
}

/* Unless `wait` is set, gives 0 where it would have to wait. */
static ssize_t read_compressed(struct input *input, void *bytes, size_t size, bool wait, struct error *error)
{
    for (;;) {
        ssize_t count = decompressor_step(input->decompressor, &input->unpacking, bytes, size, error);
        if (count > 0)
            return count;
        if (count < 0)
            break;
        if (!wait && !descriptor_ready(input->descriptor))
            return 0;
        count = read_descriptor(input, input->packed.bytes, input->packed.capacity, error);
        if (count < 0)
            return -1;
        if (count > 0) {
            input->unpacking = (struct text){input->packed.bytes, (size_t)count};
            input->packed_size += (uint64_t)count;
            continue;
        }
        if (decompressor_is_whole(input->decompressor)) {
            input->ended = true;
            return 0;
        }
        fail(error, "the data is cut short");
        break;
    }
    input->ended = stop_at_damage(input, error) == 0;
    return input->ended ? 0 : -1;
}

static ssize_t read_plain(struct input *input, void *bytes, size_t size, struct error *error)
{
    if (input->spool) {
        size = smaller(size, input->size - input->fetched);
        return spool_read(input->spool, input->fetched, bytes, size, error) ? -1 : (ssize_t)size;
    }
    if (input->descriptor >= 0)
        return read_descriptor(input, bytes, size, error);
    size = smaller(size, input->size - input->fetched);
    if (size > 0)
        memcpy(bytes, input->memory.bytes + input->fetched, size);
    return (ssize_t)size;
}

static ssize_t fetch_bytes(struct input *input, void *bytes, size_t size, bool wait, struct error *error)
{
    if (input->failed) {
        *error = *input->failure;
        return -1;
    }
    if (input->ended || size == 0)
        return 0;
    ssize_t count;
    if (input->decompressor) {
        count = read_compressed(input, bytes, size, wait, error);
    } else {
        count = read_plain(input, bytes, size, error);
        input->ended = count == 0;
    }
    input->fetched += count > 0 ? (uint64_t)count : 0;
    return count;
}

static size_t unread_size(const struct input *input)
{
    return input->ahead.length - input->consumed;
}

/* The buffer grows with the bytes that arrive, not with a size that damaged data may ask for. */
static int read_ahead(struct input *input, bool wait, struct error *error)
{
    struct buffer *ahead = &input->ahead;
    if (ahead->bytes && input->consumed > 0) {
        ahead->length = unread_size(input);
        memmove(ahead->bytes, ahead->bytes + input->consumed, ahead->length);
        input->consumed = 0;
    }
    char *room = buffer_room(ahead, READ_SIZE);
    if (!room)
        return fail_memory(error);
    ssize_t count = fetch_bytes(input, room, ahead->capacity - ahead->length - 1, wait, error);
    if (count < 0)
        return -1;
    ahead->length += (size_t)count;
    return 0;
}

int input_peek(struct input *input, size_t size, struct text *view, struct error *error)
{
    while (unread_size(input) < size && !input->ended)
        if (read_ahead(input, true, error))
            return -1;
    *view = (struct text){buffer_text(&input->ahead).bytes + input->consumed, unread_size(input)};
    return 0;
}

void input_skip(struct input *input, size_t size)
{
    input->consumed += size;
    input->offset += size;
}

ssize_t input_read(struct input *input, void *bytes, size_t size, struct error *error)
{
    if (unread_size(input) > 0) {
        size = smaller(size, unread_size(input));
        memcpy(bytes, input->ahead.bytes + input->consumed, size);
        input_skip(input, size);
        return (ssize_t)size;
    }
    ssize_t count = fetch_bytes(input, bytes, size, true, error);
    input->offset += count > 0 ? (uint64_t)count : 0;
    return count;
}

bool input_ready(struct input *input)
{
    if (input->regular || input->spool || input->descriptor < 0 || input->ended || unread_size(input) > 0)
        return true;
    if (!input->decompressor)
        return descriptor_ready(input->descriptor);
    if (!input->failed)
        input->failed = read_ahead(input, false, input->failure);
    return input->failed || input->ended || unread_size(input) > 0;
}

static struct input *input_create(const char *name, struct error *error)
{
    struct input *input = calloc(1, sizeof *input);
    if (input) {
        input->descriptor = -1;
        input->name = strdup(name);
    }
    if (input && input->name)
        return input;
    free(input);
    fail_memory(error);
    return NULL;
}

static int examine_file(struct input *input, struct error *error)
{
    struct stat status;
    if (input->descriptor < 0 || fstat(input->descriptor, &status))
        return fail_errno(error, "%s: cannot open", input->name);
    if (S_ISDIR(status.st_mode))
        return fail(error, "%s: is a folder, not a file", input->name);
    if (S_ISFIFO(status.st_mode))
        descriptor_widen_pipe(input->descriptor);
    off_t start = S_ISREG(status.st_mode) ? lseek(input->descriptor, 0, SEEK_CUR) : -1;
    input->regular = start >= 0 && start <= status.st_size;
    if (input->regular) {
        input->start = (uint64_t)start;
        input->size = (uint64_t)(status.st_size - start);
    }
    if (input->run && !atomic_load(&input->run->phase))
        run_begin_phase(input->run, reading_phase, 0);
    advance_progress(input, 0, input->size);
    return guard_file(&status, error);
}

static int detect_compression(struct input *input, struct error *error)
{
    enum compression compression;
    struct text start;
    if (input_peek(input, COMPRESSION_MAGIC_SIZE, &start, error))
        return -1;
    if (compression_detect(start, &compression, error))
        return fail_at(error, "%s", input->name);
    if (compression == COMPRESSION_NONE)
        return 0;
    input->packed = input->ahead;
    input->ahead = (struct buffer){0};
    input->unpacking = start;
    input->packed_size = start.length;
    input->fetched = 0;
    input->ended = false;
    input->failure = malloc(sizeof *input->failure);
    if (!input->failure)
        return fail_memory(error);
    input->decompressor = decompressor_create(compression, input->run ? input->run->memory : 0, error);
    return input->decompressor ? 0 : -1;
}

struct input *input_open(const char *path, struct run *run, struct error *error)
{
    bool standard = path_is_standard(path);
    struct input *input = input_create(standard ? "standard input" : path, error);
    if (!input)
        return NULL;
    input->run = run;
    input->standard = standard;
    input->descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (examine_file(input, error) || detect_compression(input, error)) {
        input_close(input);
        return NULL;
    }
    return input;
}

struct input *input_from_memory(const char *name, struct text bytes, struct error *error)
{
    struct input *input = input_create(name, error);
    if (input) {
        input->memory = bytes;
        input->size = bytes.length;
    }
    return input;
}

void input_close(struct input *input)
{
    if (!input)
        return;
    if (input->descriptor >= 0 && !input->standard)
        close(input->descriptor);
    decompressor_destroy(input->decompressor);
    spool_destroy(input->spool);
    temporary_destroy(input->copy);
    buffer_release(&input->packed);
    buffer_release(&input->ahead);
    free(input->failure);
    free(input->name);
    free(input);
}

const char *input_name(const struct input *input)
{
    return input->name;
}

const char *input_path(const struct input *input)
{
    return input->regular && !input->standard ? input->name : NULL;
}

uint64_t input_offset(const struct input *input)
{
    return input->offset;
}

/* Reads on from a copy of the rest. Owns the spool, which may be NULL after an error. */
static int move_to_spool(struct input *input, struct spool *spool, struct error *error)
{
    uint64_t offset = input->offset;
    struct text view;
    do {
        if (!spool || input_peek(input, COPY_SIZE, &view, error) ||
            spool_write(spool, input->offset, view.bytes, view.length, error)) {
            spool_destroy(spool);
            return -1;
        }
        input_skip(input, view.length);
    } while (view.length > 0);
    decompressor_destroy(input->decompressor);
    input->decompressor = NULL;
    input->spool = spool;
    input->size = input->offset;
    input->ahead.length = input->consumed = 0;
    return input_seek(input, offset, error);
}

bool input_is_seekable(const struct input *input)
{
    return input->descriptor < 0 || input->spool || (input->regular && !input->decompressor);
}

int input_make_seekable(struct input *input, uint64_t *size, struct error *error)
{
    int status = input_is_seekable(input) ? 0 : move_to_spool(input, spool_create(input->run, error), error);
    *size = input->size;
    return status;
}

const char *input_as_file(struct input *input, struct error *error)
{
    if (input->copy)
        return input->copy->path;
    if (input_path(input) && !input->decompressor && !input->spool)
        return input->name;
    if (input->descriptor < 0 || input->spool) {
        fail(error, "%s: must be a file", input->name);
        return NULL;
    }
    struct temporary *copy = temporary_create(input->run->tmpdir, error);
    if (!copy || move_to_spool(input, spool_create_named(input->run, copy->path, error), error)) {
        temporary_destroy(copy);
        return NULL;
    }
    input->copy = copy;
    return copy->path;
}

int input_seek(struct input *input, uint64_t offset, struct error *error)
{
    if (offset > input->size)
        return fail(error, "%s: offset %" PRIu64 " is past the end, at %" PRIu64, input->name, offset,
                    input->size);
    uint64_t buffer_start = input->offset - input->consumed;
    if (unread_size(input) > 0 && offset >= buffer_start && offset - buffer_start <= input->ahead.length) {
        input->consumed = (size_t)(offset - buffer_start);
        input->offset = offset;
        return 0;
    }
    if (input->descriptor >= 0 && !input->spool &&
        lseek(input->descriptor, (off_t)(input->start + offset), SEEK_SET) < 0)
        return fail_errno(error, "%s: cannot seek", input->name);
    input->ahead.length = input->consumed = 0;
    input->offset = input->fetched = offset;
    input->ended = false;
    return 0;
}

char *input_read_whole(const char *path, size_t limit, size_t *size, struct error *error)
{
    struct input *input = input_open(path, NULL, error);
    struct text view;
    char *bytes = NULL;
    bool is_read = input && input_peek(input, limit < SIZE_MAX ? limit + 1 : limit, &view, error) == 0;
    if (is_read && view.length > limit) {
        fail(error, "%s: is larger than the limit of %zu bytes", input->name, limit);
    } else if (is_read) {
        bytes = input->ahead.bytes;
        bytes[view.length] = '\0';
        input->ahead = (struct buffer){0};
        if (size)
            *size = view.length;
    }
    input_close(input);
    return bytes;
}
