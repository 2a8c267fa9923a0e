#include "io/path.h"

#include <stdlib.h>
#include <sys/stat.h>

static char *concatenate(struct text first, const char *middle, const char *last)
{
    size_t middle_length = strlen(middle), last_size = strlen(last) + 1;
    char *joined = malloc(first.length + middle_length + last_size);
    if (!joined)
        return NULL;
    memcpy(joined, first.bytes, first.length);
    memcpy(stpcpy(joined + first.length, middle), last, last_size);
    return joined;
}

bool path_is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

bool path_is_standard_output(const char *path)
{
    return path_is_standard(path) || strcmp(path, "/dev/stdout") == 0;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return !path_is_standard(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return !path_is_standard(path) && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    if (length == 0)
        return strdup(".");
    return strndup(path, length > 1 ? length - 1 : length);
}

char *path_join(const char *folder, const char *name)
{
    struct text start = text_of(folder);
    bool separated = start.length == 0 || text_ends_with(start, text_of("/"));
    return concatenate(start, separated ? "" : "/", name);
}

enum compression path_compression(const char *path)
{
    if (text_ends_with(text_of(path), text_of(".gz")))
        return COMPRESSION_GZIP;
    return text_ends_with(text_of(path), text_of(".zst")) ? COMPRESSION_ZSTD : COMPRESSION_NONE;
}

struct text path_suffix(const char *path)
{
    const char *name = path_name(path);
    const char *end = path_compression(name) == COMPRESSION_NONE ? name + strlen(name) : strrchr(name, '.');
    for (const char *start = end; start > name;)
        if (*--start == '.')
            return (struct text){start, (size_t)(end - start)};
    return (struct text){end, 0};
}

char *path_with_suffix(const char *path, const char *suffix)
{
    return concatenate((struct text){path, (size_t)(path_suffix(path).bytes - path)}, "", suffix);
}
