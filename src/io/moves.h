/* Gives finished files and folders their names, all or none. A zeroed list is empty. */
#ifndef IO_MOVES_H
#define IO_MOVES_H

#include <stddef.h>

#include "base/error.h"

struct moves {
    struct move *items;
    size_t count, capacity;
};

/* Fails if `to` is an input, or is nothing that `from` could be a newer version of. */
MUST_CHECK int moves_add(struct moves *moves, const char *from, const char *to, struct error *error);
/* Does nothing unless `path` is a regular file and no input. */
MUST_CHECK int moves_add_removal(struct moves *moves, const char *path, struct error *error);
/* Adds each entry of the folder `from`, last name first. */
MUST_CHECK int moves_add_entries(struct moves *moves, const char *from, const char *to, struct error *error);
/* The first move's earlier file leaves first and its new one arrives last. */
MUST_CHECK int moves_apply(struct moves *moves, struct error *error);
/* Also removes what was replaced. */
void moves_release(struct moves *moves);

#endif
