/* Reads the parts of an archive side by side, each on a fork of the machine. */
#ifndef TDL_SOURCES_LIBRARY_FORKS_H
#define TDL_SOURCES_LIBRARY_FORKS_H

#include "tdl/machine/machine.h"

struct forks;

/* Once the leader has had the definitions. NULL if forks cannot serve. */
struct forks *forks_create(struct machine *leader, const struct source_plan *source, void *reader,
                           struct record_parts parts);
void forks_destroy(struct forks *forks);

struct fork_result {
    enum { FORKS_ENDED, FORKS_GAVE_EVENTS, FORKS_GAVE_UP } kind;
    /* The part of the events; or those from `part` up to `end`, which the leader must now read. */
    size_t part, end;
    uint64_t delivered; /* bytes of their events that a fork has given already */
};

/* `batch` is empty, and may be swapped for another. After FORKS_GAVE_UP no fork runs until the next call. */
struct fork_result forks_next(struct forks *forks, struct batch *batch);

/* Feeds an idle machine with the next events of open parts. Gives 1, 0 at their end or -1. */
MUST_CHECK int parts_feed(void *parts, const struct source_plan *source, struct machine *machine,
                          struct error *error);

#endif
