/* Turns every stored burst into text for several files at once, on all workers.
 * A worker writes what it has just formatted, while that is still in its cache. */
#ifndef CARM_EXPORT_RENDER_H
#define CARM_EXPORT_RENDER_H

#include "carm/bursts/store.h"
#include "io/output.h"

struct rendering {
    const struct analysis *analysis;
    struct output *outputs[METRIC_COUNT]; /* some may be NULL */
    /* Takes all the bursts off `records`, which are of one row, and appends to the buffer of each
     * output. Several threads call it at once. */
    void (*format)(const struct rendering *rendering, uint32_t row, struct text records,
                   struct buffer *buffers);
    const struct roofline *roofline; /* may be NULL */
    bool mask;
};

/* Closes the outputs. */
MUST_CHECK int render(const struct rendering *rendering, struct error *error);

/* "1.2.1". Needs ROW_NAME_ROOM bytes. */
enum { ROW_NAME_ROOM = 96 };
char *print_row_name(char *out, const struct analysis_row *row);

#endif
