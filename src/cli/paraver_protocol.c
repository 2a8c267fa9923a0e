#include "cli/paraver_protocol.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/escape.h"
#include "cli/messages.h"

enum { BAR_LENGTH = 30, TICK_NANOSECONDS = 20000000 };

/* In tenths of a percent. The run's phases do not say how many follow, so they stop short of the end. */
enum { PHASE_END = 950, COMPLETE = 1000 };

static void print_bar(unsigned tenths)
{
    char bar[BAR_LENGTH + 1] = "";
    memset(bar, '#', BAR_LENGTH * tenths / COMPLETE);
    printf("[%-*s] %u.%u%%\r%s", BAR_LENGTH, bar, tenths / 10, tenths % 10, tenths == COMPLETE ? "\n" : "");
    (void)fflush(stdout);
}

static void *follow_run(void *context)
{
    struct paraver_progress *progress = context;
    const struct timespec tick = {0, TICK_NANOSECONDS};
    unsigned shown = 0;
    while (!atomic_load(&progress->ended)) {
        uint64_t done = atomic_load(&progress->run->done), total = atomic_load(&progress->run->total);
        unsigned tenths = done < total ? (unsigned)(PHASE_END * (double)done / (double)total) : 0;
        if (tenths >= shown + 10) {
            shown = tenths;
            print_bar(shown);
        }
        nanosleep(&tick, NULL);
    }
    return NULL;
}

int paraver_progress_start(struct paraver_progress *progress, struct run *run, struct error *error)
{
    progress->run = run;
    atomic_init(&progress->ended, false);
    print_bar(0);
    int failure = pthread_create(&progress->thread, NULL, follow_run, progress);
    if (!failure)
        return 0;
    print_bar(COMPLETE);
    errno = failure;
    return fail_errno(error, "cannot start a thread");
}

void paraver_progress_end(struct paraver_progress *progress)
{
    atomic_store(&progress->ended, true);
    pthread_join(progress->thread, NULL);
    print_bar(COMPLETE);
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(((const struct window_file *)left)->path, ((const struct window_file *)right)->path);
}

int paraver_open_windows(const struct window_files *files, struct error *error)
{
    struct window_file sorted[COUNT_OF(files->items)];
    memcpy(sorted, files->items, sizeof sorted);
    qsort(sorted, files->count, sizeof *sorted, compare_paths);
    struct buffer lines = {0};
    for (size_t i = 0; i < files->count; i++) {
        if (sorted[i].legend)
            continue;
        buffer_append_string(&lines, "PARAVER_PROTOCOL open_csv ");
        for (int copy = 0; copy < 2; copy++) {
            escape_label(&lines, text_of(sorted[i].path));
            buffer_append_string(&lines, "\n");
        }
    }
    return results_announce(&lines, error);
}
