/* An archive's global definitions as records, each after those that it refers to. */
#ifndef FORMATS_OTF2_READ_GLOBALS_H
#define FORMATS_OTF2_READ_GLOBALS_H

#include "formats/otf2/read/archive.h"
#include "formats/otf2/read/cells.h"
#include "formats/otf2/read/kinds.h"

/* The records of one kind. */
struct record_list {
    struct cell *cells;
    size_t count, capacity;
};

struct globals {
    struct record_list lists[DEFINITION_KIND_COUNT];
    struct page page;
    struct registry *registry;
    uint64_t position;
};

/* Fills zeroed globals and a zeroed registry. */
MUST_CHECK int globals_read(struct globals *globals, struct registry *registry, const struct archive *archive,
                            OTF2_Reader *reader, struct error *error);
/* Leaves them zeroed. */
void globals_release(struct globals *globals);

#endif
