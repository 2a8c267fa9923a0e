/* Pajé's hierarchy of types. A type has one place in it, so a channel becomes one type for each
 * type of container that uses it. Types and values are defined on the line before their first use. */
#ifndef FORMATS_PAJE_TYPES_H
#define FORMATS_PAJE_TYPES_H

#include "base/map.h"
#include "formats/paje/lines.h"
#include "model/definitions.h"

/* Types go by the numbers of their aliases. A lack of memory shows as a failure of `lines`. */
struct paje_types {
    const struct definitions *definitions;
    struct paje_lines *lines;
    uint32_t *of_container; /* 0 for the root, and for a container that stands for it */
    uint32_t count;
    struct map of_use;
    struct map values;
};

/* Where a channel is used. Only a link has ends. */
struct paje_use {
    enum paje_record definition; /* PAJE_STATE_TYPE or the like */
    uint32_t channel;
    uint32_t owner, start, end; /* containers */
};

/* Defines the types of all containers. */
MUST_CHECK int paje_types_init(struct paje_types *types, const struct definitions *definitions,
                               struct paje_lines *lines, struct error *error);
void paje_types_release(struct paje_types *types);

uint32_t paje_type_of(struct paje_types *types, struct paje_use use);
/* Gives the number of the value's alias. Value 0 is named after the channel. */
uint32_t paje_value_of(struct paje_types *types, uint32_t type, uint32_t channel, uint32_t value);

#endif
