#include "io/guard.h"

#include <pthread.h>

#include "base/map.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map guarded; /* by device and inode, so that links and other spellings are caught */

int guard_path(const char *path, struct error *error)
{
    struct stat status;
    return stat(path, &status) ? 0 : guard_file(&status, error);
}

int guard_file(const struct stat *status, struct error *error)
{
    if (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode))
        return 0;
    pthread_mutex_lock(&lock);
    bool added = map_insert(&guarded, status->st_dev, status->st_ino);
    pthread_mutex_unlock(&lock);
    return added ? 0 : fail_memory(error);
}

int guard_check(const struct stat *status, const char *name, struct error *error)
{
    pthread_mutex_lock(&lock);
    bool found = map_find(&guarded, status->st_dev, status->st_ino);
    pthread_mutex_unlock(&lock);
    return found ? fail(error, "%s: is an input, and is never overwritten; choose another output name", name)
                 : 0;
}

void guard_forget_all(void)
{
    pthread_mutex_lock(&lock);
    map_release(&guarded);
    pthread_mutex_unlock(&lock);
}
