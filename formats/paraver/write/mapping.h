/* What each channel, value and communicator of the model becomes in Paraver.
 * Numbers follow the order of names, so they do not depend on the order of the definitions. */
#ifndef FORMATS_PARAVER_WRITE_MAPPING_H
#define FORMATS_PARAVER_WRITE_MAPPING_H

#include "formats/paraver/write/palette.h"
#include "layout/survey.h"

enum call_class { CALL_NONE, CALL_MPI, CALL_COLLECTIVE };

struct mapped_channel {
    uint32_t type;  /* an index in the legend, or 0 if it has no events */
    int32_t scale;  /* its numbers are written times 10^scale */
    unsigned flags; /* the channel's */
    enum call_class call;
    bool is_plain; /* its integers are written as they are */
};

struct mapped_value {
    int64_t number;
    uint32_t type;  /* its channel's, or that of an MPI call */
    uint32_t state; /* if it is one of its own */
    enum call_class call;
    bool is_wiring;

    /* What an OpenMP construct also gets. */
    uint32_t construct_type, function_type;
    uint32_t construct_value, function_value;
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
};

/* Borrows the definitions and the survey, which are final. */
struct mapping *mapping_create(const struct definitions *definitions, const struct survey *survey,
                               struct error *error);
void mapping_destroy(struct mapping *mapping);

/* The parts of mapping_create, which fail only when memory runs out. */

enum call_class mapping_call_class(const struct mapping *mapping, uint32_t type);
/* Gives a channel its type, unless it has one. */
MUST_CHECK int mapping_add_type(struct mapping *mapping, uint32_t id);
/* `values` are all of one channel, in order. */
MUST_CHECK int mapping_add_values(struct mapping *mapping, const struct value *const *values, size_t count);

#endif
