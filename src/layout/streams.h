/* Which rows are the streams of a GPU, and of which one. */
#ifndef LAYOUT_STREAMS_H
#define LAYOUT_STREAMS_H

#include "layout/rows.h"

struct stream_numbers {
    unsigned long device, stream;
};

/* By its role, or by a name like CUDA-D0.S7-host, since Paraver has no roles. Fills `numbers` if it is. */
bool row_is_stream(const struct row *row, const struct definitions *definitions,
                   struct stream_numbers *numbers);

/* The " #2" that ends the name of a stream's lane, or else the name's empty end. */
const char *stream_lane_suffix(const char *name);

#endif
