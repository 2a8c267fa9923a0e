/* What each channel, value and communicator of the model becomes in Paraver.
 * Numbers follow the order of names, so they do not depend on the order of the definitions. */
#ifndef FORMATS_PARAVER_WRITE_MAPPING_H
#define FORMATS_PARAVER_WRITE_MAPPING_H

#include "formats/paraver/extrae.h"
#include "formats/paraver/write/palette.h"
#include "layout/rows.h"

enum call_class { CALL_NONE, CALL_MPI, CALL_COLLECTIVE };

struct mapped_channel {
    uint32_t type;  /* an index in the legend, or 0 if it has no events */
    int32_t scale;  /* its numbers are written times 10^scale */
    unsigned flags; /* the channel's */
    enum call_class call;
    bool is_plain; /* its integers are written as they are */
};

/* When a value's further event is written. */
enum extra_rule {
    EXTRA_ALWAYS,
    EXTRA_PARALLEL,  /* on the thread that forks the team */
    EXTRA_INSTANT,   /* it ends at once, as the runtime's call to share out work does */
    EXTRA_OUTERMOST, /* not within another GPU call, whose end it would seem to be */
};

struct mapped_value {
    int64_t number;
    uint32_t type;  /* its channel's, or that of an MPI call */
    uint32_t state; /* if it is one of its own */
    enum call_class call;
    bool is_wiring;
    uint8_t abilities;        /* of an MPI call */
    uint8_t labelled_callers; /* a bit for each level at which the legend has it */

    /* What it also gets: Extrae's event for a construct or a call, and for the function that this runs. */
    enum extra_rule rule;
    uint32_t extra_type, function_type;
    uint32_t extra_value, function_value;
};

struct mapping {
    const struct definitions *definitions;
    const struct survey *survey;
    struct legend legend;
    struct palette palette;
    uint32_t next_own_types[CHANNEL_KIND_COUNT];

    /* Indexed by id. */
    struct mapped_channel *channels;
    struct mapped_value *values;
    int64_t *communicators;

    struct map meter_types; /* by container and type: the meter's own, where its row has that type already */

    /* The rest is for a trace with MPI calls that does not come from Paraver, which Dimemas is to replay.
     * Its types have no label until they are used. */
    bool has_mpi;
    bool assumes_world;
    uint32_t task_count;                        /* of the world */
    uint32_t assumed_arguments[ARGUMENT_COUNT]; /* the type of each that the source never gives */
    uint32_t callers[CALLER_LEVELS];
    uint32_t pause, application, waking, task_instantiation, task_id;
    bool has_endpoints;
    uint32_t endpoint_types[ENDPOINT_PARTS];
};

/* Dimemas takes it for the communicator of MPI_Init. */
enum { WORLD_COMMUNICATOR = 1 };

static inline uint32_t mapping_meter_type(const struct mapping *mapping, uint32_t meter, uint32_t type)
{
    const uint64_t *own = map_find(&mapping->meter_types, meter, type);
    return own ? (uint32_t)*own : type;
}

/* Borrows the definitions and the rows, which are final. */
struct mapping *mapping_create(const struct definitions *definitions, const struct rows *rows,
                               struct error *error);
void mapping_destroy(struct mapping *mapping);

/* The parts of mapping_create, which fail only when memory runs out. */

enum call_class mapping_call_class(const struct mapping *mapping, uint32_t type);
/* Gives a channel its type, unless it has one. */
MUST_CHECK int mapping_add_type(struct mapping *mapping, uint32_t id);
/* A number in the range of a kind of channel, which no type has yet. */
uint32_t mapping_free_number(struct mapping *mapping, enum channel_kind kind);
/* Once all channels have their types and values. */
MUST_CHECK int mapping_add_meters(struct mapping *mapping, const struct rows *rows);
/* `values` are all of one channel, in order. */
MUST_CHECK int mapping_add_values(struct mapping *mapping, const struct value *const *values, size_t count);

#endif
