/* Pairs sends and receives as match_events does, and carries both over the marks that their message crosses.
 */
#ifndef FORMATS_STREAM_INDEX_HALVES_H
#define FORMATS_STREAM_INDEX_HALVES_H

#include "formats/stream/index/carried.h"
#include "stages/pending_messages.h"

struct numbered_half {
    struct link_event half;
    struct field serial;
};

/* The sends or the receives, sorted by key. */
struct half_sorter {
    struct sorter *sorter;
    struct batch batch;
    size_t offset;
    struct numbered_half *ties; /* of one key, container and instant, in order of posting */
    size_t next_tie, tie_count, tie_capacity;
};

struct index_halves {
    struct half_sorter sends, receives;
};

/* `halves` is zeroed. Release it even after a failure. */
MUST_CHECK int index_halves_init(struct index_halves *halves, const struct run *run, struct error *error);
/* They come in order of time. */
MUST_CHECK int index_halves_add(struct index_halves *halves, const struct event *half, int64_t serial,
                                struct error *error);
MUST_CHECK int index_halves_carry(struct index_halves *halves, struct carried *carried, struct error *error);
void index_halves_release(struct index_halves *halves);

#endif
