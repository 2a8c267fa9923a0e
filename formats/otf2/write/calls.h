/* Writes what happens inside MPI calls: the steps of messages, and collectives. */
#ifndef FORMATS_OTF2_WRITE_CALLS_H
#define FORMATS_OTF2_WRITE_CALLS_H

#include "formats/otf2/write/location.h"

/* An open region. */
struct frame {
    uint32_t value;
    bool was_entered; /* by a record */
    OTF2_TimeStamp entered;
};

/* Start it zeroed. */
struct calls {
    /* Implied postings wait for the end of the instant, since the call's entry may still come. */
    uint64_t *postings;
    size_t posting_count, posting_capacity;

    struct map blocking;    /* the implied postings that needed no record, until their receive */
    struct collective open; /* one that ends with its call */
    uint32_t open_call;     /* the value of that call, or 0 */
};

void calls_release(struct calls *calls);

/* In each of these, `call` is the innermost open MPI call, or NULL. */
void calls_write_step(struct calls *calls, struct location_writer *location, const struct frame *call,
                      const struct event *event);
void calls_end_instant(struct calls *calls, struct location_writer *location, const struct frame *call);
/* Before `call` is left. */
void calls_leave(struct calls *calls, struct location_writer *location, const struct frame *call);

#endif
