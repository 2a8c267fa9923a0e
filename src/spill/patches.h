/* Changes to bytes on disk, which come in any order and are given back in that of their addresses. */
#ifndef SPILL_PATCHES_H
#define SPILL_PATCHES_H

#include "spill/sorter.h"

/* A zeroed one is unused. */
struct patches {
    struct sorter *sorter;
    struct batch batch;
    size_t offset; /* of the next one to read */
};

MUST_CHECK int patches_start(struct patches *patches, const struct run *run, size_t memory,
                             struct error *error);
MUST_CHECK int patches_add(struct patches *patches, uint64_t address, struct text bytes, struct error *error);
MUST_CHECK int patches_finish(struct patches *patches, struct error *error);
/* Applies the next ones, up to the end of `batch`, whose first byte has `address`. */
MUST_CHECK int patches_apply(struct patches *patches, uint64_t address, struct batch *batch,
                             struct error *error);
void patches_release(struct patches *patches);

#endif
