/* Draws threads over time. The answers are JSON, whose types are in web/overview/data.js. */
#ifndef VIEW_OVERVIEW_PICTURE_H
#define VIEW_OVERVIEW_PICTURE_H

#include "view/overview/overview.h"

/* It is not empty, and lies inside the trace. */
struct area {
    int64_t begin, end;
    uint32_t first, count; /* of the threads */
};

/* A Picture, in which each cell has the label that took most of its time. It has fewer columns and bands
 * than were asked for if the area has fewer nanoseconds or threads. */
MUST_CHECK int append_picture(struct buffer *out, const struct overview *overview, enum layer layer,
                              struct area area, uint32_t columns, uint32_t bands, struct error *error);
/* A Spot: what is in one cell. */
MUST_CHECK int append_spot(struct buffer *out, const struct overview *overview, struct area area,
                           struct error *error);

#endif
