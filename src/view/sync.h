/* The file that Paraver's Time Sync button writes: three lines, with a unit, a begin and an end. */
#ifndef VIEW_SYNC_H
#define VIEW_SYNC_H

#include <stdint.h>
#include <time.h>

#include "base/text.h"

struct time_sync {
    int64_t begin, end; /* nanoseconds */
    struct timespec written;
};

/* Reads the newest STEM.paraver_sync.csv that lies beside one of `paths`, of which any may be NULL.
 * False if there is none, or it is not whole: Paraver may be writing it. */
bool time_sync_read(struct time_sync *sync, const char *const *paths, size_t count);

#endif
