#include "tdl/sources/files.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/array.h"
#include "io/path.h"

enum { DEPTH_LIMIT = 16, VISIT_LIMIT = 4000000 };

struct walk {
    struct file_list *list;
    size_t visits;
    struct error *error;
};

static int walk_folder(struct walk *walk, const char *folder, const char *pattern, unsigned depth);

int files_add(struct file_list *list, const char *path, struct error *error)
{
    const char *copy = arena_copy(&list->arena, text_of(path));
    if (!copy || ARRAY_RESERVE(list->paths, list->capacity, list->count + 1))
        return fail_memory(error);
    list->paths[list->count++] = copy;
    return 0;
}

/* fnmatch, and one list of alternatives in braces. */
static bool part_matches(const char *part, const char *name)
{
    const char *open = strchr(part, '{'), *close = open ? strchr(open, '}') : NULL;
    for (const char *at = open; close && at < close; at += 1 + strcspn(at + 1, ",}")) {
        char choice[256];
        snprintf(choice, sizeof choice, "%.*s%.*s%s", (int)(open - part), part, (int)strcspn(at + 1, ",}"),
                 at + 1, close + 1);
        if (fnmatch(choice, name, FNM_PERIOD) == 0)
            return true;
    }
    return fnmatch(part, name, FNM_PERIOD) == 0;
}

/* Against the first part of `pattern`. */
static bool name_matches(const char *pattern, const char *name)
{
    char part[256] = "", bare[256] = "";
    size_t length = strcspn(pattern, "/"), name_length = strlen(name);
    if (length >= sizeof part || name_length >= sizeof bare)
        return false;
    memcpy(part, pattern, length);
    if (path_compression(name) != COMPRESSION_NONE)
        memcpy(bare, name, (size_t)(strrchr(name, '.') - name));
    return part_matches(part, name) || (bare[0] && part_matches(part, bare));
}

static int visit_entry(struct walk *walk, const char *path, const char *pattern, unsigned depth)
{
    struct stat status;
    bool any_depth = strncmp(pattern, "**/", 3) == 0;
    if (++walk->visits > VISIT_LIMIT)
        return fail(walk->error, "%s: more than %d files were searched", path, VISIT_LIMIT);
    /* Links are not followed to any depth, where they could lead in a circle. */
    if (any_depth && lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
        walk_folder(walk, path, pattern, depth + 1))
        return -1;
    while (strncmp(pattern, "**/", 3) == 0)
        pattern += 3;
    const char *slash = strchr(pattern, '/');
    if (!name_matches(pattern, path_name(path)) || stat(path, &status))
        return 0;
    if (slash)
        return S_ISDIR(status.st_mode) ? walk_folder(walk, path, slash + 1, depth + 1) : 0;
    return S_ISREG(status.st_mode) ? files_add(walk->list, path, walk->error) : 0;
}

static int walk_folder(struct walk *walk, const char *folder, const char *pattern, unsigned depth)
{
    if (depth > DEPTH_LIMIT)
        return 0;
    DIR *entries = opendir(folder);
    if (!entries)
        return fail_errno(walk->error, "%s", folder);
    int status = 0;
    while (status == 0) {
        errno = 0;
        const struct dirent *entry = readdir(entries);
        if (!entry) {
            status = errno ? fail_errno(walk->error, "%s", folder) : 0;
            break;
        }
        if (entry->d_name[0] == '.')
            continue;
        char *path = path_join(folder, entry->d_name);
        status = path ? visit_entry(walk, path, pattern, depth) : fail_memory(walk->error);
        free(path);
    }
    closedir(entries);
    return status;
}

static int compare_paths(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = text_compare_naturally(text_of(a), text_of(b));
    return order ? order : strcmp(a, b);
}

int files_find(struct file_list *list, const char *folder, const char *pattern, struct error *error)
{
    struct walk walk = {list, 0, error};
    return walk_folder(&walk, folder, pattern, 0);
}

void files_sort(struct file_list *list)
{
    if (list->count < 2)
        return;
    qsort(list->paths, list->count, sizeof *list->paths, compare_paths);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (strcmp(list->paths[i], list->paths[kept - 1]) != 0)
            list->paths[kept++] = list->paths[i];
    list->count = kept;
}

void files_release(struct file_list *list)
{
    free(list->paths);
    arena_release(&list->arena);
    *list = (struct file_list){0};
}
