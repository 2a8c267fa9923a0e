/* Which calls of a collective belong together, and who has entered them when. Unlike match_collectives, it
 * holds no events back, and finds its step again after a cut. */
#ifndef ANALYSIS_STATS_INSTANCES_H
#define ANALYSIS_STATS_INSTANCES_H

#include "base/map.h"
#include "model/collective.h"

/* Who came, and when. */
struct arrival {
    int64_t time;
    uint32_t container; /* 0 if nobody has */
};

/* An instance lasts only while members hold it: whoever comes after they have left waits for none of them. */
struct instance {
    uint64_t series, number;
    struct arrival latest, root;
    int64_t first_exit;
    uint32_t holders;
    uint32_t next_unused;
};

/* One member's call. */
struct joining {
    uint32_t application, task, communicator;
    enum collective_operation operation;
    bool blocks, is_root;
    struct arrival arrival;
};

/* A zeroed one is empty. */
struct instances {
    struct instance *items; /* from 1 */
    size_t count, capacity;
    uint32_t unused;
    struct map numbers; /* by series and task: of its latest instance; task 0 has the highest */
    struct map indexes; /* by series and number */
    bool is_cut;        /* the trace may begin between the calls of one instance */
};

/* Whether no member can leave before all have entered. */
bool collective_synchronizes(enum collective_operation operation);

/* Gives the instance's index, which the caller then holds; 0 when memory runs out. */
MUST_CHECK uint32_t instances_join(struct instances *instances, const struct joining *joining);
void instances_let_go(struct instances *instances, uint32_t index);
void instances_release(struct instances *instances);

#endif
