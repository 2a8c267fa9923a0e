#include "formats/otf2/read/anchor.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/input.h"
#include "io/path.h"

struct anchors {
    const char *first;
    size_t count;
    bool failed; /* to allocate */
};

/* An anchor starts with a chunk's mark, a byte for the byte order, and the format's name. */
static bool has_signature(const char *path)
{
    int descriptor = path_is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    char start[7];
    bool found = read(descriptor, start, sizeof start) == (ssize_t)sizeof start && start[0] == 3 &&
                 memcmp(start + 2, "OTF2", 5) == 0;
    (void)close(descriptor);
    return found;
}

static void add_if_anchor(struct anchors *anchors, const char *path)
{
    if (!path)
        anchors->failed = true;
    else if (has_signature(path) && anchors->count++ == 0)
        anchors->first = path;
}

static struct anchors search_anchors(const char *path, struct arena *arena)
{
    struct anchors anchors = {0};
    DIR *entries = opendir(path);
    if (!entries) {
        add_if_anchor(&anchors, path);
        return anchors;
    }
    struct text folder = text_of(path);
    while (folder.length > 0 && folder.bytes[folder.length - 1] == '/')
        folder.length--;

    /* NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this thread's alone. */
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (text_ends_with(text_of(entry->d_name), text_of(ANCHOR_SUFFIX)))
            add_if_anchor(&anchors, arena_printf(arena, "%.*s/%s", TEXT_ARGUMENTS(folder), entry->d_name));
    }
    /* The folder of event files has the anchor's name. */
    if (anchors.count == 0)
        add_if_anchor(&anchors, arena_printf(arena, "%.*s" ANCHOR_SUFFIX, TEXT_ARGUMENTS(folder)));

    (void)closedir(entries);
    return anchors;
}

bool anchor_is_near(const char *path)
{
    struct arena arena = {0};
    bool found = path && search_anchors(path, &arena).count > 0;
    arena_release(&arena);
    return found;
}

static int check_anchors(const char *path, const struct anchors *anchors, struct error *error)
{
    if (anchors->failed)
        return fail_memory(error);
    if (anchors->count == 0 && access(path, R_OK) != 0)
        return fail_errno(error, "%s", path);
    if (anchors->count == 0)
        return fail(error, "%s: neither the anchor of an OTF2 archive nor a folder that holds one", path);
    if (anchors->count > 1)
        return fail(error, "%s: holds %zu OTF2 archives; name the .otf2 file of one", path, anchors->count);
    if (!text_ends_with(text_of(anchors->first), text_of(ANCHOR_SUFFIX)))
        return fail(error, "%s: the name of an OTF2 anchor must end in .otf2", anchors->first);
    return 0;
}

const char *anchor_find(const char *path, struct arena *arena, struct error *error)
{
    if (path_is_standard(path)) {
        fail(error, "an OTF2 archive is several files and cannot come from standard input: give its path");
        return NULL;
    }
    struct anchors anchors = search_anchors(path, arena);
    return check_anchors(path, &anchors, error) ? NULL : anchors.first;
}

/* After the fixed part come three strings and, from the anchor's version 2, the number of properties. */
static uint64_t count_properties(const unsigned char *bytes, size_t size)
{
    enum {
        AT_BYTE_ORDER = 1,
        AT_VERSION = 7,
        AT_STRINGS = 46,
        STRINGS = 3,
        COUNT_SIZE = 4,
        LITTLE_ENDIAN_MARK = 0x42
    };
    size_t at = AT_STRINGS;
    for (int i = 0; i < STRINGS && at < size; i++)
        at += strlen((const char *)bytes + at) + 1;
    if (at + COUNT_SIZE > size || bytes[AT_VERSION] < 2)
        return 0;
    uint64_t count = 0;
    for (size_t i = 0; i < COUNT_SIZE; i++)
        count =
            count << 8U | bytes[at + (bytes[AT_BYTE_ORDER] == LITTLE_ENDIAN_MARK ? COUNT_SIZE - 1 - i : i)];
    return count;
}

int anchor_check(const char *anchor, struct error *error)
{
    enum { SIZE_LIMIT = 16 << 20 };
    size_t size = 0;
    char *bytes = input_read_whole(anchor, SIZE_LIMIT, &size, error);
    if (!bytes)
        return -1;
    uint64_t count = count_properties((const unsigned char *)bytes, size);
    free(bytes);
    return count > size
               ? fail(error, "%s: the anchor is damaged: it lists more properties than it can hold", anchor)
               : 0;
}
