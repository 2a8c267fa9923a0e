/* Runs a reader and its extractor on the workers, ahead of the rules. */
#ifndef TDL_SOURCES_STRUCTURED_WALK_H
#define TDL_SOURCES_STRUCTURED_WALK_H

#include "base/job_queue.h"
#include "tdl/sources/structured/extractor.h"

/* What comes next in the file. With WALK_GOES_ON the bytes are packed records, and with damage its path. */
struct walked {
    struct job job;
    struct walk *walk;
    bool may_wait;
    enum walk_status status;
    struct buffer bytes;
    int64_t position;
    struct error error;
};

/* A zeroed one can be released. The job that is running owns all but the queue. */
struct walk {
    struct job early; /* of walk_early */
    struct job_queue jobs;
    struct extractor extractor;
    struct structure_reader *reader;
    bool keeps_going, is_over;
    /* How the reader has stopped, which waits until the records before that have been taken. */
    enum walk_status stop;
    struct error cause;
};

/* Gives the request its extractor. */
MUST_CHECK int walk_open(struct walk *walk, struct structure_request request, struct error *error);
void walk_release(struct walk *walk);
enum { EARLY_WALK_LIMIT = 4 };

/* How many later files or tables to walk while the rules are at an earlier one. */
size_t walk_early_count(const struct run *run, const struct structure_kind *kind);
/* Before the first walk_next, and as often as is convenient: has a worker walk a little further, and keep the
 * records in a scratch file. False once it can go no further. */
bool walk_early(struct walk *walk);

/* The result lasts until the next call. After WALK_ENDED the extractor is the caller's. */
const struct walked *walk_next(struct walk *walk, bool may_wait);

#endif
