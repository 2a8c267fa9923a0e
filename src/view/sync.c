#include "view/sync.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/split.h"
#include "carm/bursts/window_reader.h"
#include "io/path.h"

enum { SIZE_LIMIT = 512 };

static bool read_sync_file(const char *path, struct time_sync *sync)
{
    /* A pipe of that name must not hold the server up. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    char bytes[SIZE_LIMIT];
    struct stat status;
    ssize_t size =
        fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? read(file, bytes, sizeof bytes) : -1;
    if (close(file) || size <= 0 || size == SIZE_LIMIT)
        return false;
    sync->written = status.st_mtim;
    struct text rest = text_without_mark((struct text){bytes, (size_t)size});
    int unit = find_window_unit(text_take_word(&rest));
    return unit != NO_UNIT && parse_scaled(text_take_word(&rest), 3 * unit, &sync->begin) &&
           parse_scaled(text_take_word(&rest), 3 * unit, &sync->end) && sync->begin <= sync->end;
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

bool time_sync_read(struct time_sync *sync, const char *const *paths, size_t count)
{
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        char *path = path_is_standard(paths[i]) ? NULL : path_with_suffix(paths[i], ".paraver_sync.csv");
        struct time_sync candidate;
        if (path && read_sync_file(path, &candidate) &&
            (!found || is_later(candidate.written, sync->written))) {
            *sync = candidate;
            found = true;
        }
        free(path);
    }
    return found;
}
