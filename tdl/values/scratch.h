/* Short-lived memory that is given back in the reverse order of taking. Zeroed, it is empty. */
#ifndef TDL_VALUES_SCRATCH_H
#define TDL_VALUES_SCRATCH_H

#include <stddef.h>

#include "base/compiler.h"

struct scratch {
    struct scratch_block *first, *current;
    char *next;
    size_t room;
    size_t before; /* the size of the blocks before the current one */
};

enum { SCRATCH_LIMIT = 512 << 20 };

void *scratch_next_block(struct scratch *scratch, size_t size);

/* Room for `size` bytes, of which scratch_keep then takes a part. NULL past the limit. */
static inline void *scratch_room(struct scratch *scratch, size_t size)
{
    return LIKELY(size < scratch->room) ? scratch->next : scratch_next_block(scratch, size);
}

static inline void scratch_keep(struct scratch *scratch, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    scratch->next += size;
    scratch->room -= size;
}

static inline void *scratch_take(struct scratch *scratch, size_t size)
{
    void *bytes = scratch_room(scratch, size);
    if (bytes)
        scratch_keep(scratch, size);
    return bytes;
}

/* How much is taken. Mark 0 is the empty scratch. */
size_t scratch_mark(const struct scratch *scratch);
void scratch_rewind(struct scratch *scratch, size_t mark);
void scratch_release(struct scratch *scratch);

#endif
