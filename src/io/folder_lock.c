/* The lock is on a file, since that also works between the hosts of a network file system. */
#include "io/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "io/path.h"

enum { PAUSE_NANOSECONDS = 10000000, ATTEMPT_LIMIT = 3000 };

/* False if another process holds the file, or held it and has removed it. */
static bool claim(int descriptor, const char *path)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(descriptor, F_SETLK, &whole) && (errno == EAGAIN || errno == EACCES))
        return false;
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

int folder_lock_take(struct folder_lock *lock, const char *folder, struct error *error)
{
    char *path = path_join(folder, ".travert-lock");
    if (!path)
        return fail_memory(error);
    for (int attempt = 0; attempt < ATTEMPT_LIMIT; attempt++) {
        lock->descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (lock->descriptor < 0)
            break;
        if (claim(lock->descriptor, path)) {
            lock->name = temporary_adopt(path, error);
            if (!lock->name)
                close(lock->descriptor);
            return lock->name ? 0 : -1;
        }
        close(lock->descriptor);
        (void)nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
    free(path);
    return 0;
}

void folder_lock_release(struct folder_lock *lock)
{
    if (!lock->name)
        return;
    temporary_destroy(lock->name);
    close(lock->descriptor);
    lock->name = NULL;
}
