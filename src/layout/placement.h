/* What each container is in Paraver's terms, worked out from the tree, the roles and the survey. */
#ifndef LAYOUT_PLACEMENT_H
#define LAYOUT_PLACEMENT_H

#include "layout/survey.h"

/* Members that name a container hold its id, or 0. */
struct lineage {
    uint32_t application, process, node, cpu; /* the nearest that it belongs to, or itself */
    int64_t end;                              /* when it or an ancestor is destroyed, or INT64_MAX */

    unsigned uses;     /* its own use flags, and those of the containers that join it */
    int64_t first;     /* likewise, the earliest event */
    uint32_t shown_on; /* the container whose row has its data */
    bool has_row, is_thread;
    uint32_t task;         /* of a thread: what its task stands for */
    bool shares_by_parent; /* `task` is only a parent, whose threads on one node form a task */

    bool is_resource;
    uint32_t first_child, first_thread;
    uint32_t threads; /* rows of threads in its subtree */
    uint32_t height;  /* levels down to the deepest of them */
    bool is_frame;    /* it only encloses all the threads, as an application does */
};

/* An array indexed by container id, for the caller to free. NULL when memory runs out. */
struct lineage *lineages_create(const struct definitions *definitions, const struct survey *survey);

/* Orders containers of one array: by number, then naturally by name, then by id. */
int container_compare(const struct container *a, const struct container *b);

#endif
