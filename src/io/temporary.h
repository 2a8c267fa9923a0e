/* Hidden names for unfinished files and folders, which an interrupt can remove. */
#ifndef IO_TEMPORARY_H
#define IO_TEMPORARY_H

#include "base/error.h"

struct temporary {
    struct temporary *next;
    char *path;
};

/* An unused name in `folder`. Nothing is created. */
struct temporary *temporary_create(const char *folder, struct error *error);
/* Takes over a name from malloc, or NULL, even if it fails. */
struct temporary *temporary_adopt(char *path, struct error *error);
/* Removes whatever has the name, with its content. */
void temporary_destroy(struct temporary *temporary);
/* Forgets the name and leaves what has it. */
void temporary_keep(struct temporary *temporary);

/* An interrupt waits for whatever is done between these two, such as creating or renaming. */
void temporaries_lock(void);
void temporaries_unlock(void);

/* For a thread that is about to end the process: removes them all and keeps the lock. */
void temporaries_abandon(void);

#endif
