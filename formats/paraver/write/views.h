/* The ready .cfg files beside a trace. */
#ifndef FORMATS_PARAVER_WRITE_VIEWS_H
#define FORMATS_PARAVER_WRITE_VIEWS_H

#include "formats/paraver/write/legend.h"
#include "formats/paraver/write/writer.h"
#include "io/output.h"

/* For stacks, counters and gauges together. */
enum { TYPE_VIEW_LIMIT = 64 };

struct view_request {
    const char *trace_path;
    const struct legend *legend;
    const struct timeline_view *extra;
    size_t extra_count;
    struct report *report;
};

MUST_CHECK int views_write(struct outputs *outputs, const struct view_request *request, struct error *error);

#endif
