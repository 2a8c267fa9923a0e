/* Writes a Paraver trace: the .prv, its .pcf and .row, and views of it. */
#ifndef FORMATS_PARAVER_WRITE_WRITER_H
#define FORMATS_PARAVER_WRITE_WRITER_H

#include "formats/write.h"

enum view_reading {
    VIEW_STATE,
    VIEW_STACKED, /* a value enters and 0 leaves */
    VIEW_LAST,    /* a value holds until the next event */
    VIEW_NEXT,    /* a value holds since the previous event */
};

/* A timeline, written as TRACE.NAME.cfg. */
struct paraver_view {
    const char *name;
    const char *title;
    enum view_reading reading;
    uint32_t type, type_count; /* consecutive event types; a count of 0 is as 1 */
    bool is_gradient;          /* or else coloured by code */
    double minimum, maximum;   /* if they are equal, Paraver finds the range */
};

MUST_CHECK int write_paraver(struct source *source, const struct write_options *options, struct error *error);
/* With more views. A type that one of them shows gets no other. */
MUST_CHECK int write_paraver_with_views(struct source *source, const struct write_options *options,
                                        const struct paraver_view *views, size_t view_count,
                                        struct error *error);

#endif
