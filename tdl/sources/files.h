/* The files of a trace that is a folder. */
#ifndef TDL_SOURCES_FILES_H
#define TDL_SOURCES_FILES_H

#include "base/arena.h"
#include "base/error.h"

/* Zeroed, it is empty. */
struct file_list {
    const char **paths;
    size_t count, capacity;
    struct arena arena;
};

MUST_CHECK int files_add(struct file_list *list, const char *path, struct error *error);
/* Adds the regular files below `folder` that match a shell pattern. In the pattern,
 * two stars are any number of folders. A compressed file matches without its suffix. */
MUST_CHECK int files_find(struct file_list *list, const char *folder, const char *pattern,
                          struct error *error);
/* Puts the list in natural order, and drops the paths that it has twice. */
void files_sort(struct file_list *list);
void files_release(struct file_list *list);

#endif
