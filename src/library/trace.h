/* What the public handle holds. */
#ifndef LIBRARY_TRACE_H
#define LIBRARY_TRACE_H

#include "base/buffer.h"
#include "formats/read_options.h"
#include "layout/rows.h"
#include "travert.h"

/* The options that only the library has. */
struct event_choices {
    bool intervals, activities, collectives;
};

struct tv_trace {
    struct run run;
    struct arena words; /* copies of the path and the options, since a reader may borrow them */
    struct reading_options reading;
    struct event_choices choices;
    bool lacks_options; /* tv_open takes none, though errors may advise one */
    struct rows *rows;  /* for activities */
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
