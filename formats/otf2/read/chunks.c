#include "formats/otf2/read/chunks.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/guard.h"

/* A record is its type and then its length in one byte, or LONG_LENGTH and the length in eight. */
enum {
    MARK_END_OF_CHUNK = 0,
    MARK_END_OF_BUFFER = 1,
    MARK_END_OF_FILE = 2,
    MARK_HEADER = 3,
    FIRST_DEFINITION = 5,
    MARK_TIMESTAMP = 5,
    MARK_ATTRIBUTES = 6,
    LONG_LENGTH = 0xff,

    BIG_ENDIAN_CHUNK = 0x23,
    LITTLE_ENDIAN_CHUNK = 0x42,
    HEADER_SIZE = 18, /* the mark, the byte order, and the positions of the first and last event */
    TIMESTAMP_SIZE = 9,
};

struct walk {
    const unsigned char *next, *end;
    bool big_endian, has_events;
    uint64_t records;
};

static uint64_t load_uint64(const unsigned char *bytes, bool big_endian)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < 8; i++)
        value = value << 8U | bytes[big_endian ? i : 7 - i];
    return value;
}

/* SIZE_MAX if the record goes past the end. */
static size_t long_record_size(const struct walk *walk, const unsigned char *record)
{
    size_t room = (size_t)(walk->end - record);
    /* The events of OTF2 1.0 that hold just one number have no length but that number's own, for
     * which LONG_LENGTH means that it is undefined and takes no bytes. */
    static const unsigned char one_number_types[] = {12, 13, 16, 17, 20, 21, 24, 28, 29, 30};
    if (walk->has_events && memchr(one_number_types, record[0], sizeof one_number_types) != NULL)
        return 2;
    if (room < 10)
        return SIZE_MAX;
    uint64_t length = load_uint64(record + 2, walk->big_endian);
    return length > room - 10 ? SIZE_MAX : (size_t)length + 10;
}

/* Stops at the first thing that is no whole record. */
static void skip_records(struct walk *walk)
{
    const unsigned char *next = walk->next;
    const unsigned char *end = walk->end;
    const bool has_events = walk->has_events;
    const unsigned first_type = has_events ? MARK_ATTRIBUTES : FIRST_DEFINITION;
    uint64_t records = 0;
    while (end - next >= 2) {
        if (has_events && next[0] == MARK_TIMESTAMP && end - next >= TIMESTAMP_SIZE + 2)
            next += TIMESTAMP_SIZE;
        size_t size = UNLIKELY(next[1] == LONG_LENGTH) ? long_record_size(walk, next) : next[1] + 2U;
        if (next[0] < first_type || size > (size_t)(end - next))
            break;
        records += !has_events || next[0] != MARK_ATTRIBUTES;
        next += size;
    }
    walk->next = next;
    walk->records = records;
}

/* Some archives were passed around as text, and gained a line end. */
static bool is_padding(const unsigned char *next, const unsigned char *end)
{
    while (next < end && (*next == MARK_END_OF_CHUNK || *next == '\n' || *next == '\r'))
        next++;
    return next == end;
}

static enum chunk_end classify_end(const struct walk *walk, bool ends_file)
{
    const unsigned char *next = walk->next;
    size_t left = (size_t)(walk->end - next);
    if (left >= 2 && next[0] == MARK_END_OF_FILE && next[1] == MARK_END_OF_BUFFER &&
        is_padding(next + 2, walk->end))
        return CHUNK_LAST;
    /* The second byte of the end mark may spill into a chunk of its own. */
    if (left == 1 && next[0] == MARK_END_OF_FILE && !ends_file)
        return CHUNK_LAST;
    if (!ends_file)
        return left > 0 && is_padding(next, walk->end) ? CHUNK_CONTINUES : CHUNK_DAMAGED;
    bool has_end_mark = left > 2 && walk->end[-2] == MARK_END_OF_FILE && walk->end[-1] == MARK_END_OF_BUFFER;
    return has_end_mark ? CHUNK_DAMAGED : CHUNK_TRUNCATED;
}

static struct chunk survey_chunk(const struct chunk_file *file, const unsigned char *bytes, size_t size)
{
    struct chunk chunk = {.end = CHUNK_TRUNCATED, .offset = file->offset};
    if (size < HEADER_SIZE)
        return chunk;
    if (bytes[0] != MARK_HEADER || (bytes[1] != BIG_ENDIAN_CHUNK && bytes[1] != LITTLE_ENDIAN_CHUNK)) {
        chunk.end = CHUNK_DAMAGED;
        return chunk;
    }
    struct walk walk = {bytes + HEADER_SIZE, bytes + size, bytes[1] == BIG_ENDIAN_CHUNK, file->has_events, 0};
    skip_records(&walk);
    chunk.end = classify_end(&walk, file->offset + size == file->size);
    chunk.first = load_uint64(bytes + 2, walk.big_endian);
    chunk.records = walk.records;
    chunk.offset += (uint64_t)(walk.next - bytes);
    return chunk;
}

int chunk_file_open(struct chunk_file *file, const char *path, uint64_t chunk_size, bool has_events,
                    struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno == ENOENT ? 0 : fail_errno(error, "%s", path);
    *file = (struct chunk_file){path, descriptor, has_events, 0, chunk_size, 0};
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        fail(error, "%s: not a regular file", path);
    } else if (guard_file(&status, error) == 0) {
        file->size = (uint64_t)status.st_size;
        return 1;
    }
    chunk_file_close(file);
    return -1;
}

void chunk_file_close(struct chunk_file *file)
{
    if (file->path)
        (void)close(file->descriptor);
    file->path = NULL;
}

int chunk_file_next(struct chunk_file *file, struct buffer *scratch, struct chunk *chunk, struct error *error)
{
    uint64_t left = file->size - file->offset;
    size_t size = (size_t)(left < file->chunk_size ? left : file->chunk_size);
    char *bytes = buffer_room(scratch, size);
    if (!bytes)
        return fail_memory(error);

    for (size_t done = 0; done < size;) {
        ssize_t got = read(file->descriptor, bytes + done, size - done);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return fail_errno(error, "%s", file->path);
        if (got == 0)
            return fail(error, "%s: the file shrank while it was read", file->path);
        done += (size_t)got;
    }

    *chunk = survey_chunk(file, (const unsigned char *)bytes, size);
    file->offset += size;
    return 0;
}

int chunk_of_definitions(const char *path, uint64_t chunk_size, struct buffer *scratch, struct chunk *whole,
                         struct error *error)
{
    struct chunk_file file = {0};
    int status = chunk_file_open(&file, path, chunk_size, false, error);
    *whole = (struct chunk){.end = CHUNK_CONTINUES};
    while (status > 0 && whole->end == CHUNK_CONTINUES) {
        uint64_t before = whole->records;
        if (chunk_file_next(&file, scratch, whole, error))
            status = -1;
        whole->records += before;
    }
    chunk_file_close(&file);
    return status;
}
