/* Who is who in the archive. A row is the location of the same index, and a task is a process. */
#ifndef FORMATS_OTF2_WRITE_LAYOUT_H
#define FORMATS_OTF2_WRITE_LAYOUT_H

#include "formats/otf2/write/by_location.h"
#include "formats/otf2/write/global_defs.h"

#define NO_RANK UINT32_MAX

/* One-sided transfers share one window, in which a location's rank is its index. */
enum { TRANSFER_WINDOW = 0 };

struct process {
    uint32_t first_row;
    uint32_t rank; /* in the world; NO_RANK if it only has meters */
};

struct layout {
    const struct sorted_steps *steps;
    struct global_defs *global_defs;
    uint32_t *process_of_row;
    uint32_t *process_of_container; /* plus 1 */
    uint64_t *event_counts;         /* by row, for the writer of events to fill in */
    struct process *processes;
    uint32_t process_count, rank_count;

    OTF2_CommRef *communicators; /* by the model's id; undefined for those that OTF2 does not get */
    OTF2_CommRef communicator_count, world;
    struct map ranks;  /* by the model's communicator and process: the rank plus 1 */
    uint64_t *members; /* scratch */
};

/* Fills a zeroed layout. Gives 0, or -1 when memory runs out. */
MUST_CHECK int layout_plan(struct layout *layout, const struct sorted_steps *steps,
                           struct global_defs *global_defs);
void layout_release(struct layout *layout);

struct address {
    OTF2_CommRef communicator;
    uint32_t rank;
};

/* How `row` names `peer`: in the model's `communicator` if both are members, or else in the world. */
struct address layout_address(const struct layout *layout, uint32_t communicator, uint32_t row,
                              uint32_t peer);

/* The first row of the process that `container` is or lies in; NO_ROW unless that has a rank. */
uint32_t layout_row_of_member(const struct layout *layout, uint32_t container);

/* Once the events are counted. */
void layout_define(struct layout *layout);

#endif
