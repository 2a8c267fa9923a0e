/* Orders records that form trees. */
#ifndef FORMATS_OTF2_READ_TREE_ORDER_H
#define FORMATS_OTF2_READ_TREE_ORDER_H

#include "tdl/records.h"

/* Records of one size, back to back. */
struct record_tree {
    struct cell *cells;
    size_t cell_count, record_size;
    size_t id, parent; /* places in a record */
};

/* Moves each parent up to before its first child. A record that closes a cycle loses its parent,
 * and is counted. Gives 0, or -1 when memory runs out. */
MUST_CHECK int put_parents_first(const struct record_tree *tree, uint64_t *cycles);

#endif
