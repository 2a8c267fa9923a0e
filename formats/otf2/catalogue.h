/* The global definitions that references are resolved through. They may come in any order, repeat
 * an id (the last one holds) or point at nothing. Once filled, any thread may read a catalogue. */
#ifndef FORMATS_OTF2_CATALOGUE_H
#define FORMATS_OTF2_CATALOGUE_H

#include "base/arena.h"
#include "base/map.h"
#include "formats/otf2/api.h"

struct location {
    uint64_t id;
    uint32_t group;
    uint32_t place; /* among the definitions of locations */
    bool is_declared_empty;
};

/* A Group of locations or ranks. */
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

struct catalogue {
    uint64_t resolution, offset; /* of the clock: ticks a second, or 0 if unstated, and its origin */
    struct location *locations;  /* each once, group by group */
    size_t location_count, location_capacity;
    struct map entries;
    struct arena arena;
    bool failed; /* to allocate */
};

/* Reads the first `count` definitions into a zeroed catalogue. Check `failed` as well. */
OTF2_ErrorCode catalogue_fill(struct catalogue *catalogue, OTF2_Reader *reader, uint64_t count);
void catalogue_release(struct catalogue *catalogue);

/* Remembers the name of a definition, which must outlast the catalogue. */
void catalogue_add_name(struct catalogue *catalogue, OTF2_Type type, uint64_t id, const char *name);

/* These give NULL for what is not defined. A string is its own name. */
const char *catalogue_name(const struct catalogue *catalogue, OTF2_Type type, uint64_t id);
const struct rank_group *catalogue_group(const struct catalogue *catalogue, uint32_t id);
/* Of a class or an instance. */
const struct metric_class *catalogue_metric(const struct catalogue *catalogue, uint32_t id);
const struct location *catalogue_member(const struct catalogue *catalogue, const struct rank_group *group,
                                        uint32_t rank);
/* Whom `self` means by `rank`. */
const struct location *catalogue_peer(const struct catalogue *catalogue, const struct location *self,
                                      uint32_t communicator, uint32_t rank);

/* OTF2_UNDEFINED_COMM if the window is not defined. */
uint32_t catalogue_window_communicator(const struct catalogue *catalogue, uint32_t window);

#endif
