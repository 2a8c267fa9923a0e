/* Chooses the ready .cfg files beside a trace. */
#ifndef FORMATS_PARAVER_WRITE_VIEWS_H
#define FORMATS_PARAVER_WRITE_VIEWS_H

#include "formats/paraver/write/cfg.h"
#include "formats/paraver/write/mapping.h"

/* For stacks, counters and gauges together. */
enum { TYPE_VIEW_LIMIT = 64 };

struct views {
    const struct write_options *options;
    const struct mapping *mapping;
    struct cfg_trace trace;
    struct census census; /* for body_write to fill */

    /* The types that get a view of their own, and how many would without the limit. */
    uint32_t types[TYPE_VIEW_LIMIT];
    size_t type_count;
};

/* Before the body is written. `views` is zeroed, and is to be released even after a failure. */
MUST_CHECK int views_init(struct views *views, const struct write_options *options,
                          const struct mapping *mapping, const struct rows *rows, struct error *error);
MUST_CHECK int views_write(const struct views *views, struct outputs *outputs, struct report *report,
                           struct error *error);
void views_release(struct views *views);

#endif
