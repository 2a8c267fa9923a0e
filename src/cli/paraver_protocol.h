/* What Paraver expects on the standard output of the CARM tool that it starts. */
#ifndef CLI_PARAVER_PROTOCOL_H
#define CLI_PARAVER_PROTOCOL_H

#include <pthread.h>

#include "carm/export/windows.h"

struct paraver_progress {
    pthread_t thread;
    struct run *run;
    atomic_bool ended;
};

/* The first line opens a pop-up in Paraver, and the one that says 100 % closes it. So whatever
 * happens after a start, end it, and only once. */
MUST_CHECK int paraver_progress_start(struct paraver_progress *progress, struct run *run,
                                      struct error *error);
void paraver_progress_end(struct paraver_progress *progress);

/* Asks Paraver to open the windows, whose paths are absolute. It finds their legends itself. */
MUST_CHECK int paraver_open_windows(const struct window_files *files, struct error *error);

#endif
