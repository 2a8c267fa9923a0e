/* The global definitions that references are resolved through. They may come in any order, repeat
 * an id (the last one holds) or point at nothing. Once filled, any thread may read a registry. */
#ifndef FORMATS_OTF2_READ_REGISTRY_H
#define FORMATS_OTF2_READ_REGISTRY_H

#include "base/arena.h"
#include "base/map.h"
#include "formats/otf2/api.h"

struct location {
    uint64_t id;
    uint32_t group;
    uint32_t place; /* among the definitions of locations */
    bool is_declared_empty, is_thread;
};

/* A Group of locations, location groups or ranks. */
struct rank_group {
    uint64_t *members;
    uint32_t count;
    OTF2_GroupType type;
    OTF2_Paradigm paradigm;
    bool has_global_ranks;
};

struct metric_class {
    uint32_t *members;
    size_t count;
};

struct registry {
    uint64_t resolution, offset; /* of the clock: ticks a second, or 0 if unstated, and its origin */
    struct location *locations;  /* each once, group by group */
    size_t location_count, location_capacity;
    struct map entries;
    struct arena arena;
    bool failed; /* to allocate */
};

/* Reads the first `count` definitions into a zeroed registry. Check `failed` as well. */
OTF2_ErrorCode registry_fill(struct registry *registry, OTF2_Reader *reader, uint64_t count);
void registry_release(struct registry *registry);

/* Remembers the name of a definition, which must outlast the registry. */
void registry_add_name(struct registry *registry, OTF2_Type type, uint64_t id, const char *name);

/* These give NULL for what is not defined. A string is its own name. */
const char *registry_name(const struct registry *registry, OTF2_Type type, uint64_t id);
const struct rank_group *registry_group(const struct registry *registry, uint32_t id);
/* Of a class or an instance. */
const struct metric_class *registry_metric(const struct registry *registry, uint32_t id);
const struct location *registry_member(const struct registry *registry, const struct rank_group *group,
                                       uint32_t rank);
/* Whom `self` means by `rank`. */
const struct location *registry_peer(const struct registry *registry, const struct location *self,
                                     uint32_t communicator, uint32_t rank);

/* OTF2_UNDEFINED_COMM if the window is not defined. */
uint32_t registry_window_communicator(const struct registry *registry, uint32_t window);

#endif
