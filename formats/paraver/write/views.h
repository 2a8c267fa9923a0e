/* The ready .cfg files beside a trace. */
#ifndef FORMATS_PARAVER_WRITE_VIEWS_H
#define FORMATS_PARAVER_WRITE_VIEWS_H

#include "formats/paraver/write/legend.h"
#include "formats/paraver/write/writer.h"
#include "io/output.h"

/* For stacks, counters and gauges together. */
enum { TYPE_VIEW_LIMIT = 64 };

MUST_CHECK int views_write(struct outputs *outputs, const struct write_options *options,
                           const struct legend *legend, struct report *report, struct error *error);

#endif
