#include "io/temporary.h"

#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "io/path.h"

enum { NAME_ROOM = 80, OPEN_FOLDERS = 8, REMOVAL_ATTEMPTS = 100 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct temporary *temporaries;

void temporaries_lock(void)
{
    pthread_mutex_lock(&lock);
}

void temporaries_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* Hosts that share a file system may share process ids too, hence the clock. */
static char *unused_path(const char *folder)
{
    static unsigned serial;
    struct timespec now = {0};
    char name[NAME_ROOM];
    (void)clock_gettime(CLOCK_REALTIME, &now);
    snprintf(name, sizeof name, ".travert-%ld-%lx-%u", (long)getpid(), (unsigned long)now.tv_nsec, serial++);
    return path_join(folder, name);
}

struct temporary *temporary_create(const char *folder, struct error *error)
{
    temporaries_lock();
    char *path = unused_path(folder);
    temporaries_unlock();
    return temporary_adopt(path, error);
}

struct temporary *temporary_adopt(char *path, struct error *error)
{
    struct temporary *temporary = path ? malloc(sizeof *temporary) : NULL;
    if (!temporary) {
        free(path);
        fail_memory(error);
        return NULL;
    }
    temporaries_lock();
    *temporary = (struct temporary){.next = temporaries, .path = path};
    temporaries = temporary;
    temporaries_unlock();
    return temporary;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path) && errno == ENOTEMPTY;
}

/* At an interrupt, another thread may still be filling the folder. */
static void remove_tree(const char *path)
{
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS; attempt++)
        if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) <= 0)
            return;
}

void temporary_keep(struct temporary *temporary)
{
    temporaries_lock();
    struct temporary **link = &temporaries;
    while (*link != temporary)
        link = &(*link)->next;
    *link = temporary->next;
    temporaries_unlock();
    free(temporary->path);
    free(temporary);
}

void temporary_destroy(struct temporary *temporary)
{
    if (!temporary)
        return;
    remove_tree(temporary->path);
    temporary_keep(temporary);
}

void temporaries_abandon(void)
{
    temporaries_lock();
    for (const struct temporary *temporary = temporaries; temporary; temporary = temporary->next)
        remove_tree(temporary->path);
}
