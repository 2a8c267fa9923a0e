/* Lets one process at a time give a set of files their names in a folder. */
#ifndef IO_FOLDER_LOCK_H
#define IO_FOLDER_LOCK_H

#include "io/temporary.h"

/* A zeroed one holds nothing. */
struct folder_lock {
    struct temporary *name;
    int descriptor;
};

/* Where the file system has no locks, or the holder is stuck, it goes without: finished output is worth
 * more. Fails only when memory runs out. */
MUST_CHECK int folder_lock_take(struct folder_lock *lock, const char *folder, struct error *error);
void folder_lock_release(struct folder_lock *lock);

#endif
