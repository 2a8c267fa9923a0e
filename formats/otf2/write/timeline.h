/* Writes the events of one location after another. */
#ifndef FORMATS_OTF2_WRITE_TIMELINE_H
#define FORMATS_OTF2_WRITE_TIMELINE_H

#include "formats/otf2/write/calls.h"
#include "formats/otf2/write/fields.h"

struct timeline {
    struct location_writer location;
    struct calls calls;
    struct total *totals;

    /* All channels share one stack. Frames from `open` on had to make way for one beneath them, and
     * are entered again unless they end in the same instant. */
    struct frame *frames;
    size_t depth, open, capacity;
};

/* For a zeroed timeline. Gives 0, or -1 when memory runs out. */
MUST_CHECK int timeline_init(struct timeline *timeline, const struct layout *layout);
void timeline_release(struct timeline *timeline);

void timeline_begin(struct timeline *timeline, OTF2_EvtWriter *events, uint32_t row);
void timeline_write(struct timeline *timeline, const struct event *event);
/* Gives the number of records. */
uint64_t timeline_end(struct timeline *timeline);

#endif
