#include "formats/otf2/anchor.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/path.h"

struct anchors {
    const char *first;
    size_t count;
    bool failed; /* to allocate */
};

static bool is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* An anchor starts with a chunk's mark, a byte for the byte order, and the format's name. */
static bool has_signature(const char *path)
{
    int descriptor = is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    char start[7];
    bool found = read(descriptor, start, sizeof start) == (ssize_t)sizeof start && start[0] == 3 &&
                 memcmp(start + 2, "OTF2", 5) == 0;
    (void)close(descriptor);
    return found;
}

static void consider(struct anchors *anchors, const char *path)
{
    if (!path)
        anchors->failed = true;
    else if (has_signature(path) && anchors->count++ == 0)
        anchors->first = path;
}

static void search_folder(struct anchors *anchors, struct text folder, DIR *entries, struct arena *arena)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this thread's alone. */
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (text_ends_with(text_of(entry->d_name), text_of(ANCHOR_SUFFIX)))
            consider(anchors, arena_printf(arena, "%.*s/%s", TEXT_ARGUMENTS(folder), entry->d_name));
    }
    /* The folder of event files has the anchor's name. */
    if (anchors->count == 0)
        consider(anchors, arena_printf(arena, "%.*s" ANCHOR_SUFFIX, TEXT_ARGUMENTS(folder)));
}

static struct anchors search(const char *path, struct arena *arena)
{
    struct anchors anchors = {0};
    DIR *entries = opendir(path);
    if (!entries) {
        consider(&anchors, path);
        return anchors;
    }
    struct text folder = text_of(path);
    while (folder.length > 0 && folder.bytes[folder.length - 1] == '/')
        folder.length--;
    search_folder(&anchors, folder, entries, arena);
    (void)closedir(entries);
    return anchors;
}

bool anchor_is_near(const char *path)
{
    struct arena arena = {0};
    bool found = path && search(path, &arena).count > 0;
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
    struct anchors anchors = search(path, arena);
    return check_anchors(path, &anchors, error) ? NULL : anchors.first;
}
