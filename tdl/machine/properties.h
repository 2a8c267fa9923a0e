/* The members of definitions, under the names that descriptions read and set. */
#ifndef TDL_MACHINE_PROPERTIES_H
#define TDL_MACHINE_PROPERTIES_H

#include "tdl/program.h"

/* The owner of a property is the kind of its handle, or this for `trace`. */
#define OWNER_TRACE CELL_MISSING

enum storage {
    STORE_TEXT,
    STORE_ID,
    STORE_NUMBER,
    STORE_SMALL,
    STORE_COUNT,
    STORE_WORD,
    STORE_CONSTRUCT,
    STORE_FLAG,
    STORE_TRUTH,
    STORE_TIME,
    STORE_DIGEST,
    STORE_MEMBERS,
    STORE_SELF
};

struct property {
    enum cell_kind owner;
    const char *name;
    enum storage storage;
    size_t offset;
    unsigned detail; /* the kind of an id, the bit of a flag or a time, or the number of words */
    const char *const *words;
};

/* The detail of the commands "get" and "set": what one name means for each owner. */
struct property_choice {
    const char *name;
    const struct property *by_owner[CELL_KIND_COUNT];
};

/* The detail of the command "new": what each argument sets. */
struct making {
    enum cell_kind owner;
    const struct property *properties[ARGUMENT_LIMIT];
};

/* Ends with a NULL name. */
extern const struct property properties[];

unsigned property_type(const struct property *property);

#endif
