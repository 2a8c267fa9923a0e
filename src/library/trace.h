/* What the public handle holds. */
#ifndef LIBRARY_TRACE_H
#define LIBRARY_TRACE_H

#include "base/buffer.h"
#include "formats/read.h"
#include "travert.h"

struct tv_trace {
    struct run run;
    char *path, *description; /* copies, since a reader may borrow them */
    struct read_options options;
    struct source *source;
    struct batch batch;
    const struct event *current;
    bool failed;
    struct error error;
    struct buffer warning, field;
};

/* The content of one of the trace's buffers. Without memory, the trace fails and this gives NULL. */
const char *trace_hand_out(tv_trace *trace, struct buffer *text);

#endif
