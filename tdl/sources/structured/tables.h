/* The walks of one file: a single one, or with several threads one for each of a database's records, of which
 * the next few start early. */
#ifndef TDL_SOURCES_STRUCTURED_TABLES_H
#define TDL_SOURCES_STRUCTURED_TABLES_H

#include "tdl/sources/structured/walk.h"

/* A zeroed one can be released. */
struct table_walks {
    struct structure_request request;
    struct walk *items;
    size_t count, early_count, current, opened;
    bool are_in_turn; /* since one could not be opened early */
    struct walked failure;
};

MUST_CHECK int table_walks_open(struct table_walks *walks, struct structure_request request,
                                struct error *error);
void table_walks_release(struct table_walks *walks);

/* As walk_next, through all of them. */
const struct walked *table_walks_next(struct table_walks *walks, bool may_wait);

#endif
