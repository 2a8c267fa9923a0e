/* Puts a trace's events in the order that libotf2 can write with one file open: row after row,
 * each by time. A message is taken apart into the steps that each of its ends records. */
#ifndef FORMATS_OTF2_WRITE_BY_LOCATION_H
#define FORMATS_OTF2_WRITE_BY_LOCATION_H

#include "formats/otf2/write/omissions.h"
#include "layout/rows.h"

/* Each step stands at the time of its record:
 * - A send or a receive has its logical time in `departure`, and a row as its `peer`. Marked, they are the
 *   start and the completion of a one-sided transfer, which `posting` numbers.
 * - A marked request is a posting that the trace does not state, and that a logical time implies.
 * - A collective is its start, and a marked one its end. */

/* What the readings of a channel need. */
enum range_flag { RANGE_NEGATIVE = 1, RANGE_HUGE = 2, RANGE_REAL = 4 };

struct sorted_steps {
    struct source *source;
    struct rows *rows;
    bool *row_acts;        /* it has states or messages */
    unsigned char *ranges; /* by channel */
    bool has_transfers;
    struct sorter *by_row; /* the result, in which `container` is the index of a row */

    struct omissions *omissions;
    uint64_t message_count;
    struct map open_requests; /* by task and id */
    struct batch input, output;
};

/* Reads all of `source`, which it owns from now on, into a zeroed struct. */
MUST_CHECK int sorted_steps_read(struct sorted_steps *steps, struct source *source,
                                 struct omissions *omissions, struct error *error);
void sorted_steps_release(struct sorted_steps *steps);

#endif
