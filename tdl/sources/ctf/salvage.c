#include "tdl/sources/ctf/salvage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "io/descriptor.h"
#include "io/path.h"

static int make_folders(char *path, size_t existing, struct error *error)
{
    for (char *slash = strchr(path + existing, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) && errno != EEXIST)
            return fail_errno(error, "%s", path);
        *slash = '/';
    }
    return 0;
}

/* Leaves in `link` that of the file named `wanted`. */
static int link_files(const char *folder, const char *scratch, const char *wanted, struct buffer *link,
                      struct error *error)
{
    struct file_list files = {0};
    int status = files_find(&files, folder, "*", error);
    for (size_t i = 0; i <= files.count && status == 0; i++) {
        link->length = 0;
        buffer_printf(link, "%s%s", scratch, i < files.count ? files.paths[i] : wanted);
        const char *path = buffer_string(link);
        status = link->failed ? fail_memory(error) : make_folders(link->bytes, strlen(scratch), error);
        if (status == 0 && i < files.count && symlink(files.paths[i], path))
            status = fail_errno(error, "%s", path);
    }
    files_release(&files);
    return status;
}

/* Where the last packet before `limit` seems to start, by its magic number in either byte order. */
static size_t find_packet(struct text bytes, size_t limit)
{
    for (size_t at = limit; at-- > 0;)
        if (at + 4 <= bytes.length && (memcmp(bytes.bytes + at, "\xc1\x1f\xfc\xc1", 4) == 0 ||
                                       memcmp(bytes.bytes + at, "\xc1\xfc\x1f\xc1", 4) == 0))
            return at;
    return 0;
}

static int64_t replace_with_start(const char *path, struct error *error)
{
    struct stat own, status;
    int from = open(path, O_RDONLY);
    if (from < 0 || fstat(from, &status) || lstat(path, &own) || unlink(path))
        return fail_errno(error, "%s", path);
    size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, from, 0);
    close(from);
    if (bytes == MAP_FAILED)
        return fail_errno(error, "%s", path);
    size_t kept = find_packet((struct text){bytes, size}, S_ISLNK(own.st_mode) ? size : size / 2 + 1);
    int to = kept ? open(path, O_WRONLY | O_CREAT | O_EXCL, 0600) : -1;
    bool failed = kept && (to < 0 || descriptor_write(to, bytes, kept) || close(to));
    int64_t result = failed ? fail_errno(error, "%s", path) : (int64_t)kept;
    munmap(bytes, size);
    return result;
}

int64_t ctf_cut_stream(struct file_list *folders, const char *file, const char *scratch, struct error *error)
{
    if (text_starts_with(text_of(file), text_of(scratch)))
        return replace_with_start(file, error);
    struct text folder = {file, (size_t)(path_name(file) - file) - 1};
    size_t index = 0;
    while (index < folders->count && !text_is(folder, folders->paths[index]))
        index++;
    if (index == folders->count)
        return fail(error, "%s: is in no folder of the trace", file);
    struct buffer link = {0};
    int64_t size = link_files(folders->paths[index], scratch, file, &link, error)
                       ? -1
                       : replace_with_start(buffer_string(&link), error);
    folders->paths[index] = arena_printf(&folders->arena, "%s%s", scratch, folders->paths[index]);
    buffer_release(&link);
    return folders->paths[index] ? size : fail_memory(error);
}
