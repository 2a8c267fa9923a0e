/* Sends a large file to the disk while it is written, and frees its pages in the system's cache, which a
 * batch system charges to the job. It never holds up the writer: on a slow disk it falls behind. */
#ifndef IO_WRITEBACK_H
#define IO_WRITEBACK_H

#include <stdint.h>

#include "base/compiler.h"
#include "base/workers.h"

/* A zeroed one, given the descriptor of a file that is written from its start, is ready. */
struct writeback {
    struct job job;
    int descriptor;
    struct workers *thread; /* its own, since it waits for the disk */
    uint64_t written, end;  /* of the file, and of the piece last sent */
    int failure;
};

/* Both fail with errno set if the disk has refused data, which `close` would not report again. */
MUST_CHECK int writeback_advance(struct writeback *writeback, uint64_t size);
MUST_CHECK int writeback_finish(struct writeback *writeback);

#endif
