/* For sync_file_range, which is used only where it exists. */
#define _GNU_SOURCE

#include "io/writeback.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>

/* A smaller file stays in the cache for whoever reads it next. */
enum { LARGE_FILE = 512 << 20, PIECE_SIZE = 64 << 20 };

static void write_piece(struct job *job)
{
#ifdef SYNC_FILE_RANGE_WRITE
    struct writeback *writeback = (struct writeback *)job;
    unsigned steps = SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER;
    off_t begin = (off_t)writeback->end - PIECE_SIZE;
    if (sync_file_range(writeback->descriptor, begin, PIECE_SIZE, steps) == 0)
        (void)posix_fadvise(writeback->descriptor, begin, PIECE_SIZE, POSIX_FADV_DONTNEED);
    else if (errno != ENOSYS && errno != EINVAL && errno != EOPNOTSUPP && errno != EPERM && errno != EINTR)
        writeback->failure = errno;
#else
    (void)job;
#endif
}

static int check_writeback(const struct writeback *writeback)
{
    if (!writeback->failure)
        return 0;
    errno = writeback->failure;
    return -1;
}

int writeback_advance(struct writeback *writeback, uint64_t size)
{
    writeback->written += size;
    if (writeback->written < LARGE_FILE || writeback->written < writeback->end + PIECE_SIZE)
        return 0;
    if (!writeback->thread)
        writeback->thread = workers_create(2);
    if (!writeback->thread || !workers_finished(writeback->thread, &writeback->job))
        return 0;
    if (check_writeback(writeback))
        return -1;
    writeback->end += PIECE_SIZE;
    writeback->job.run = write_piece;
    workers_submit(writeback->thread, &writeback->job);
    return 0;
}

int writeback_finish(struct writeback *writeback)
{
    workers_destroy(writeback->thread);
    writeback->thread = NULL;
    return check_writeback(writeback);
}
