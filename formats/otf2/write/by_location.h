/* Puts a trace's events in the order that libotf2 can write with one file open: row after row,
 * each by time. A message is taken apart into the steps that each of its ends records. */
#ifndef FORMATS_OTF2_WRITE_BY_LOCATION_H
#define FORMATS_OTF2_WRITE_BY_LOCATION_H

#include "formats/otf2/write/omissions.h"
#include "layout/rows.h"

/* A step is a send or a receive at its physical time. In its link, `physical` is the logical time
 * instead, `peer` is a row and `posting` numbers the message. */
enum step {
    STEP_SEND,
    STEP_POST, /* a receive, if that was earlier than its arrival */
    STEP_ARRIVE,
    STEP_PUT,
    STEP_PUT_DONE,
};

static inline enum step link_step(const struct link *link)
{
    return (enum step)link->key[0];
}

/* What the readings of a channel need. */
enum range_flag { RANGE_NEGATIVE = 1, RANGE_HUGE = 2, RANGE_REAL = 4 };

struct regrouping {
    struct source *source;
    struct rows *rows;
    bool *row_acts;        /* it has states or messages */
    unsigned char *ranges; /* by channel */
    bool has_transfers;

    struct omissions *omissions;
    uint64_t message_count;
    struct sorter *by_row;
    struct batch input, output;
};

/* Reads all of `source`, which it owns from now on, into a zeroed regrouping. */
MUST_CHECK int regroup(struct regrouping *regrouping, struct source *source, struct omissions *omissions,
                       struct error *error);
void regrouping_release(struct regrouping *regrouping);

/* Gives 1, 0 at the end or -1. In these events, `container` is the index of a row. */
MUST_CHECK int regrouping_next(struct regrouping *regrouping, const struct batch **batch,
                               struct error *error);

#endif
