/* The processes and threads of a Chrome trace. Paraver's tasks are its processes. Slices must nest
 * within a thread, so each stack of a row is a thread of its own, a lane. */
#ifndef FORMATS_CHROME_LANES_H
#define FORMATS_CHROME_LANES_H

#include "base/buffer.h"
#include "io/output.h"
#include "layout/rows.h"

struct chrome_lane {
    uint32_t pid, row;
    uint32_t track;         /* among the survey's stacks, or 0 */
    const char *counter_id; /* of a first lane: a JSON string that no other row has */
    uint64_t depth;         /* for the writer to keep */
};

/* A lane's tid is its index plus one. Row N has lane N for its main stack, points and messages. */
struct chrome_lanes {
    struct chrome_lane *items;
    uint32_t count;
    uint32_t *of_track;
    struct arena arena;
};

/* Fails only when memory runs out. */
MUST_CHECK int chrome_lanes_lay_out(struct chrome_lanes *lanes, const struct rows *rows,
                                    const struct definitions *definitions);
/* Writes what `out` holds and then at least one event of metadata, with no comma after the last. */
void chrome_lanes_describe(const struct chrome_lanes *lanes, const struct rows *rows,
                           const struct definitions *definitions, struct buffer *out, struct output *output);
void chrome_lanes_release(struct chrome_lanes *lanes);

#endif
