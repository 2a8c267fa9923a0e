/* Definitions as a stream stores them: each entry has a kind, an id and a body of stated length. */
#ifndef FORMATS_STREAM_ENTRIES_H
#define FORMATS_STREAM_ENTRIES_H

#include "base/buffer.h"
#include "model/feed.h"
#include "model/varint.h"

struct entry_reader {
    unsigned version;
    struct arena scratch;
    struct meanings *meanings; /* for version 1 */
};

struct entry {
    uint32_t kind; /* an enum definition_kind, or one of a later version */
    uint32_t id;
    struct text body;
};

/* Appends an entry to `out`. The caller checks `out->failed`. */
void entry_encode(struct buffer *out, struct buffer *scratch, const struct feed *feed,
                  enum definition_kind kind, uint32_t id);

struct entry entry_decode(struct cursor *cursor);
/* Adds or amends a definition. `scratch` is reset. */
MUST_CHECK int entry_apply(struct definitions *definitions, const struct entry *entry,
                           struct entry_reader *reader, struct error *error);
/* Makes up the definitions that are missing before `entry`, and takes them off `*allowance`. */
MUST_CHECK int entry_fill_gap(struct definitions *definitions, const struct entry *entry, uint64_t *allowance,
                              struct error *error);

#endif
